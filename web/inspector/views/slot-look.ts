import { RAN, STATES, type State, WAITING } from "../model/records.ts";
import type { World } from "../model/world.ts";

/** For how many frames a reused slot glows. */
const FLASH_FRAMES = 16;

/**
 * The state whose colour and mark a slot wears. Between updates nothing is running, so a coroutine
 * that ran in the latest one, and now waits, stands in for that.
 */
export function lookOf(state: number, flags: number): State {
  return state === WAITING && flags & RAN ? "running" : STATES[state];
}

/** How brightly a slot glows, from 1 in the frame of its reuse down to 0. */
export function flashOf(world: World, index: number): number {
  return Math.max(1 - world.sinceReuse(index) / FLASH_FRAMES, 0);
}
