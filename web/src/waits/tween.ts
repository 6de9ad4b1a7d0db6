// Tweens. C keeps the time and computes the easing of one value from 0 to 1. In each update it makes
// one call to JavaScript, which mixes the user's values by it, without resuming the generator.
import { callSite, type Place } from "../base/places.ts";
import {
  ANY_NUMBER,
  checkBoolean,
  checkFunction,
  checkNumber,
  checkOptionNames,
  FINITE,
  isObject,
  wrongType,
} from "../base/values.ts";
import type { ActiveWait, CoroutineRecord } from "../coroutines/records.ts";
import { between, type Ease, type Mover, type TweenTable } from "../coroutines/tweens.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { beginTracks, type Progress, readEnds } from "./tracks.ts";
import type { TargetFor, TweenTo } from "./tween-types.ts";

// In the order of `fw_easing`.
const CURVES = [
  "Quad",
  "Cubic",
  "Quart",
  "Quint",
  "Sine",
  "Expo",
  "Circ",
  "Back",
  "Elastic",
  "Bounce",
] as const;
const NAMES = /* @__PURE__ */ ["linear"].concat(
  /* @__PURE__ */ CURVES.flatMap((curve) => [`in${curve}`, `out${curve}`, `inOut${curve}`]),
);

/**
 * The name of a curve, such as "outBack", or a function of the progress from 0 to 1. The tween ends
 * on the function's value at 1, so a curve may come back to 0.
 */
export type Easing =
  "linear" | `${"in" | "out" | "inOut"}${(typeof CURVES)[number]}` | ((progress: number) => number);

/** What `tween` accepts. `tweenValue` accepts the first two. */
export interface TweenOptions {
  /** "linear" by default. */
  easing?: Easing;
  /** Ignores every time scale, as a menu should during slow motion. A pause still holds it. */
  unscaled?: boolean;
  /**
   * By default it takes its properties from older tweens, which run on without them. With `false`,
   * they go on writing too.
   */
  overwrite?: boolean;
}

const VALUE_OPTIONS = ["easing", "unscaled"];
const PROPERTY_OPTIONS = ["easing", "unscaled", "overwrite"];

/**
 * One of the things that a tween moves, and the way to the rest.
 * @internal
 */
export interface Writer extends Mover {
  /** The value that it found as it began. */
  readonly start: unknown;
  /** Puts it in its tween's block, if that takes more than making it a mover. */
  enlist?(index: number): void;
  release?(): void;
  readonly movesTime?: boolean;
  readonly next?: Writer;
}

/** A tween that is under way. */
class Motion implements ActiveWait, Progress {
  readonly tweenTable: TweenTable;
  block = -1;
  first: Writer | undefined;
  #thrown: { error: unknown } | undefined;

  constructor(
    readonly record: CoroutineRecord,
    readonly ease: Ease | undefined,
  ) {
    this.tweenTable = record.table.tweenTable;
  }

  get starts(): Progress["starts"] {
    return this.record.inPart?.starts;
  }

  get movesTime(): boolean {
    let writer = this.first;
    while (writer && !writer.movesTime) writer = writer.next;
    return writer !== undefined;
  }

  /** Has the table write `first`, and those after it. */
  open(first: Writer | undefined): void {
    const writers: Writer[] = [];
    for (let writer = first; writer; writer = writer.next) writers.push(writer);
    this.first = first;
    this.block = this.tweenTable.open(this, this.ease, writers.length);
    writers.forEach((writer, index) => {
      if (writer.enlist) writer.enlist(index);
      else this.tweenTable.setMover(this.block, index, writer);
    });
  }

  fail(error: unknown): void {
    // A callback that has stopped its own coroutine has nobody left to throw to.
    if (this.block < 0) this.record.report(error);
    else this.#thrown = { error };
  }

  amountNow(): number {
    const { engine, id } = this.record;
    const value = engine.call((wasm) => wasm.fwjs_tween_value(id)) ?? NaN;
    return this.ease && !Number.isNaN(value) ? this.ease(value) : value;
  }

  finish(): void {
    this.#release();
    if (this.#thrown) throw this.#thrown.error;
  }

  cancel(): void {
    this.#release();
    if (this.#thrown) this.record.report(this.#thrown.error);
  }

  #release(): void {
    if (this.block < 0) return;
    this.tweenTable.close(this.block);
    this.block = -1;
    for (let writer = this.first; writer; writer = writer.next) writer.release?.();
  }
}

/** A curve made of sines misses its end by a rounding error, which this takes away. */
function landingExactly(curve: Ease): Ease {
  return (progress) => {
    const amount = curve(progress);
    const isAtWhole = progress === 1 && Math.abs(amount - Math.round(amount)) < 1e-9;
    return isAtWhole ? Math.round(amount) : amount;
  };
}

function toOptions(call: string, how: Easing | TweenOptions, names: string[]): TweenOptions {
  if (typeof how !== "object" || how === null) return { easing: how };
  checkOptionNames(call, how, names);
  return how;
}

/** `prepare` is called as the wait begins. */
function tweenWait(
  name: string,
  place: Place | undefined,
  seconds: number,
  { easing = "linear", unscaled = false }: TweenOptions,
  prepare: (progress: Progress) => Writer | undefined,
): Wait {
  checkNumber(`${name}'s seconds`, seconds, ANY_NUMBER);
  checkBoolean(`${name}'s unscaled`, unscaled);
  const ease = typeof easing === "function" ? landingExactly(easing) : undefined;
  const curve = ease ? 0 : NAMES.indexOf(easing as string);
  if (curve < 0) throw wrongType(name, 'an easing such as "linear" or "inOutQuad"', easing);

  return new SimpleWait(name, place, (record) => {
    const motion = new Motion(record, ease);
    motion.open(prepare(motion));
    record.activeWait = motion;
    // On scaled time, a tween of the time scale would slow itself down, and never get to zero.
    const isUnscaled = unscaled || motion.movesTime;
    return record.engine.wasm.fwjs_tween(motion.block, seconds, curve, Number(isUnscaled));
  });
}

/**
 * Moves properties of `target` from what they are as the wait begins to the values in `to`, writing
 * them once per update. It lands exactly, when `waitForSeconds(seconds)` would end. The newest tween
 * of a property wins. `to` may nest. It moves numbers, strings such as "0.5" and "100px", and
 * colours such as "#f80" and "rgba(0, 0, 0, 0.5)", which a property may also hold as a number.
 *
 *     yield tween(door, { angle: 90, scale: { x: 2 }, tint: "#f80" }, 0.4, "outBack");
 */
export function tween<Target extends object>(
  target: Target,
  to: TweenTo<NoInfer<Target>>,
  seconds: number,
  easingOrOptions?: Easing | TweenOptions,
): Wait;
/** The same, for `this` or a target of a generic type. */
export function tween<const To extends object, Target extends TargetFor<To>>(
  target: Target,
  to: To,
  seconds: number,
  easingOrOptions?: Easing | TweenOptions,
): Wait;
export function tween(
  target: object,
  to: object,
  seconds: number,
  easingOrOptions: Easing | TweenOptions = "linear",
): Wait {
  if (!isObject(target)) throw wrongType("tween", "an object to change", target);
  if (!isObject(to)) throw wrongType("tween", "end values, such as { x: 100 }", to);
  const ends = readEnds(to);
  const options = toOptions("tween", easingOrOptions, PROPERTY_OPTIONS);
  const { overwrite = true } = options;
  checkBoolean("tween's overwrite", overwrite);
  return tweenWait("tween", callSite(), seconds, options, (progress) =>
    beginTracks(target, ends, progress, overwrite),
  );
}

/** As `tween`, for a value that is not a property: `onUpdate` is given each value. */
export function tweenValue(
  from: number,
  to: number,
  seconds: number,
  onUpdate: (value: number) => void,
  easingOrOptions: Easing | Omit<TweenOptions, "overwrite"> = "linear",
): Wait {
  checkNumber("tweenValue's from", from, FINITE);
  checkNumber("tweenValue's to", to, FINITE);
  checkFunction("tweenValue's onUpdate", onUpdate);
  const options = toOptions("tweenValue", easingOrOptions, VALUE_OPTIONS);
  return tweenWait("tweenValue", callSite(), seconds, options, ({ starts }) => {
    const start = (starts?.get("") ?? from) as number;
    return { start, write: (amount) => onUpdate(between(start, to, amount)) };
  });
}
