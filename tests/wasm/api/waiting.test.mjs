import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import {
  call,
  fork,
  park,
  spawn,
  waitFor,
  waitForEvent,
  waitForFrames,
  waitForPhase,
  waitForPromise,
  waitForSeconds,
  waitForSecondsUnscaled,
  waitUntil,
  waitWhile,
} from "framewise";
import {
  after,
  deferred,
  failAfter,
  forever,
  logged,
  scenario,
  settle,
  thrownBy,
  waitingFor,
} from "./support.mjs";

/** Gives the number of updates that yielding `item` takes. */
function* updatesFor(runner, item) {
  const began = runner.frame;
  yield item;
  return runner.frame - began;
}

/** The same, from the end of an update. */
function* wholeUpdatesFor(runner, item) {
  yield;
  return yield* updatesFor(runner, item);
}

scenario("nothing and null wait for the next frame", async ({ runner, run }) => {
  assert.equal(await run(updatesFor, runner, undefined), 1);
  assert.equal(await run(updatesFor, runner, null), 1);
});

for (const frames of [0, 1, 2, 10]) {
  scenario(
    `waitForFrames(${frames}) is exact from a staged slot, a root, a child and a reused slot`,
    async ({ runner, run }) => {
      const measure = () => updatesFor(runner, waitForFrames(frames));
      const fromStagedSlot = await run(function* () {
        let child;
        do child = yield fork(measure);
        while (runner.snapshot().slots[child.index].state !== "staged");
        return yield child;
      });
      const fromChild = await run(function* () {
        return yield measure();
      });
      const reused = runner.start(measure);
      assert.ok(reused.generation > 1);
      assert.deepEqual(
        [fromStagedSlot, fromChild, await run(measure), await run(reused)],
        Array(4).fill(frames),
      );
    },
  );
}

scenario("a second is 60 updates of 1/60, and zero or less is one", async ({ runner, run }) => {
  for (const [seconds, updates] of [
    [1, 60],
    [0, 1],
    [-5, 1],
  ]) {
    assert.equal(await run(wholeUpdatesFor, runner, waitForSeconds(seconds)), updates);
  }
});

scenario(
  "the time scale moves the clocks and timers, but not the unscaled ones",
  async ({ runner, run, update }) => {
    runner.timeScale = 0.5;
    update(2, 1);
    assert.deepEqual(
      [
        runner.timeScale,
        runner.time,
        runner.deltaTime,
        runner.unscaledTime,
        runner.unscaledDeltaTime,
      ],
      [0.5, 1, 0.5, 2, 1],
    );
    assert.equal(await run(wholeUpdatesFor, runner, waitForSeconds(1)), 120);
    assert.equal(await run(wholeUpdatesFor, runner, waitForSecondsUnscaled(1)), 60);
  },
);

scenario("wrong numbers are refused where they are written", ({ runner }) => {
  assert.throws(() => waitForSeconds(Number.NaN), {
    name: "RangeError",
    message: /waitForSeconds.*NaN/,
  });
  assert.throws(() => waitForSeconds("1"), { name: "TypeError", message: /got "1"/ });
  for (const count of [-1, 0.5, Infinity]) assert.throws(() => waitForFrames(count), RangeError);
  for (const dt of [Number.NaN, Infinity, -Infinity, undefined])
    assert.throws(() => runner.update(dt), /^\w+: update: expected/);
  for (const number of [Number.NaN, Infinity, -Infinity]) {
    assert.throws(() => Object.assign(runner, { timeScale: number }), /timeScale/);
    assert.throws(() => runner.createTicker(number), /createTicker/);
    assert.throws(() => runner.rootScope.pauseFor(number), /pauseFor/);
  }
  assert.throws(() => waitForPhase("early"), /"fixed", "late" or a number/);
  assert.equal(runner.frame, 0);
});

scenario("every helper works with yield*, and can be yielded again", async ({ runner, run }) => {
  const twoFrames = waitForFrames(2);
  const child = call(after, 1, 7);
  const results = await run(function* () {
    yield* twoFrames;
    yield* twoFrames;
    return [yield* child, yield* child, yield* yield* spawn(after, 0, 8), runner.frame];
  });
  assert.deepEqual(results, [7, 7, 8, 7]);
});

scenario(
  "a child has its own slot, and nesting 10,000 deep costs no frame",
  async ({ runner, run }) => {
    function* nest(depth) {
      return depth === 0 ? runner.count : yield nest(depth - 1);
    }
    assert.deepEqual([await run(nest, 10_000), runner.frame], [10_001, 1]);
  },
);

scenario(
  "a handle gives its result to every joiner, also after its end",
  ({ runner, update, log }) => {
    const worker = runner.start(after, 2, "result");
    runner.start(logged, log, worker);
    runner.start(logged, log, worker);
    update(3);
    assert.deepEqual(log, ["result", "result"]);
    runner.start(logged, log, worker);
    update();
    assert.equal(log.length, 3);
    assert.equal(log[2], "result");
  },
);

scenario("a fork's outcome keeps its slot until it is received", async ({ runner, run }) => {
  const seen = await run(function* () {
    const child = yield fork(after, 0, 7);
    const state = () => runner.snapshot().slots[child.index].state;
    yield;
    return [state(), runner.count, yield child, state(), yield child];
  });
  assert.deepEqual(seen, ["kept", 1, 7, "free", 7]);
});

scenario(
  "waitFor outlasts a coroutine without receiving anything",
  async ({ runner, run, takeErrors }) => {
    const doomed = runner.start(failAfter, 3, new Error("ignored"));
    assert.equal(await run(updatesFor, runner, waitFor(doomed)), 3);
    assert.equal(await run(updatesFor, runner, waitFor(doomed)), 0);
    assert.equal(takeErrors().length, 1);
    assert.throws(() => waitFor(forever()), /expected a coroutine's handle, but got a generator/);
  },
);

scenario("a predicate is tested once per update, from the next one", async ({ runner, run }) => {
  for (const wait of [(test) => test, waitUntil, (test) => waitWhile(() => !test())]) {
    let tests = 0;
    assert.equal(
      await run(
        updatesFor,
        runner,
        wait(() => ++tests === 3),
      ),
      3,
    );
    assert.equal(
      await run(
        updatesFor,
        runner,
        wait(() => "truthy"),
      ),
      1,
    );
  }
  assert.throws(() => waitUntil(true), /expected a plain function/);
  assert.throws(() => waitUntil(async () => false), /expected a plain function/);
});

scenario("what a predicate throws is thrown at the yield", async ({ run }) => {
  const error = new Error("broken");
  assert.equal(
    await run(thrownBy, () => {
      throw error;
    }),
    error,
  );
});

scenario(
  "a promise resumes inside the next update, not in a flush before it",
  async ({ runner, update, log }) => {
    const { promise, resolve } = deferred();
    const handle = runner.start(logged, log, promise);
    runner.start(logged, log, Promise.reject(new RangeError()));
    update();
    assert.equal(waitingFor(runner, handle), "a promise");
    resolve("value");
    await settle();
    runner.flush();
    assert.deepEqual(log, []);
    update();
    assert.deepEqual(log, ["RangeError", "value"]);
  },
);

scenario(
  "a stop aborts waitForPromise, and the rejection that follows is ignored",
  async ({ runner, update, log }) => {
    const request = waitForPromise(
      (signal) =>
        new Promise((_, reject) => {
          signal.onabort = () => {
            log.push("aborted");
            reject(signal.reason);
          };
        }),
    );
    const handle = runner.start(logged, log, request);
    update();
    handle.stop();
    assert.deepEqual(log, ["aborted"]);
    const nextTenant = runner.start(logged, log, deferred().promise);
    update();
    await settle();
    update();
    assert.deepEqual(
      [log, nextTenant.index, nextTenant.isRunning],
      [["aborted"], handle.index, true],
    );
  },
);

scenario(
  "waitForPromise leaves its signal alone once it has been answered",
  async ({ runner, update, log }) => {
    runner.start(
      logged,
      log,
      waitForPromise(async (signal) => signal),
    );
    runner.start(
      logged,
      log,
      waitForPromise(() => {
        throw new SyntaxError();
      }),
    );
    update();
    await settle();
    update();
    assert.deepEqual([log[0], log[1].aborted], ["SyntaxError", false]);
    assert.throws(
      () => waitForPromise(Promise.resolve()),
      /expected a function.*but got a promise/,
    );
  },
);

scenario(
  "a DOM event is given back, and its listener goes on arrival and on stop",
  ({ runner, update, log }) => {
    const target = new EventTarget();
    const served = runner.start(logged, log, waitForEvent(target, "ping"));
    const stopped = runner.start(logged, log, waitForEvent(target, "ping"));
    update();
    assert.equal(waitingFor(runner, served), 'a "ping" event');
    stopped.stop();
    assert.equal(getEventListeners(target, "ping").length, 1);
    const first = new Event("ping");
    target.dispatchEvent(first);
    target.dispatchEvent(new Event("ping"));
    update();
    assert.deepEqual(
      [log.length, log[0] === first, getEventListeners(target, "ping")],
      [1, true, []],
    );
  },
);

scenario("a waker is good for one park, even before it has begun", ({ runner, update, log }) => {
  const wakers = [];
  const handle = runner.start(function* () {
    log.push(yield park((wake) => wake("early")));
    for (;;) log.push(yield park((wake) => wakers.push(wake), "my turn"));
  });
  update();
  assert.equal(waitingFor(runner, handle), "my turn");
  wakers[0]("first");
  wakers[0]("repeated");
  runner.flush();
  wakers[0]("late");
  update();
  assert.deepEqual(log, ["early", "first"]);
});

scenario("a phase runs its waiters without beginning a frame", ({ runner, update, log }) => {
  for (const phase of ["late", 7])
    runner.start(function* () {
      yield waitForPhase(phase);
      log.push(phase);
    });
  update(2);
  for (const phase of [7, "late"]) runner.runPhase(phase);
  assert.deepEqual([log, runner.frame], [[7, "late"], 2]);
});

scenario(
  "any other yield gets a TypeError with the coroutine, the value and what to write",
  async ({ run }) => {
    const circular = {};
    circular.self = circular;
    for (const [value, message] of [
      [5, /yielded 5,.*waitForSeconds\(5\)/],
      [0, /yielded 0,/],
      [false, /yielded false,.*yield \(\) => condition/],
      ["", /yielded "",/],
      [forever, /the function forever,.*yield forever\(\)/],
      [async function load() {}, /the function load,.*waitForPromise\(load\)/],
      [[1, 2], /\[1,2\],.*all\(\[\.\.\.\]\)/],
      [circular, /an object,/],
      [Symbol("odd"), /Symbol\(odd\)/],
      [7n, /7n/],
      [Object.create(null), /\{\},/],
    ]) {
      const error = await run(thrownBy, value);
      assert.ok(error instanceof TypeError);
      assert.match(error.message, /coroutine "thrownBy"/);
      assert.match(error.message, message);
    }
  },
);

scenario("a helper or a wrapped generator does not pass for a predicate", async ({ run }) => {
  assert.match(
    (await run(thrownBy, () => forever())).message,
    /returned a generator.*write fn\(\) in place of/,
  );
  assert.match((await run(thrownBy, waitForSeconds)).message, /waitForSeconds: expected a number/);
});

scenario(
  "coroutines that wake each other without end are carried over, with a warning",
  ({ runner, update, takeWarnings }) => {
    runner.start(function* restless() {
      for (;;) yield after(0);
    });
    update(2);
    assert.deepEqual(
      takeWarnings().map((text) => /restless.*carried/.test(text)),
      [true],
    );
  },
  { maxWakes: 10 },
);

scenario(
  "a coroutine that starts two copies of itself meets the wake limit, with one warning",
  ({ runner, update, takeWarnings }) => {
    let starts = 0;
    function* split() {
      starts++;
      runner.start(split);
      runner.start(split);
    }
    runner.start(split);
    update();
    assert.ok(starts >= 100 && starts <= 200, `${starts} starts`);
    assert.equal(takeWarnings().length, 1);
  },
  { maxWakes: 100 },
);
