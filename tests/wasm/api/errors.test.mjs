import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import {
  ClosedError,
  CoroutineError,
  call,
  createRunner,
  fork,
  named,
  StoppedError,
  spawn,
  TimeoutError,
  waitForSeconds,
} from "framewise";
import { after, failAfter, forever, scenario, settle, thrownBy } from "./support.mjs";

const error = new Error("boom");

function* failsHalfASecondIn() {
  yield waitForSeconds(0.5);
  throw error;
}

scenario(
  "a child's failure ends its awaiter, and is reported once",
  ({ runner, update, log, takeErrors }) => {
    const parent = runner.start(function* () {
      yield failsHalfASecondIn();
      log.push("went on");
    });
    update(40);
    const reports = takeErrors();
    assert.deepEqual([log, parent.status, reports.length], [[], "failed", 1]);
    assert.ok(reports[0].error === error && reports[0].handle === parent);
  },
);

scenario(
  "a failure with no awaiter is reported once, and all else goes on",
  ({ runner, update, takeErrors }) => {
    const parent = runner.start(function* () {
      yield spawn(failsHalfASecondIn);
      yield* forever();
    });
    update(40);
    assert.deepEqual(
      takeErrors().map(({ handle }) => handle.name),
      ["failsHalfASecondIn"],
    );
    assert.ok(parent.isRunning);
  },
);

scenario("whatever is thrown arrives as it is, and is not reported if caught", async ({ run }) => {
  for (const thrown of [error, undefined, null, 0, "text", Symbol.iterator]) {
    assert.equal(await run(thrownBy, failAfter(1, thrown)), thrown);
  }
});

scenario(
  "a fork's failure waits to be received, and is reported if it never is",
  async ({ run, takeErrors }) => {
    const received = await run(function* () {
      const child = yield fork(failAfter, 0, error);
      yield;
      return yield* thrownBy(child);
    });
    assert.deepEqual([received, takeErrors()], [error, []]);
    await run(function* () {
      yield fork(failAfter, 0, error);
      yield;
      assert.deepEqual(takeErrors(), []);
    });
    assert.deepEqual(
      takeErrors().map((report) => [report.error, report.handle.name]),
      [[error, "failAfter"]],
    );
  },
);

scenario(
  "a failure is reported if its receiver is stopped before it resumes",
  ({ runner, update, takeErrors }) => {
    const joiner = runner.start(thrownBy, runner.start(failAfter, 1, error));
    runner.start(function* () {
      yield;
      joiner.stop();
    });
    update(2);
    assert.deepEqual(
      takeErrors().map((report) => report.error),
      [error],
    );
  },
);

scenario(
  "handle.result is one promise, which also works after the end",
  async ({ runner, update, takeErrors }) => {
    const [done, failed, stopped] = [after(0, 7), failAfter(0, error), forever()].map((task) =>
      runner.start(task),
    );
    update();
    stopped.stop();
    await settle();
    assert.equal(takeErrors().length, 1);
    assert.equal(done.result, done.result);
    assert.equal(await done.result, 7);
    await assert.rejects(failed.result, (thrown) => thrown === error);
    await assert.rejects(stopped.result, { name: "StoppedError", message: /was stopped/ });
  },
);

scenario(
  "a failure counts as received once handle.result has been read",
  async ({ runner, update }) => {
    const { result } = runner.start(failAfter, 1, error);
    update(2);
    await assert.rejects(result, (thrown) => thrown === error);
  },
);

scenario(
  "a stop is no unhandled rejection, even once handle.result is read",
  async ({ runner }) => {
    const handle = runner.start(forever);
    const { result } = handle;
    handle.stop();
    // The test runner fails a test during which a rejection goes unhandled.
    await settle();
    await assert.rejects(result, StoppedError);
  },
);

scenario(
  "an uncaught StoppedError fails a coroutine, and a caught one does not",
  async ({ runner, update, takeErrors }) => {
    let child;
    const awaiter = runner.start(function* () {
      child = yield fork(forever);
      yield child;
    });
    update();
    const joiner = runner.start(thrownBy, child);
    update();
    child.stop();
    update();
    assert.deepEqual([awaiter.status, joiner.status], ["failed", "done"]);
    assert.ok((await joiner.result) instanceof StoppedError);
    assert.deepEqual(
      takeErrors().map((report) => [report.error.name, report.handle]),
      [["StoppedError", awaiter]],
    );
  },
);

scenario(
  "exceptions from hooks go to onError",
  async ({ run, takeErrors }) => {
    assert.equal(await run(after, 1, 7), 7);
    assert.deepEqual(
      takeErrors().map((report) => [report.error, report.handle.name]),
      [
        ["started", "after"],
        ["finished", "after"],
      ],
    );
  },
  {
    onStarted() {
      throw "started";
    },
    onFinished() {
      throw "finished";
    },
  },
);

test("what onError starts is not caught up in the stop that led to the error", async () => {
  let toast;
  const runner = await createRunner({
    onError() {
      toast = runner.start(forever);
    },
  });
  const level = runner.createScope();
  level.start(function* () {
    try {
      yield;
    } finally {
      JSON.parse("");
    }
  });
  runner.update(0);
  level.dispose();
  assert.deepEqual([toast.status, runner.snapshot().slots[toast.index].parent], ["running", null]);
});

test("the default report goes to console.error, and names the chain", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const runner = await createRunner();
  runner.start(function* level() {
    yield call(function* spawnBoss() {
      yield named(failAfter(0, error), "load");
    });
  });
  runner.update(0);
  assert.deepEqual(
    printed.mock.calls.map((each) => each.arguments),
    [["framewise: unhandled error in load <- spawnBoss <- level:", error]],
  );
});

test("an onError that throws loses nothing and harms nothing", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const runner = await createRunner({
    onError() {
      throw "worse";
    },
  });
  runner.start(failAfter, 0, error);
  const bystander = runner.start(after, 0);
  runner.update(0);
  assert.deepEqual(
    [printed.mock.calls.map((each) => each.arguments[1]), bystander.status],
    [[error, "worse"], "done"],
  );
});

scenario(
  "a runner cannot be advanced from inside itself",
  async ({ runner, run, update, takeErrors }) => {
    for (const advance of [
      () => runner.update(0),
      () => runner.flush(),
      () => runner.runPhase("late"),
    ]) {
      await assert.rejects(
        run(function* () {
          advance();
        }),
        /cannot be advanced from inside/,
      );
      const handle = runner.start(function* () {
        try {
          yield;
        } finally {
          advance();
        }
      });
      update();
      handle.stop();
      assert.match(takeErrors()[0].error.message, /cannot be advanced from inside/);
    }
  },
);

scenario(
  "a generator that overflows the JavaScript stack fails like any other",
  async ({ run }) => {
    const recurse = () => recurse() + 1;
    await assert.rejects(
      run(function* () {
        recurse();
      }),
      RangeError,
    );
    assert.equal(await run(after, 1, "sound"), "sound");
  },
);

scenario(
  "messages from C spell the options as JavaScript does",
  ({ runner, update, takeErrors, takeWarnings }) => {
    runner.start(function* () {
      for (let i = 0; i < 5; i++) yield after(0);
    });
    update();
    assert.match(takeWarnings()[0], /more than maxWakes times/);
    runner.start(forever);
    runner.start(forever);
    assert.match(takeErrors()[0].error.message, /maxCoroutines is 2/);
  },
  { maxCoroutines: 2, maxWakes: 2 },
);

test("an onError that causes an error each time does not wreck the runner", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const runner = await createRunner({
    onStarted() {
      throw error;
    },
    onError: () => runner.start(after, 0),
  });
  const handle = runner.start(after, 0);
  runner.update(0);
  assert.deepEqual(
    [handle.status, printed.mock.calls.map((each) => each.arguments[1])],
    ["done", [error]],
  );
});

scenario("errors and handles print under their own names", ({ runner }) => {
  const classes = { ClosedError, CoroutineError, StoppedError, TimeoutError };
  for (const [name, Class] of Object.entries(classes)) {
    assert.deepEqual(
      [Class.name, inspect(new Class("text")).split("\n")[0]],
      [name, `${name}: text`],
    );
  }
  assert.equal(inspect(runner.start(forever)), "Handle(forever, slot 0, generation 1, running)");
});
