// Waits for seconds, frames and phases. C does all of the work, so these only check their argument.
import { callSite } from "../base/places.ts";
import { ANY_NUMBER, checkNumber, wholeNumbers, wrongType } from "../base/values.ts";
import { PlainWait, type Wait } from "../coroutines/wait.ts";

/** A fixed step, the "late" phase that `play` runs, or a phase of your own from 2 to 15. */
export type Phase = "fixed" | "late" | number;

const FRAME_COUNTS = /* @__PURE__ */ wholeNumbers(0, Number.MAX_SAFE_INTEGER);

const forSeconds: PlainWait["enter"] = (wasm, seconds) => wasm.fw_step_seconds(seconds);
const forUnscaled: PlainWait["enter"] = (wasm, seconds) => wasm.fw_step_seconds_unscaled(seconds);
const forFrames: PlainWait["enter"] = (wasm, count) => wasm.fw_step_frames(BigInt(count));
const forPhase: PlainWait["enter"] = (wasm, phase) => wasm.fw_step_phase(phase);

/**
 * Waits exactly `seconds` on the clock of the coroutine's scope, whatever the frame rate. Zero or
 * less waits for the next update, and `Infinity` for ever.
 */
export function waitForSeconds(seconds: number): Wait {
  checkNumber("waitForSeconds", seconds, ANY_NUMBER);
  return new PlainWait("waitForSeconds", callSite(), forSeconds, seconds);
}

/**
 * Whether it is a `waitForSeconds` that needs a timer.
 * @internal
 */
export function isDelay(item: unknown): item is PlainWait {
  return item instanceof PlainWait && item.enter === forSeconds && item.amount > 0;
}

/** As `waitForSeconds`, ignoring every time scale. A paused scope still freezes it. */
export function waitForSecondsUnscaled(seconds: number): Wait {
  checkNumber("waitForSecondsUnscaled", seconds, ANY_NUMBER);
  return new PlainWait("waitForSecondsUnscaled", callSite(), forUnscaled, seconds);
}

/** Waits exactly `count` updates, and not at all for 0. */
export function waitForFrames(count: number): Wait {
  checkNumber("waitForFrames", count, FRAME_COUNTS);
  return new PlainWait("waitForFrames", callSite(), forFrames, count);
}

/**
 * Waits until `runner.runPhase(phase)` is next called. "fixed" needs no such call: it comes at the
 * next multiple of `runner.fixedSeconds` on the clock of the coroutine's scope.
 */
export function waitForPhase(phase: Phase): Wait {
  const number = phaseNumber("waitForPhase", phase);
  return new PlainWait("waitForPhase", callSite(), forPhase, number);
}

/** @internal */
export function phaseNumber(call: string, phase: Phase): number {
  if (phase === "fixed") return 0;
  if (phase === "late") return 1;
  if (typeof phase !== "number") throw wrongType(call, '"fixed", "late" or a number', phase);
  return checkNumber(call, phase, wholeNumbers(0, 15));
}
