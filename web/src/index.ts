/// <reference lib="esnext.disposable" preserve="true" />
export type { Budget } from "./budget.ts";
export { ClosedError, CoroutineError, StoppedError, TimeoutError } from "./errors.ts";
export type { Frame, FrameType } from "./frame.ts";
export type { Handle, Status } from "./handle.ts";
export type { RunnerOptions, WasmModule } from "./options.ts";
export { createRunner, type Runner } from "./runner.ts";
export type { Scope, ScopeOptions } from "./scope.ts";
export type { Channel, ChannelOptions } from "./signals/channel.ts";
export type { CoroutineEvent } from "./signals/event.ts";
export type { Semaphore } from "./signals/semaphore.ts";
export type { SignalOptions } from "./signals/signal.ts";
export type { SlotId, SlotSnapshot, SlotState, Snapshot } from "./snapshot.ts";
export type { Ticker } from "./ticker.ts";
export type { Coroutine, ResultOf, Task, Wait, Yieldable } from "./wait.ts";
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
export { type Easing, tween, tweenValue } from "./waits/tween.ts";
