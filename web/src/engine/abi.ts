// The numbers that mean the same in C and in JavaScript. binding.ts has the functions that pass
// them.

/** An `fw_step`. */
export type Step = number;
export const STEP_YIELD = 0;
export const STEP_DONE = 1;
export const STEP_READY = 3;
export const STEP_STOPPED = 5;

// `fw_status`
export const OK = 0;
export const PENDING = 1;
export const FAILED = 2;
export const STALE = 4;
export const TIMEOUT = 5;
export const CLOSED = 6;

// Codes of an `fw_error`
export const ERROR_LIMIT = -1002;
export const ERROR_STOPPED = -1005;
export const ERROR_CLOSED = -1006;

/** The public name of each `fw_status` that a coroutine can have. */
export const STATUS_NAMES = ["done", "running", "failed", "stopped"] as const;

/** The key of a coroutine that is not a generator. */
export const NO_KEY = -1;
export const ROOT_SCOPE = 1n << 32n;

/** Bytes at `fwjs_text()`, which carries strings in both directions. */
export const TEXT_SIZE = 256;

export const idOf = (index: number, generation: number) =>
  (BigInt(generation) << 32n) | BigInt(index);

/** `FW_FIXED_BY_HOST`. */
export const FIXED_BY_HOST = -1;
