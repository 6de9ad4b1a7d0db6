// What the page and a run's worker say to each other. The page sends a tick on each animation
// frame, but only once the last has been answered, so a slow program never builds up a backlog.
import type { Diagnostic } from "../diagnostic.ts";
import type { Sketch } from "./sketch.ts";

/** The stage's size, in the units that programs draw in. */
export const WIDTH = 640;
export const HEIGHT = 360;

/** How many lines of output the console keeps. */
export const MAX_LINES = 1000;

/** For how long a program may keep its worker before it is warned of. */
export const BUSY_SECONDS = 2;

export interface OutputLine {
  /** A note is the playground's own remark. */
  kind: "text" | "warning" | "error" | "note";
  text: string;
  /** The line of the program that it concerns. */
  line?: number;
}

export interface Input {
  pointer: { x: number; y: number; down: boolean };
  /** The `KeyboardEvent.code` of each key that is held. */
  keys: Set<string>;
}

/** How many coroutines wait on each line. */
export type Waits = Map<number, number>;

export interface Tick {
  type: "tick";
  /** Milliseconds, as requestAnimationFrame gives them. */
  time: number;
  /** Frames a second. Absent for one frame to each tick. */
  frameRate?: number;
  pixelWidth: number;
  input: Input;
}

/** JavaScript source, or a compiled C program. */
export type Code = string | Uint8Array<ArrayBuffer>;

export type ToWorker = { type: "start"; code: Code; pixelWidth: number } | Tick;

/** Idle: nothing has asked for another frame. */
export type Activity = "running" | "paused" | "idle";

export type FromWorker =
  | { type: "begun" }
  | { type: "frame"; activity: Activity; picture?: ImageBitmap; waits?: Waits; hint?: string }
  | { type: "output"; lines: OutputLine[]; dropped: number; clears?: boolean }
  | { type: "inspect"; port: MessagePort }
  | { type: "sketch"; sketch: Sketch }
  | { type: "busy"; lines: OutputLine[]; waits?: Waits }
  | { type: "fault"; fault: OutputLine }
  | { type: "diagnosed"; diagnostics: Diagnostic[] }
  | { type: "ended"; failed: boolean; picture?: ImageBitmap };

export function tellPage(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}
