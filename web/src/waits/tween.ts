// Tweens. C keeps the time and computes the easing of one value from 0 to 1. In each update
// JavaScript mixes the user's values by it, without resuming the generator.
import { ANY_NUMBER, checkFunction, checkNumber, FINITE, wrongType } from "../base/values.ts";
import type { ActiveWait } from "../coroutines/records.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";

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

/** The keys of `Target` that hold numbers. */
type NumberKeys<Target> = {
  [Key in keyof Target]-?: Target[Key] extends number ? Key : never;
}[keyof Target];

/** Gives the value between `from` and `to` that the tween has reached. */
type Mix = (from: number, to: number) => number;

/** `prepare` is called as the wait begins, and what it returns is called in each update. */
function tweenWait(
  name: string,
  seconds: number,
  easing: Easing,
  prepare: () => (mix: Mix) => void,
): Wait {
  checkNumber(`${name}'s seconds`, seconds, ANY_NUMBER);
  const curve = typeof easing === "function" ? 0 : NAMES.indexOf(easing);
  if (curve < 0) throw wrongType(name, 'an easing such as "linear" or "inOutQuad"', easing);

  return new SimpleWait(name, (record) => {
    const apply = prepare();
    let thrown: { error: unknown } | undefined;
    const reportIfThrown = () => thrown && record.report(thrown.error);
    const activeWait: ActiveWait = {
      write(value, hasEnded) {
        try {
          const amount = typeof easing === "function" && !hasEnded ? easing(value) : value;
          // Mixing by 1 could miss the end value by a rounding error.
          apply((from, to) => (hasEnded ? to : from + (to - from) * amount));
          return true;
        } catch (error) {
          thrown = { error };
          // A callback that has stopped its own coroutine has nobody left to throw to.
          if (record.activeWait !== activeWait) reportIfThrown();
          return false;
        }
      },
      finish() {
        if (thrown) throw thrown.error;
      },
      cancel: reportIfThrown,
    };
    record.activeWait = activeWait;
    return record.engine.wasm.fwjs_tween(seconds, curve, 0);
  });
}

/**
 * Moves properties of `target` from what they are as the wait begins to the values in `to`, writing
 * them once per update. It lands exactly, when `waitForSeconds(seconds)` would end.
 *
 *     yield tween(door, { angle: 90 }, 0.4, "outBack");
 */
export function tween<Target extends object>(
  target: Target,
  to: { readonly [Key in NumberKeys<Target>]?: number },
  seconds: number,
  easing: Easing = "linear",
): Wait {
  if (Object(target) !== target) throw wrongType("tween", "an object to change", target);
  if (Object(to) !== to) throw wrongType("tween", "end values, such as { x: 100 }", to);
  const values = target as Record<string, number>;
  const ends = Object.entries(to).map(([key, end]) => ({
    key,
    end: checkNumber(`tween's end value of ${key}`, end, FINITE),
  }));
  return tweenWait("tween", seconds, easing, () => {
    const starts = ends.map(({ key }) =>
      checkNumber(`tween's start value of ${key}`, values[key], FINITE),
    );
    return (mix) => {
      for (const [index, { key, end }] of ends.entries()) values[key] = mix(starts[index], end);
    };
  });
}

/** As `tween`, for a value that is not a property: `onUpdate` is given it once per update. */
export function tweenValue(
  from: number,
  to: number,
  seconds: number,
  onUpdate: (value: number) => void,
  easing: Easing = "linear",
): Wait {
  checkNumber("tweenValue's from", from, FINITE);
  checkNumber("tweenValue's to", to, FINITE);
  checkFunction("tweenValue's onUpdate", onUpdate);
  return tweenWait("tweenValue", seconds, easing, () => (mix) => onUpdate(mix(from, to)));
}
