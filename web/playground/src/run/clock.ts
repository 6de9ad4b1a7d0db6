import type { Transport } from "framewise/inspector";

const STEP_MILLISECONDS = 1000 / 60;
/** A longer gap between ticks means that the tab was hidden, and must not cause a jump. */
const MAX_GAP_MILLISECONDS = 100;

/**
 * The program's requestAnimationFrame. Both `play()` and `fw_run` take their `dt` from its
 * timestamps, so pausing, stepping and slowing it works alike for both languages.
 */
export class Clock implements Transport {
  paused = false;
  speed = 1;
  readonly #callbacks = new Map<number, FrameRequestCallback>();
  #lastId = 0;
  #steps = 0;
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
    return this.#callbacks.size > 0;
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

  /** Runs a frame if one is wanted, unless paused with no step to take. Returns whether it did. */
  tick(realTime: number): boolean {
    const gap = Math.min(realTime - (this.#realTime ?? realTime), MAX_GAP_MILLISECONDS);
    this.#realTime = realTime;
    if (this.paused) {
      if (this.#steps === 0) return false;
      this.#steps--;
    }
    this.#time += this.paused ? STEP_MILLISECONDS : gap * this.speed;
    if (!this.isWanted) return false;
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
