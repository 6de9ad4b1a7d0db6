// The states of a slot, for snapshots and for the inspector.

/** In the order of `fw_slot_state`. Recordings store these positions, so add only at the end. */
export const SLOT_STATES = [
  "free",
  "staged",
  "ready",
  "running",
  "waiting",
  "paused",
  "kept",
  "retired",
] as const;
