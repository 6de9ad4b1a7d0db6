// Waits that something outside the runner ends: a callback, a promise or an event. All are made
// of `sleep`, which subscribes, parks the coroutine in C, and unsubscribes however the wait ends.

import type {
  EventName,
  EventOf,
  EventSource,
  SourceWith,
  StatedSource,
} from "../base/event-types.ts";
import { type Outcome, unwrap } from "../base/outcome.ts";
import { callSite } from "../base/places.ts";
import { checkEventSource, onNextEvent, whenSettled } from "../base/subscriptions.ts";
import { checkFunction, checkString, wrongType } from "../base/values.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { Requests } from "../coroutines/requests.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { OK, type Step } from "../engine/abi.ts";
import { receivedError } from "../engine/failures.ts";

/** Begins to listen, and may return how to stop. Only the first `settle` counts. */
type Subscribe = (settle: (outcome: Outcome) => void) => unknown;

interface SleepOptions {
  /** It takes real time, which no skip may hurry. */
  isLoad?: boolean;
  /** The coroutine runs inside the call that settles it, if the runner may run then. */
  runsAtOnce?: boolean;
  /** Called if the coroutine is stopped first. */
  onStop?(): void;
  /** Called with what the coroutine is about to be given. */
  onValue?(value: unknown): void;
}

/** Puts a coroutine to sleep until it is settled. */
function sleep(
  record: CoroutineRecord,
  label: string,
  subscribe: Subscribe,
  { isLoad = false, runsAtOnce = false, onStop, onValue }: SleepOptions = {},
): Step {
  const { engine } = record;
  let outcome: Outcome | undefined;
  let isAsleep = false;
  const unsubscribe = subscribe((settled) => {
    outcome ??= settled;
    if (!isAsleep) return;
    isAsleep = false;
    const runs = runsAtOnce && !engine.isBusy && !engine.isHalted();
    engine.call((wasm) => (runs ? wasm.fwjs_wake_and_run : wasm.fwjs_wake)(record.id));
  });
  const stopListening = () => {
    isAsleep = false;
    if (typeof unsubscribe === "function") unsubscribe();
  };
  record.activeWait = {
    cancel() {
      stopListening();
      onStop?.();
    },
    finish() {
      stopListening();
      if (!outcome) throw receivedError(engine);
      if (!outcome.failed) onValue?.(outcome.value);
      return unwrap(outcome);
    },
  };
  if (outcome) return engine.wasm.fw_step_ready(OK);
  isAsleep = true;
  engine.instance.writeText(label);
  return engine.wasm.fwjs_park(Number(isLoad));
}

/**
 * Sleeps, at no cost per update, until `wake` is called, and gives what was passed to it. Late and
 * repeated calls do nothing. This turns any callback into a wait:
 *
 *     const reply = yield* park<string>((wake) => socket.subscribe(wake), "a reply");
 *
 * @param subscribe Called as the wait begins. If it returns a function, that is called as the wait
 *   ends, also by a stop.
 * @param label What snapshots and the inspector say is awaited.
 */
export function park<T = void>(
  subscribe: (wake: (value: T) => void) => unknown,
  label = "a wake",
): Wait<T> {
  checkFunction("park", subscribe);
  checkString("park's label", label);
  return new SimpleWait("park", callSite(), (record) =>
    sleep(record, label, (settle) => subscribe((value) => settle({ failed: false, value }))),
  );
}

/** @internal */
export function awaitPromise(
  record: CoroutineRecord,
  promise: unknown,
  options?: SleepOptions,
): Step {
  const { engine } = record;
  // Woken at once, the coroutine would run in a flush or a phase that came before the update.
  const subscribe: Subscribe = (settle) =>
    whenSettled(promise, (outcome) => engine.dueWakes.push(() => settle(outcome)));
  return sleep(record, "a promise", subscribe, { ...options, isLoad: true });
}

/**
 * Calls `begin` and waits for its promise, resuming inside the next update after it settles.
 * `signal` is aborted if the coroutine is stopped or fails, then or later, as when it is reading a
 * response's body. If the coroutine returns, that passes to its owner. A rejection after an abort is
 * ignored.
 *
 *     const response = yield* waitForPromise((signal) => fetch(url, { signal }));
 */
export function waitForPromise<T>(
  begin: (signal: AbortSignal) => PromiseLike<T>,
): Wait<Awaited<T>> {
  if (typeof begin !== "function") {
    throw wrongType(
      "waitForPromise",
      "a function, such as (signal) => fetch(url, { signal })",
      begin,
    );
  }
  return new SimpleWait("waitForPromise", callSite(), (record) => {
    const controller = new AbortController();
    return awaitPromise(record, begin(controller.signal), {
      onStop: () => controller.abort(),
      onValue: (value) => Requests.keep(record, controller, value),
    });
  });
}

/**
 * Waits for the next event of that type, from an `EventTarget` or an emitter, and gives it. The
 * listener is removed as the wait ends, also by a stop. The coroutine runs inside the event's
 * dispatch, so it may call `preventDefault`, and its next wait is in time for the next event. While
 * the runner is running, or the coroutine or `play` is paused, the event is kept until it can run.
 */
export function waitForEvent<Source extends EventSource, Type extends EventName<Source>>(
  source: SourceWith<Source>,
  type: Type,
): Wait<EventOf<Source, Type>>;
/** For a caller that passes on type parameters of its own. */
export function waitForEvent<Target extends EventTarget, Type extends string>(
  target: Target,
  type: Type,
): Wait<EventOf<Target, Type>>;
/** For a source that does not declare its events: `waitForEvent<Hit>(source, "hit")`. */
export function waitForEvent<T = never>(
  source: StatedSource<NoInfer<T>>,
  type: string,
): Wait<NoInfer<T>>;
export function waitForEvent(source: unknown, type: string): Wait<unknown> {
  checkEventSource("waitForEvent", source);
  checkString("waitForEvent's type", type);
  return new SimpleWait("waitForEvent", callSite(), (record) =>
    sleep(
      record,
      `a "${type}" event`,
      (settle) => onNextEvent(source, type, (value) => settle({ failed: false, value })),
      { runsAtOnce: true },
    ),
  );
}
