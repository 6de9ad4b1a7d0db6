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
  isSubscribed: boolean;
  /** How many calls of the listener are under way. */
  depth: number;
}

/** What an event has if it travels through a tree, as the DOM's and PixiJS's do. */
interface BubblingEvent {
  bubbles?: boolean;
  timeStamp?: number;
  composedPath?(): unknown[];
}

/** An `EventSource`, as it is called. It has the first two, or else the last two. */
type Methods = Record<
  "addEventListener" | "removeEventListener" | "on" | "off",
  (type: string, listener: Waiter<unknown>) => void
>;

/** The events that are being dispatched to our listeners, innermost last. */
const dispatches: { source: EventSource; type: string; event: unknown }[] = [];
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

function createAudience(source: EventSource, type: string): Audience {
  const audience: Audience = {
    waiters: new Set(),
    isSubscribed: false,
    depth: 0,
    listener(event) {
      audience.depth++;
      dispatches.push({ source, type, event });
      try {
        callAll(audience.waiters, event);
      } finally {
        dispatches.pop();
        audience.depth--;
        leaveIfEmpty(source, type, audience);
      }
    },
  };
  return audience;
}

function setSubscribed(source: EventSource, type: string, audience: Audience, is: boolean): void {
  const [add, remove] = isTarget(source)
    ? (["addEventListener", "removeEventListener"] as const)
    : (["on", "off"] as const);
  audience.isSubscribed = is;
  (source as Methods)[is ? add : remove](type, audience.listener);
}

/** The listener stays during its own call. Some sources would call a new one for the same event. */
function leaveIfEmpty(source: EventSource, type: string, audience: Audience): void {
  if (audience.waiters.size > 0 || audience.depth > 0 || !audience.isSubscribed) return;
  sources.get(source)?.delete(type);
  setSubscribed(source, type, audience, false);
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
  const audiences = sources.get(source) ?? new Map<string, Audience>();
  const audience = audiences.get(type) ?? createAudience(source, type);
  // An emitter's `removeAllListeners` may have dropped the listener, so each newcomer renews it.
  if (audience.isSubscribed && "removeAllListeners" in source) {
    setSubscribed(source, type, audience, false);
  }
  audience.waiters.add(waiter);
  if (!audience.isSubscribed) {
    setSubscribed(source, type, audience, true);
    sources.set(source, audiences.set(type, audience));
  }
  return () => {
    if (audience.waiters.delete(waiter)) leaveIfEmpty(source, type, audience);
  };
}

/** Whether an event that is being dispatched at `from` has yet to bubble up to `to`. */
function willReach(event: BubblingEvent | undefined, from: unknown, to: unknown): boolean {
  const path = (event?.bubbles && event.composedPath?.()) || [];
  return path.indexOf(to) > path.indexOf(from);
}

/** As `onEvent`, but passes over an event that is being dispatched now, and may still be bubbling. */
export function onNextEvent(
  source: EventSource,
  type: string,
  waiter: Waiter<unknown>,
): () => void {
  let current = dispatches.find(
    (each) => each.type === type && willReach(each.event as BubblingEvent, each.source, source),
  )?.event as BubblingEvent | undefined;
  // PixiJS uses one object for many events.
  const timeStamp = current?.timeStamp;
  return onEvent(source, type, (event) => {
    const isCurrent = current !== undefined && event === current && current.timeStamp === timeStamp;
    current = undefined;
    if (!isCurrent) waiter(event);
  });
}
