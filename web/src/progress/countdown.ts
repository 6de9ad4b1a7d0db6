// How far a part has come that is a timed wait, a timeout or a tween. While the wait lasts, C keeps
// that in an `fw_countdown`, from which it also makes a later wait go on. A tween's start values are
// JavaScript's, so they are read from the tween here.
import type { CoroutineRecord } from "../coroutines/records.ts";
import type { Call } from "../coroutines/starting.ts";
import type { Wait } from "../coroutines/wait.ts";
import { STEP_READY, STEP_YIELD, type Step } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import { allocated } from "../engine/instance.ts";
import type { Track } from "../waits/tracks.ts";
import type { Writer } from "../waits/tween.ts";

/** The waits that give nothing. One of these that only waits for the next update is an "update". */
const PLAIN_KINDS = ["seconds", "frames", "tween", "tweenValue"] as const;
export const KINDS = [...PLAIN_KINDS, "update", "tick", "timeout"] as const;
export type Kind = (typeof KINDS)[number];

/** The kind of each timed wait, by the wait's name. */
const KIND_OF = new Map<string, Kind>([
  ["waitForSeconds", "seconds"],
  ["waitForSecondsUnscaled", "seconds"],
  ["ticker.wait", "tick"],
  ["waitForFrames", "frames"],
  ["timeout", "timeout"],
  ["tween", "tween"],
  ["tweenValue", "tweenValue"],
]);

const isPlain = (kind: Kind) => PLAIN_KINDS.some((plain) => plain === kind);

/** Undefined if it is not a timed wait. */
export function kindOf(wait: Wait<unknown>): Kind | undefined {
  // A call or a handle has the name of its coroutine, which may be anything.
  const isOurs = wait[Symbol.toStringTag] === "Wait" && !(wait as Partial<Call>).source;
  return isOurs ? KIND_OF.get(wait.name) : undefined;
}

/** A start value, or null for a property that a newer tween has taken. */
export type Start = number | string | null;

/** An `fw_countdown` as doubles: has begun, left, age, from, length, and room for a pointer. */
const DOUBLES = 6;

export class Countdown {
  /** Whether it has the numbers of some wait. One that is over at once leaves none. */
  hasBegun = false;
  left = 0;
  /** Timers that are due at one moment ring in this order. Until it begins: the least it may be. */
  age = 0;
  /** A tween's whole duration, and its start values by path. */
  length = 0;
  readonly starts = new Map<string, Start>();
  #engine: Engine | undefined;
  #pointer = 0;
  #writers: Partial<Writer & Track>[] = [];

  constructor(public kind: Kind) {}

  /** Whether a wait of that kind can go on from this. A patch may have changed the kind. */
  suits(kind: Kind): boolean {
    return this.kind === kind || (this.kind === "update" && isPlain(kind));
  }

  /** Begins `wait`, which goes on from this countdown, and is followed until `detach`. */
  attach(waiter: CoroutineRecord, wait: Wait<unknown>): Step {
    const { engine } = waiter;
    const pointer = allocated(engine.wasm.malloc(8 * DOUBLES));
    const numbers = () => engine.instance.readNumbers(pointer, DOUBLES);
    numbers().set([Number(this.hasBegun), this.left, this.age, 0, this.length, 0]);
    this.#engine = engine;
    this.#pointer = pointer;
    try {
      allocated(engine.wasm.fw_countdown_offer(pointer));
      let step = this.kind === "update" ? STEP_YIELD : wait.begin(waiter);
      // With no timer, it would begin again after a load, and a tween would write again.
      if (numbers()[0] === 0 && step !== STEP_READY && isPlain(this.kind)) this.kind = "update";
      if (this.kind === "update" && !engine.isInterrupted)
        step = engine.wasm.fw_countdown_step_frame();
      const [hasBegun, , age, , length] = numbers();
      Object.assign(this, { hasBegun: hasBegun !== 0, age, length });
      this.#readStarts((waiter.activeWait as { first?: Writer } | undefined)?.first);
      return step;
    } catch (error) {
      this.detach();
      throw error;
    } finally {
      engine.call((wasm) => wasm.fw_countdown_offer(0));
    }
  }

  /** Brings the fields up to date with the wait, if there is one. */
  refresh(): void {
    this.left = this.#engine?.call((wasm) => wasm.fw_countdown_left(this.#pointer)) ?? this.left;
    for (const { end, lease } of this.#writers) {
      if (end && lease?.isRevoked) this.starts.set(end.path, null);
    }
  }

  /** For a wait that has ended, in whatever way. */
  detach(): void {
    this.refresh();
    const [engine, pointer] = [this.#engine, this.#pointer];
    // A tween whose callback has stopped it is still in its wait, so C may write here once more.
    engine?.dueWakes.push(() => engine.wasm.free(pointer));
    this.#engine = undefined;
    this.#writers = [];
  }

  #readStarts(first: Writer | undefined): void {
    for (let writer = first; writer; writer = writer.next) this.#writers.push(writer as Track);
    for (const { end, start } of this.#writers) {
      const path = end?.path ?? "";
      if (!this.starts.has(path)) this.starts.set(path, start as Start);
    }
  }
}
