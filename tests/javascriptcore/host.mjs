// What the package's tests ask of Node and of a browser, for JavaScriptCore's bare shell. It stands
// in for each module of Node's but node:assert.
const { gc, print, setTimeout: setShellTimeout } = globalThis;

// node:test

const tests = [];

export function test(name, body) {
  tests.push({ name, body });
}

/** Runs the tests but those whose names begin as one of `leftOut`, and prints JSON for each. */
export async function runTests(leftOut) {
  for (const { name, body } of tests) {
    if (leftOut.some((start) => name.startsWith(start))) continue;
    const cleanups = [];
    try {
      await body({ after: (cleanup) => cleanups.push(cleanup) });
      print(JSON.stringify({ name }));
    } catch (error) {
      print(JSON.stringify({ name, failure: `${error}\n${error?.stack}` }));
    }
    for (const cleanup of cleanups) cleanup();
  }
  print(JSON.stringify({ finished: true }));
}

// node:timers/promises, node:v8 and node:vm, as support.mjs uses them

export const setImmediate = () => new Promise((resolve) => setTimeout(resolve, 0));
export const setFlagsFromString = () => {};
export const runInNewContext = () => gc;

// The checkout's tools, which only the tests that start Node use

export const root = "";
export const capture = () => Promise.reject(new Error("The shell cannot start a process."));

// Events, which belong to the browser and not to the engine

const LISTENERS = Symbol("listeners");

export const getEventListeners = (target, type) =>
  target[LISTENERS].filter((each) => each.type === type).map(({ listener }) => listener);

class Event {
  defaultPrevented = false;

  constructor(type) {
    this.type = type;
  }

  preventDefault() {
    this.defaultPrevented = true;
  }
}

class EventTarget {
  [LISTENERS] = [];

  addEventListener(type, listener, { once, signal } = {}) {
    if (signal?.aborted || getEventListeners(this, type).includes(listener)) return;
    this[LISTENERS].push({ type, listener, once });
    signal?.addEventListener("abort", () => this.removeEventListener(type, listener));
  }

  removeEventListener(type, listener) {
    this[LISTENERS] = this[LISTENERS].filter(
      (each) => each.type !== type || each.listener !== listener,
    );
  }

  dispatchEvent(event) {
    for (const each of this[LISTENERS].filter(({ type }) => type === event.type)) {
      if (!this[LISTENERS].includes(each)) continue;
      if (each.once) this.removeEventListener(each.type, each.listener);
      each.listener(event);
    }
    this[`on${event.type}`]?.(event);
    return !event.defaultPrevented;
  }
}

class AbortSignal extends EventTarget {
  aborted = false;

  static abort(reason) {
    const controller = new AbortController();
    controller.abort(reason);
    return controller.signal;
  }
}

class AbortController {
  signal = new AbortSignal();

  abort(reason = Object.assign(new Error("aborted"), { name: "AbortError" })) {
    if (this.signal.aborted) return;
    Object.assign(this.signal, { aborted: true, reason }).dispatchEvent(new Event("abort"));
  }
}

Object.assign(globalThis, { Event, EventTarget, AbortSignal, AbortController });

// Timers, which the shell cannot clear

Object.assign(globalThis, {
  queueMicrotask: (act) => void Promise.resolve().then(act),
  setTimeout(act, milliseconds, ...args) {
    const timer = { isCleared: false };
    setShellTimeout(() => timer.isCleared || act(...args), milliseconds);
    return timer;
  },
  clearTimeout: (timer) => void Object.assign(timer ?? {}, { isCleared: true }),
});
