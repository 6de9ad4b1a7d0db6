// biome-ignore-all lint/correctness/noUnsafeFinally: misbehaving finally blocks are what is tested
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import {
  all,
  call,
  createRunner,
  eager,
  fork,
  park,
  race,
  spawn,
  timeout,
  tweenValue,
  waitFor,
  waitForFrames,
  waitForSeconds,
} from "framewise";
import { after, forever, guarded, logged, scenario, thrownBy } from "./support.mjs";

scenario("finally blocks run inside stop, children first", ({ runner, update, log }) => {
  const handle = runner.start(guarded, log, "outer", guarded(log, "inner"));
  update();
  assert.equal(handle.stop(), true);
  assert.deepEqual(
    [log, handle.status, runner.count, handle.stop()],
    [["inner", "outer"], "stopped", 0, false],
  );
});

scenario("a chain 10,000 deep stops", ({ runner, update, log }) => {
  function* nest(depth) {
    yield* guarded(log, depth, depth > 1 ? nest(depth - 1) : forever());
  }
  const handle = runner.start(nest, 10_000);
  update();
  handle.stop();
  assert.deepEqual([log.length, log[0], log.at(-1)], [10_000, 1, 10_000]);
});

scenario(
  "in a finally block the coroutine is current, already stopped, and a parent",
  ({ runner, update, log }) => {
    const handle = runner.start(function* () {
      try {
        yield;
      } finally {
        log.push(runner.current === handle, handle.status, handle.isRunning, handle.stop());
        const heir = runner.start(forever);
        log.push(runner.snapshot().slots[heir.index].parent);
      }
    });
    update();
    handle.stop();
    assert.deepEqual(log, [true, "stopped", false, false, { index: 0, generation: 1 }]);
  },
);

scenario(
  "a generator that stops itself runs on to its next yield, which takes nothing",
  ({ runner, update, log }) => {
    const channel = runner.createChannel({ capacity: 1 });
    channel.trySend("item");
    const handle = runner.start(function* () {
      try {
        handle.stop();
        runner.start(forever);
        log.push(handle.status, runner.current === handle);
        yield channel.receive();
        log.push("went on");
      } finally {
        log.push(runner.current === handle && "finally");
      }
    });
    update(2);
    assert.deepEqual([log, channel.count, runner.count], [["stopped", true, "finally"], 1, 1]);
  },
);

scenario(
  "a generator that stops its ancestor is closed at its next yield",
  ({ runner, update, log }) => {
    const root = runner.start(
      guarded,
      log,
      "root",
      call(function* () {
        try {
          root.stop();
          log.push("stopped");
          yield;
        } finally {
          log.push("child");
        }
      }),
    );
    update();
    assert.deepEqual(log, ["root", "stopped", "child"]);
  },
);

scenario(
  "after stopping itself, a generator's result is dropped and its exception reported",
  async ({ runner, run, takeErrors }) => {
    await assert.rejects(
      run(function* () {
        runner.current.stop();
        return 7;
      }),
      { name: "StoppedError" },
    );
    await assert.rejects(
      run(function* () {
        runner.current.stop();
        throw "late";
      }),
      { name: "StoppedError" },
    );
    assert.deepEqual(
      takeErrors().map(({ error }) => error),
      ["late"],
    );
  },
);

scenario(
  "a yield in a finally block is reported and dropped; outer blocks run; the body does not",
  ({ runner, update, log, takeErrors }) => {
    function* inner() {
      try {
        yield;
      } finally {
        log.push("inner begins");
        yield waitForSeconds(1);
        log.push("inner ends");
      }
    }
    const handle = runner.start(function* stubborn() {
      try {
        yield* inner();
        log.push("body");
      } finally {
        log.push("outer");
      }
      log.push("after");
    });
    update();
    handle.stop();
    update(100);
    assert.deepEqual(log, ["inner begins", "outer"]);
    assert.deepEqual(
      takeErrors().map(({ error }) => /"stubborn" yielded in a finally block/.test(error.message)),
      [true],
    );
  },
);

scenario("a generator that will not end is abandoned", ({ runner, update, takeErrors }) => {
  function* undying() {
    try {
      yield;
    } finally {
      yield* undying();
    }
  }
  const handle = runner.start(undying);
  update();
  handle.stop();
  assert.deepEqual([handle.status, runner.count], ["stopped", 0]);
  assert.match(takeErrors().at(-1).error.message, /abandoned/);
});

scenario(
  "an exception from a finally block goes to onError, and the stop goes on",
  ({ runner, update, log, takeErrors }) => {
    const handle = runner.start(
      guarded,
      log,
      "outer",
      call(function* careless() {
        try {
          yield;
        } finally {
          throw "oops";
        }
      }),
    );
    update();
    handle.stop();
    assert.deepEqual(
      takeErrors().map((report) => [report.error, report.handle.name]),
      [["oops", "careless"]],
    );
    assert.deepEqual([log, handle.status], [["outer"], "stopped"]);
  },
);

scenario("every callback of a wait may stop its own coroutine", ({ runner, update, log }) => {
  const stop = () => runner.current.stop();
  const waits = {
    predicate: stop,
    tween: tweenValue(0, 1, 1, stop),
    subscribe: park(() => {
      stop();
      return () => log.push("unsubscribed");
    }),
    unsubscribe: park((wake) => {
      wake();
      return stop;
    }),
    "child's function": call(() => {
      stop();
      return forever();
    }),
    "branch's function": all([
      forever(),
      call(() => {
        stop();
        return forever();
      }),
    ]),
  };
  for (const [name, wait] of Object.entries(waits)) {
    const handle = runner.start(guarded, log, name, wait);
    update(2);
    assert.deepEqual([handle.status, runner.count, log.at(-1)], ["stopped", 0, name]);
  }
  assert.equal(log.length, Object.keys(waits).length + 1);
});

test("hooks may stop the coroutine that starts, and its parent", async () => {
  for (const victim of ["child", "parent"]) {
    for (const start of [
      call,
      spawn,
      fork,
      (fn) => all([fn(), fn()]),
      (fn) => race([fn()]),
      (fn) => timeout(1, fn()),
    ]) {
      const log = [];
      const runner = await createRunner({
        onStarted: (child, parent) => parent && { child, parent }[victim].stop(),
        onError: (error) => log.push(error.name),
      });
      runner.start(guarded, log, "parent", start(forever));
      runner.update(0);
      const isMissed = victim === "child" && start !== spawn && start !== fork;
      assert.deepEqual(
        [log, runner.count],
        [isMissed ? ["parent", "StoppedError"] : ["parent"], 0],
      );
    }
  }
});

scenario("an eager coroutine may stop another, and itself", ({ runner, update, log }) => {
  const other = runner.start(guarded, log, "other");
  update();
  const handle = runner.start(
    eager(
      call(function* () {
        other.stop();
        runner.current.stop();
        yield* guarded(log, "eager");
      }),
    ),
  );
  assert.deepEqual([log, handle.status], [["other", "eager"], "stopped"]);
});

scenario("waiting for oneself is a TypeError", async ({ runner, run }) => {
  for (const wait of [
    (self) => self,
    waitFor,
    (self) => race([self]),
    (self) => all([self]),
    (self) => timeout(1, self),
  ]) {
    const error = await run(function* () {
      return yield* thrownBy(wait(runner.current));
    });
    assert.match(error.message, /cannot wait for itself/);
  }
});

scenario("a pause covers what is owned, and keeps wake-ups", ({ runner, update, log }) => {
  const bell = runner.createEvent();
  const handle = runner.start(function* () {
    yield spawn(logged, log, waitForFrames(2));
    yield spawn(logged, log, bell.wait());
    yield () => log.push("tested");
    yield* forever();
  });
  update();
  assert.deepEqual([handle.pause(), handle.isPaused, handle.status], [true, true, "running"]);
  bell.fire("rung");
  update(5);
  assert.deepEqual(log, []);
  handle.resume();
  update();
  assert.deepEqual(log, ["rung", "tested"]);
  update();
  assert.deepEqual(log, ["rung", "tested", undefined]);
});

scenario("an AbortSignal stops a coroutine, and is let go when that ends", ({ runner, update }) => {
  const controller = new AbortController();
  const { signal } = controller;
  const long = runner.start(forever).stopOn(signal);
  runner.start(after, 0).stopOn(signal);
  update();
  assert.equal(getEventListeners(signal, "abort").length, 1);
  controller.abort();
  assert.deepEqual(
    [long.status, runner.start(forever).stopOn(signal).status],
    ["stopped", "stopped"],
  );
  assert.deepEqual(getEventListeners(signal, "abort"), []);
  assert.throws(() => long.stopOn(controller), /expected an AbortSignal/);
});

// Each of these brings a coroutine to a state, and there calls `act` with it.
const STATES = {
  "not begun": (runner, body, act) => act(runner.start(body)),
  staged: (runner, body, act) =>
    runner.start(function* () {
      let handle;
      do handle = runner.start(runner.snapshot().freeList.length > 0 ? after(1) : body());
      while (runner.snapshot().slots[handle.index].state !== "staged");
      act(handle);
    }),
  running: (runner, body, act) => runner.start(body, () => act(runner.current)),
  waiting(runner, body, act) {
    const handle = runner.start(body);
    runner.update(0);
    act(handle);
  },
  paused: (runner, body, act) =>
    STATES.waiting(runner, body, (handle) => {
      handle.pause();
      act(handle);
      handle.resume();
    }),
  kept: (runner, body, act) =>
    runner.start(function* () {
      const handle = yield fork(body);
      yield waitFor(handle);
      act(handle);
    }),
  ending(runner, body, act) {
    const handle = runner.start(body, undefined, () => act(handle));
    runner.update(0);
    handle.stop();
  },
  ended(runner, body, act) {
    const handle = runner.start(body);
    while (handle.isRunning) runner.update(0);
    act(handle);
  },
};

const OPERATIONS = {
  stop: (handle) => handle.stop(),
  "pause and resume": (handle) => handle.pause() && handle.resume(),
  join(handle, runner) {
    runner.start(logged, [], handle);
    return handle.isRunning;
  },
  result(handle) {
    handle.result.catch(() => {});
    return handle.isRunning;
  },
  dispose(handle, runner) {
    const { isRunning } = handle;
    runner.dispose();
    return isRunning;
  },
};

for (const [state, arrange] of Object.entries(STATES)) {
  for (const [operation, operate] of Object.entries(OPERATIONS)) {
    scenario(`${operation} on a coroutine that is ${state}`, ({ runner, update }) => {
      const counts = { begun: 0, cleaned: 0 };
      const answers = [];
      function* body(inBody, inCleanup) {
        counts.begun++;
        try {
          inBody?.();
          yield waitForFrames(2);
        } finally {
          counts.cleaned++;
          inCleanup?.();
        }
      }
      arrange(runner, body, (handle) => answers.push(operate(handle, runner)));
      update(6);
      // From inside a coroutine, disposing takes effect as the update returns.
      const neverRuns =
        (state === "not begun" && ["stop", "dispose"].includes(operation)) ||
        (state === "staged" && operation === "stop");
      const once = neverRuns ? 0 : 1;
      assert.deepEqual(answers, [!["kept", "ending", "ended"].includes(state)]);
      assert.deepEqual([counts, runner.count], [{ begun: once, cleaned: once }, 0]);
    });
  }
}

scenario(
  "what a wait's callback throws after stopping its own coroutine is reported",
  ({ runner, update, takeErrors }) => {
    const error = new Error("after the stop");
    const stopAndThrow = () => {
      runner.current.stop();
      throw error;
    };
    const undoing = (wake) => {
      wake();
      return stopAndThrow;
    };
    for (const wait of [park(stopAndThrow), park(undoing), tweenValue(0, 1, 1, stopAndThrow)]) {
      const handle = runner.start(wait);
      update(3);
      assert.deepEqual([handle.status, takeErrors()], ["stopped", [{ error, handle }]]);
    }
  },
);
