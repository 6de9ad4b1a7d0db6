import type { Transport } from "framewise/inspector";
import { Timers } from "./timers.ts";

/** The frame rate of a single step, unless the visitor has chosen one. */
const STEP_RATE = 60;
/** A longer gap between ticks means that the tab was hidden, and must not cause a jump. */
const MAX_GAP_MILLISECONDS = 100;

/**
 * The program's requestAnimationFrame. Both `play()` and `fw_run` take their `dt` from its
 * timestamps, so pausing, stepping, slowing and the frame rate work alike for both languages.
 * The speed changes how often frames come and not their length, so a plain yield is slowed too.
 */
export class Clock implements Transport {
  paused = false;
  speed = 1;
  readonly timers = new Timers();
  readonly #callbacks = new Map<number, FrameRequestCallback>();
  #lastId = 0;
  #steps = 0;
  /** The part of a frame that is due. From a half, a display's jitter neither drops nor doubles one. */
  #owed = 0.5;
  #time = performance.now();
  #realTime?: number;

  constructor() {
    globalThis.requestAnimationFrame = (callback) => {
      this.#callbacks.set(++this.#lastId, callback);
      return this.#lastId;
    };
    globalThis.cancelAnimationFrame = (id) => this.#callbacks.delete(id);
  }

  get isWanted(): boolean {
    return this.#callbacks.size > 0 || this.timers.count > 0;
  }

  pause(): void {
    this.paused = true;
  }

  play(): void {
    this.paused = false;
    this.#steps = 0;
  }

  step(): void {
    this.#steps++;
  }

  setSpeed(speed: number): void {
    this.speed = speed;
  }

  /** The length, in milliseconds, of each frame that has fallen due since the last tick. */
  takeFrames(realTime: number, frameRate?: number): number[] {
    const gap = Math.min(realTime - (this.#realTime ?? realTime), MAX_GAP_MILLISECONDS);
    this.#realTime = realTime;
    if (this.paused) {
      if (this.#steps === 0) return [];
      this.#steps--;
      return [1000 / (frameRate ?? STEP_RATE)];
    }
    this.#owed += this.speed * (frameRate ? (gap * frameRate) / 1000 : 1);
    const count = Math.floor(this.#owed);
    this.#owed -= count;
    return Array(count).fill(frameRate ? 1000 / frameRate : gap);
  }

  /** Lets that much time pass, and runs the timers and the frame. Returns whether anything ran. */
  runFrame(milliseconds: number): boolean {
    this.#time += milliseconds;
    const hasTimed = this.timers.advance(milliseconds, (callback) => this.#call(callback));
    if (this.#callbacks.size === 0) return hasTimed;
    for (const [id, callback] of [...this.#callbacks]) {
      if (this.#callbacks.delete(id)) this.#call(callback);
    }
    return true;
  }

  #call(callback: FrameRequestCallback): void {
    try {
      callback(this.#time);
    } catch (error) {
      reportError(error);
    }
  }
}
