// All that the package exports. Its folders are layers, and each imports only from those before it:
// base (values and errors), engine (the WebAssembly instance), coroutines (records, handles and
// starts), waits and signals (what can be yielded), and runner (`Runner`, `Scope` and all that C
// calls).
/// <reference lib="esnext.disposable" preserve="true" />
import { callSite } from "./base/places.ts";
import { toCall } from "./coroutines/starting.ts";
import { SimpleWait, Wait } from "./coroutines/wait.ts";
import { createRunner } from "./runner/runner.ts";

export { ClosedError, CoroutineError, StoppedError, TimeoutError } from "./base/errors.ts";
export type { Status } from "./base/outcome.ts";
export type { Place } from "./base/places.ts";
export type { ChainLink } from "./coroutines/chain.ts";
export type { Frame, FrameType } from "./coroutines/frame.ts";
export type { Handle } from "./coroutines/handle.ts";
export type {
  Coroutine,
  ResultOf,
  Task,
  TaskFunction,
  Wait,
  Yieldable,
} from "./coroutines/wait.ts";
export type { WasmModule } from "./engine/load.ts";
export type { RunnerOptions } from "./runner/options.ts";
export { createRunner, createRunnerSync, type Runner } from "./runner/runner.ts";
export type { Scope, ScopeOptions } from "./runner/scope.ts";
export type { SlotId, SlotSnapshot, SlotState, Snapshot } from "./runner/snapshot.ts";
export type { Budget } from "./signals/budget.ts";
export type { Channel, ChannelOptions } from "./signals/channel.ts";
export type { CoroutineEvent } from "./signals/event.ts";
export { type ListenOptions, listen } from "./signals/listen.ts";
export type { Permit, Semaphore } from "./signals/semaphore.ts";
export type { SignalOptions } from "./signals/signal.ts";
export type { Ticker } from "./signals/ticker.ts";
export { call, eager, fork, named, spawn, withFrame } from "./waits/children.ts";
export { all, type RaceResult, race, timeout } from "./waits/combinators.ts";
export { waitFor, waitUntil, waitWhile } from "./waits/conditions.ts";
export { park, waitForEvent, waitForPromise } from "./waits/outside.ts";
export {
  type Phase,
  waitForFrames,
  waitForPhase,
  waitForSeconds,
  waitForSecondsUnscaled,
} from "./waits/time.ts";
export { type Easing, type TweenOptions, tween, tweenValue } from "./waits/tween.ts";
export type { TweenTo } from "./waits/tween-types.ts";

const lent = [SimpleWait, Wait, callSite, toCall] as const;

/**
 * What `framewise/progress` cannot have copies of, though it is bundled apart. It is not public.
 * @internal
 */
export type Lent = typeof lent;

Object.defineProperty(createRunner, Symbol.for("framewise.lent"), { value: lent });
