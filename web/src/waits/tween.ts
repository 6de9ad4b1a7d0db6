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
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { beginTracks, readEnds } from "./tracks.ts";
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

/** The name of a curve, such as "outBack", or a function of your own from 0..1 to 0..1. */
export type Easing =
  "linear" | `${"in" | "out" | "inOut"}${(typeof CURVES)[number]}` | ((progress: number) => number);

/** What `tween` accepts. `tweenValue` accepts the first two. */
export interface TweenOptions {
  /** "linear" by default. */
  easing?: Easing;
  /** Ignores every time scale, as a menu should during slow motion. A pause still holds it. */
  unscaled?: boolean;
  /** As it begins, takes its properties from older tweens, which run on without them. */
  overwrite?: boolean;
}

const VALUE_OPTIONS = ["easing", "unscaled"];
const PROPERTY_OPTIONS = ["easing", "unscaled", "overwrite"];

/** One of the things that a tween moves, and the way to the rest. */
interface Writer {
  write(amount: number, hasEnded: boolean): void;
  readonly next?: Writer;
}

/** A tween that is under way. */
class Motion implements ActiveWait {
  #thrown: { error: unknown } | undefined;

  constructor(
    readonly record: CoroutineRecord,
    readonly first: Writer | undefined,
    readonly ease: ((progress: number) => number) | undefined,
  ) {}

  write(value: number, hasEnded: boolean): boolean {
    const { ease } = this;
    try {
      const amount = ease === undefined || hasEnded ? value : ease(value);
      for (let writer = this.first; writer !== undefined; writer = writer.next) {
        writer.write(amount, hasEnded);
      }
      return true;
    } catch (error) {
      this.#thrown = { error };
      // A callback that has stopped its own coroutine has nobody left to throw to.
      if (this.record.activeWait !== this) this.cancel();
      return false;
    }
  }

  finish(): void {
    if (this.#thrown) throw this.#thrown.error;
  }

  cancel(): void {
    if (this.#thrown) this.record.report(this.#thrown.error);
  }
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
  prepare: () => Writer | undefined,
): Wait {
  checkNumber(`${name}'s seconds`, seconds, ANY_NUMBER);
  checkBoolean(`${name}'s unscaled`, unscaled);
  const ease = typeof easing === "function" ? easing : undefined;
  const curve = ease ? 0 : NAMES.indexOf(easing as string);
  if (curve < 0) throw wrongType(name, 'an easing such as "linear" or "inOutQuad"', easing);

  return new SimpleWait(name, place, (record) => {
    record.activeWait = new Motion(record, prepare(), ease);
    return record.engine.wasm.fwjs_tween(seconds, curve, Number(unscaled));
  });
}

/**
 * Moves properties of `target` from what they are as the wait begins to the values in `to`, writing
 * them once per update. It lands exactly, when `waitForSeconds(seconds)` would end. `to` may nest,
 * and "#rrggbb" moves a colour, whether the property holds it as a number or as a string.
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
  const { overwrite = false } = options;
  checkBoolean("tween's overwrite", overwrite);
  return tweenWait("tween", callSite(), seconds, options, () =>
    beginTracks(target, ends, overwrite),
  );
}

/** As `tween`, for a value that is not a property: `onUpdate` is given it once per update. */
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
  const writer: Writer = {
    // Mixing by 1 could miss the end value by a rounding error.
    write: (amount, hasEnded) => onUpdate(hasEnded ? to : from + (to - from) * amount),
  };
  return tweenWait("tweenValue", callSite(), seconds, options, () => writer);
}
