// Listens to promises and event sources on behalf of any number of coroutines, by one subscription
// each. A promise's handlers cannot be taken off, so one for each wait would pile up for as long as
// it is pending. An event target searches its listeners at each change, so one for each wait would
// take quadratic time. Waiters are kept in sets instead, and are called in their order of arrival.

import type { EventSource } from "./event-types.ts";
import { attempt, type Outcome, unwrap } from "./outcome.ts";
import { isThenable, wrongType } from "./values.ts";

type Waiter<T> = (value: T) => void;

/** The waiters for one type of event on one source, and the listener that calls them. */
interface Audience {
  readonly waiters: Set<Waiter<unknown>>;
  listener(event: unknown): void;
}

/** An `EventSource`, as it is called. It has the first two, or else the last two. */
type Methods = Record<
  "addEventListener" | "removeEventListener" | "on" | "off",
  (type: string, listener: Waiter<unknown>) => void
>;

const ignored = new WeakSet<Promise<unknown>>();
const pendingPromises = new WeakMap<PromiseLike<unknown>, Set<Waiter<Outcome>>>();
const sources = new WeakMap<EventSource, Map<string, Audience>>();

/** Keeps a promise that may never be waited for from raising an unhandled rejection. */
export function ignoreRejection(value: unknown): void {
  if (!(value instanceof Promise) || ignored.has(value)) return;
  ignored.add(value);
  value.catch(() => {});
}

/** As the DOM does, this skips a waiter added or removed meanwhile, and goes on after an error. */
function callAll<T>(waiters: Set<Waiter<T>>, value: T): void {
  let failure: Outcome | undefined;
  for (const waiter of [...waiters]) {
    const outcome = attempt(() => waiters.has(waiter) && waiter(value));
    if (outcome.failed) failure ??= outcome;
  }
  if (failure) unwrap(failure);
}

// This and `createAudience` stand apart so that their closures cannot keep the first waiter alive.
function subscribe(promise: PromiseLike<unknown>): Set<Waiter<Outcome>> {
  const waiters = new Set<Waiter<Outcome>>();
  const settle = (outcome: Outcome) => {
    pendingPromises.delete(promise);
    callAll(waiters, outcome);
  };
  Promise.resolve(promise).then(
    (value) => settle({ failed: false, value }),
    (error) => settle({ failed: true, error }),
  );
  pendingPromises.set(promise, waiters);
  return waiters;
}

function createAudience(): Audience {
  const waiters = new Set<Waiter<unknown>>();
  return { waiters, listener: (event) => callAll(waiters, event) };
}

/** Calls `waiter` with what `await value` would give, and returns the way to take that back. */
export function whenSettled(value: unknown, waiter: Waiter<Outcome>): () => void {
  const promise = isThenable(value) ? value : Promise.resolve(value);
  const waiters = pendingPromises.get(promise) ?? subscribe(promise);
  waiters.add(waiter);
  return () => waiters.delete(waiter);
}

const isTarget = (source: unknown) =>
  typeof (source as Methods | undefined)?.addEventListener === "function";

export function checkEventSource(call: string, source: unknown): asserts source is EventSource {
  const emitter = source as Methods | undefined;
  if (isTarget(source) || (typeof emitter?.on === "function" && typeof emitter.off === "function"))
    return;
  throw wrongType(call, "an EventTarget, or an emitter with on and off", source);
}

/** Calls `waiter` with each such event, and returns the way to end that. */
export function onEvent(source: EventSource, type: string, waiter: Waiter<unknown>): () => void {
  const methods = source as Methods;
  const isEmitter = !isTarget(source);
  const audiences = sources.get(source) ?? new Map<string, Audience>();
  const audience = audiences.get(type) ?? createAudience();
  const { waiters, listener } = audience;
  const unsubscribe = () => methods[isEmitter ? "off" : "removeEventListener"](type, listener);
  // An emitter's `removeAllListeners` may have dropped the listener, so each newcomer renews it.
  const isRenewed = waiters.size > 0 && "removeAllListeners" in source;
  if (isRenewed) unsubscribe();
  waiters.add(waiter);
  if (waiters.size === 1 || isRenewed) {
    methods[isEmitter ? "on" : "addEventListener"](type, listener);
    sources.set(source, audiences.set(type, audience));
  }
  return () => {
    if (!waiters.delete(waiter) || waiters.size > 0) return;
    audiences.delete(type);
    unsubscribe();
  };
}
