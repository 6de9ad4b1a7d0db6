// What a trace says, once it has been read. Times are in microseconds, as in the file.
import { SLOT_STATES } from "../../src/base/slot-states.ts";
import type { Id } from "./handle.ts";

export { SLOT_STATES as STATES };
export type State = (typeof SLOT_STATES)[number];

export const FREE = SLOT_STATES.indexOf("free");
export const WAITING = SLOT_STATES.indexOf("waiting");
export const KEPT = SLOT_STATES.indexOf("kept");
export const RETIRED = SLOT_STATES.indexOf("retired");

/** A slot's flags. */
export const RAN = 1;
export const HOLDING = 4;
const RAN_AGAIN = 256;

/** How often a slot's coroutine ran in the frame, as its flags give it. */
export function runsIn(flags: number): number {
  return flags & RAN ? 1 + Math.floor(flags / RAN_AGAIN) : 0;
}

/** A change is this many numbers: index, generation, state, flags and link. */
export const CHANGE_LENGTH = 5;

export const ROOT_SCOPE: Id = "0x100000000";

/** An event on one coroutine's track. */
export interface CoroutineEvent {
  id: Id;
  index: number;
  generation: number;
  name: string;
  time: number;
}

export interface Start extends CoroutineEvent, Noted {
  /** Unknown for a coroutine that is older than the recording. */
  frame?: number;
  type: string;
  parent?: Id;
  owner?: Id;
  scope?: Id;
  /** What that scope was called as the coroutine started. */
  scopeName?: string;
  stackSize?: number;
}

export interface Totals extends CoroutineEvent {
  resumes: number;
  spent: number;
  stackUsed?: number;
}

/** The place of a start or a wait, if the program has noted it. */
export interface Noted {
  file?: string;
  line?: number;
}

/** A path or a URL without its folders, or the query that a development server adds. */
export function fileName(path: string): string {
  const [address] = path.split("?");
  return address.slice(Math.max(address.lastIndexOf("/"), address.lastIndexOf("\\")) + 1);
}

export interface Sample extends Totals, Noted {
  frame: number;
  wait: string;
  /** What it waits for has come, but it has not been able to run. */
  over?: true;
  /** When the wait began, by the runner's frame and by `gameTime`. */
  sinceFrame?: number;
  sinceTime?: number;
  /** The coroutine whose pause holds this one: itself, or an owner. */
  pausedBy?: Id;
}

export const STATUSES = ["done", "failed", "stopped"] as const;

/** It has a place if it came in the middle of a noted wait. */
export interface End extends Totals, Noted {
  frame?: number;
  /** How often it ran in its last frame, if more than once. */
  runs?: number;
  status: (typeof STATUSES)[number];
  /** Its result or error, in words. */
  outcome?: string;
}

export interface Resume {
  id: Id;
  name: string;
  time: number;
  duration: number;
}

export interface Scope {
  id: Id;
  name: string;
  parent?: Id;
  timeScale: number;
  paused: boolean;
}

/** A scope that was played at once. */
export interface Skip {
  id: Id;
  name: string;
  time: number;
  duration: number;
  /** The runner's frame, which stands still meanwhile. */
  frame: number;
  /** How many frames of its own it played, and how long those would have taken to watch. */
  frames: number;
  played: number;
}

export interface Warning {
  kind: string;
  /** These two are absent if it is about no coroutine, as for a negative `dt` from the host. */
  id?: Id;
  coroutine?: string;
  message: string;
  frame: number;
  /** How many warnings of this kind, about coroutines of this name, it stands for. */
  count: number;
}

export interface Update {
  time: number;
  duration: number;
  dt: number;
  resumes: number;
}

/** The runner as a whole, at the end of a record. */
export interface Summary {
  frame: number;
  time: number;
  /** The sum of every update's `dt`. Version 1 of the format lacks it. */
  gameTime?: number;
  capacity: number;
  running: number;
  /** A link: one more than a slot's index, or 0 for none. */
  firstFree: number;
  /** There were too many coroutines to sample them all. */
  partial: boolean;
  /** The program has changed something since the frame ended, such as by a stop. */
  after: boolean;
  /** If the record is of a phase that followed the frame's update, how many resumes that had. */
  phaseResumes?: number;
}

/**
 * Where a record lies in a history. What happens after a frame leads up to the next, and leaves the
 * frame itself as it ran.
 */
export function placeOf({ frame, after }: Summary): number {
  return after ? frame + 1 : frame;
}

/** Why a recording stops early: it was never closed, or it reached its size limit. */
export type Ending = "cut" | "limit";

export interface Events {
  starts: Start[];
  samples: Sample[];
  ends: End[];
  resumes: Resume[];
  scopes: Scope[];
  skips: Skip[];
  warnings: Warning[];
  /** Every deadlock, as the slots of its cycle. Absent if they are as in the record before. */
  deadlocks?: number[][];
  /** Absent for what happened between two updates. */
  update?: Update;
}

/** All that has changed since the record before. */
export interface TraceRecord extends Events {
  summary: Summary;
  /** Short-lived coroutines and warnings that were left out. */
  dropped: number;
  /** The slots that have changed, by rising index. */
  changes: Uint32Array;
}

/** Frames that a history has lost, at either end. */
export interface DroppedFrames {
  before: number;
  after: number;
}

export function noEvents(): Events {
  return { starts: [], samples: [], ends: [], resumes: [], scopes: [], skips: [], warnings: [] };
}
