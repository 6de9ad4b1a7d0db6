// Many waits on one promise, signal or event target must cost it no more than one wait does.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import {
  createRunner,
  race,
  timeout,
  waitForEvent,
  waitForFrames,
  waitForPromise,
} from "framewise";
import { collectUntil, deferred, forever, guarded, logged, scenario, settle } from "./support.mjs";

const MANY = 20_000;
const TURNS = 200;
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** A promise that counts the handlers attached to it. A subclass's `then` is never bypassed. */
function countingPromise() {
  const source = { subscriptions: 0 };
  class Counting extends Promise {
    static [Symbol.species] = Promise;
    // biome-ignore lint/suspicious/noThenProperty: it is a promise
    then(...handlers) {
      source.subscriptions++;
      return super.then(...handlers);
    }
  }
  source.promise = new Counting((resolve) => Object.assign(source, { resolve }));
  return source;
}

function countingThenable() {
  const source = countingPromise();
  const { promise } = source;
  // biome-ignore lint/suspicious/noThenProperty: thenables are what is tested
  source.promise = { then: (...handlers) => promise.then(...handlers) };
  return source;
}

const WAYS_TO_GIVE_UP = {
  race: (promise) => race([promise, waitForFrames(1)]),
  timeout: (promise) => timeout(0, promise),
  waitForPromise: (promise) => race([waitForPromise(() => promise), waitForFrames(1)]),
};

for (const [way, waitBriefly] of Object.entries(WAYS_TO_GIVE_UP)) {
  for (const makeSource of [countingPromise, countingThenable]) {
    scenario(
      `a loop over ${way} adds no handlers to a ${makeSource.name}`,
      async ({ runner, update, log }) => {
        const source = makeSource();
        runner.start(function* () {
          for (;;) yield* logged(log, waitBriefly(source.promise));
        });
        const subscriptionsAfter = async (turns) => {
          while (log.length < turns) update();
          await settle();
          return source.subscriptions;
        };
        const atFirst = await subscriptionsAfter(1);
        assert.equal(await subscriptionsAfter(TURNS), atFirst);

        runner.start(logged, log, source.promise);
        update();
        source.resolve("at last");
        await settle();
        update();
        assert.ok(log.includes("at last"));
      },
    );
  }
}

scenario(
  "a promise keeps nothing of the coroutines that gave up on it",
  async ({ runner, update }) => {
    const { promise, resolve } = deferred();
    const handles = upTo(TURNS).map(() => new WeakRef(runner.start(guarded, [], "", promise)));
    update();
    for (const handle of handles) handle.deref().stop();
    assert.ok(await collectUntil(() => handles.every((handle) => !handle.deref())));
    resolve();
  },
);

scenario(
  "a promise wakes its waiters in order, and serves those who come late",
  async ({ runner, update, log }) => {
    const { promise, reject } = deferred();
    const handles = upTo(4).map((index) => runner.start(guarded, log, index, logged(log, promise)));
    update();
    handles[0].stop();
    reject(new URIError());
    await settle();
    runner.start(logged, log, promise);
    update();
    assert.deepEqual(log.splice(0), [0, "URIError", 1, "URIError", 2, "URIError", 3]);
    await settle();
    update();
    assert.deepEqual(log, ["URIError"]);
  },
);

scenario(
  "coroutines and scopes share one abort listener, and stop in order",
  ({ runner, update, log }) => {
    const controller = new AbortController();
    const { signal } = controller;
    for (const index of upTo(MANY)) {
      const task = guarded(log, index, null);
      if (index % 2) runner.start(task).stopOn(signal);
      else runner.createScope({ signal }).start(task);
    }
    update();
    assert.equal(getEventListeners(signal, "abort").length, 1);
    controller.abort();
    assert.deepEqual([log, getEventListeners(signal, "abort")], [upTo(MANY), []]);
  },
);

scenario(
  "the abort listener goes with the last to need it, and comes back for the next",
  ({ runner }) => {
    const controller = new AbortController();
    const { signal } = controller;
    const listeners = () => getEventListeners(signal, "abort").length;
    const [handle, scope] = [runner.start(forever).stopOn(signal), runner.createScope({ signal })];
    handle.stop();
    assert.equal(listeners(), 1);
    scope.dispose();
    assert.equal(listeners(), 0);
    const next = runner.start(forever).stopOn(signal);
    controller.abort();
    assert.deepEqual([next.status, listeners()], ["stopped", 0]);
  },
);

scenario(
  "runners can share a signal, and one's disposal leaves the other listening",
  async ({ runner }) => {
    const controller = new AbortController();
    const other = await createRunner();
    other.start(forever).stopOn(controller.signal);
    const handle = runner.start(forever).stopOn(controller.signal);
    other.dispose();
    controller.abort();
    assert.equal(handle.status, "stopped");
  },
);

scenario(
  "waits for an event share one listener for each type, and wake in order",
  ({ runner, update, log }) => {
    const target = new EventTarget();
    const listeners = () => ["ping", "pong"].map((type) => getEventListeners(target, type).length);
    for (const index of upTo(MANY)) runner.start(guarded, log, index, waitForEvent(target, "ping"));
    const other = runner.start(waitForEvent(target, "pong"));
    update();
    assert.deepEqual(listeners(), [1, 1]);
    target.dispatchEvent(new Event("ping"));
    update();
    assert.deepEqual([log, listeners()], [upTo(MANY), [0, 1]]);
    other.stop();
    assert.deepEqual(listeners(), [0, 0]);
  },
);
