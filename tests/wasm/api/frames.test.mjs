import assert from "node:assert/strict";
import { all, call, fork, race, spawn, withFrame } from "framewise";
import { after, failAfter, forever, logged, scenario, thrownBy } from "./support.mjs";

const error = new Error("boom");

/** A frame type that logs every callback, and otherwise does what the default does. */
function tracing(log) {
  const noting = (name, answer) => (frame) => {
    log.push(name);
    return answer?.(frame);
  };
  return {
    name: "tracing",
    initialSuspend: noting("initial", () => "scheduled"),
    returnValue: noting("return"),
    unhandledError: noting("error"),
    finalSuspend: noting("final", () => "now"),
    get: noting("get", (frame) => frame.outcome()),
    destroy: noting("destroy"),
  };
}

scenario("a frame with its own storage hands 7 to an ordinary awaiter", async ({ run }) => {
  const boxed = {
    name: "boxed",
    createState: () => ({}),
    returnValue(frame, value) {
      frame.state.stored = value + 1;
    },
    get: (frame) => frame.state.stored,
  };
  const task = withFrame(call(after, 1, 6), boxed);
  const results = await run(function* () {
    return [yield task, yield all([task, task]), yield race([task])];
  });
  assert.deepEqual(results, [7, [7, 7], { index: 0, value: 7 }]);
});

scenario(
  "the callbacks run in order, and destroy once on every path",
  async ({ runner, run, log }) => {
    const type = tracing(log);
    await run(logged, [], withFrame(after(1), type));
    assert.deepEqual(log.splice(0), ["initial", "return", "final", "get", "destroy"]);
    assert.equal(await run(thrownBy, withFrame(failAfter(1, error), type)), error);
    assert.deepEqual(log.splice(0), ["initial", "error", "final", "get", "destroy"]);
    runner.start(withFrame(forever(), type)).stop();
    assert.deepEqual(log.splice(0), ["initial", "destroy"]);
    runner.start(withFrame(forever(), type));
    assert.equal(runner.snapshot().slots.find(({ name }) => name).frameType, "tracing");
    runner.dispose();
    assert.deepEqual(log, ["initial", "destroy"]);
  },
);

scenario("get runs once for each receiver", ({ runner, update, log }) => {
  let next = 0;
  const handle = runner.start(withFrame(after(1), { name: "tickets", get: () => ++next }));
  runner.start(logged, log, handle);
  runner.start(logged, log, handle);
  update(2);
  assert.deepEqual(log, [1, 2]);
});

scenario("what get throws reaches the receiver", async ({ run }) => {
  const task = withFrame(call(after, 0), {
    name: "picky",
    get() {
      throw error;
    },
  });
  for (const wait of [task, all([after(0), task])]) assert.equal(await run(thrownBy, wait), error);
});

scenario("an error that get swallows is reported", async ({ run, log, takeErrors }) => {
  await run(logged, log, withFrame(failAfter(0, error), { name: "careless", get: () => "fine" }));
  assert.deepEqual([log, takeErrors().map((report) => report.error)], [["fine"], [error]]);
});

scenario("a frame starts eagerly, or stays parked until it is woken", ({ runner, update, log }) => {
  let parked;
  runner.start(
    withFrame(logged(log, after(0)), {
      name: "parked",
      initialSuspend(frame) {
        parked = frame;
        return "parked";
      },
    }),
  );
  const quick = runner.start(withFrame(after(0), { name: "eager", initialSuspend: () => "eager" }));
  assert.equal(quick.status, "done");
  update(3);
  assert.deepEqual([log.length, parked.wake(), parked.wake()], [0, true, false]);
  update();
  assert.deepEqual([log.length, parked.wake()], [1, false]);
});

scenario(
  "receivers wait until a frame that holds its outcome releases it",
  ({ runner, update, log }) => {
    let held;
    const type = {
      name: "held",
      finalSuspend(frame) {
        held = frame;
        return "later";
      },
    };
    const awaiter = runner.start(logged, log, withFrame(after(0, "released"), type));
    update(3);
    assert.deepEqual(
      [log, held.awaiter === awaiter, held.release(), held.release()],
      [[], true, true, false],
    );
    update();
    assert.deepEqual(log, ["released"]);
  },
);

scenario("a fork that holds its outcome does not win a race", async ({ run, takeWarnings }) => {
  const winner = await run(function* () {
    const held = yield fork(withFrame(after(0), { name: "held", finalSuspend: () => "later" }));
    yield;
    return yield race([held, after(1, "rival")]);
  });
  assert.deepEqual(winner, { index: 1, value: "rival" });
  assert.match(takeWarnings()[0], /never released/);
});

scenario(
  "a frame that never releases, or is never woken, is named in a warning",
  ({ runner, update, takeWarnings }) => {
    const awaiter = runner.start(
      logged,
      [],
      withFrame(call(after, 0), { name: "held", finalSuspend: () => "later" }),
    );
    runner.start(withFrame(call(forever), { name: "parked", initialSuspend: () => "parked" }));
    update();
    awaiter.stop();
    runner.dispose();
    const [held, parked] = takeWarnings();
    assert.match(held, /"after" never released its awaiter/);
    assert.match(parked, /"forever" never ran/);
  },
);

scenario("a frame names the child that it awaits", async ({ run }) => {
  let own;
  const type = {
    name: "curious",
    initialSuspend(frame) {
      own = frame;
      return "scheduled";
    },
  };
  const seen = await run(
    withFrame(
      call(function* () {
        yield spawn(forever);
        yield;
        return [
          own.child,
          yield call(function* child() {
            return own.child.name;
          }),
        ];
      }),
      type,
    ),
  );
  assert.deepEqual(seen, [null, "child"]);
});

scenario(
  "a callback that throws or answers wrongly is reported, and the default stands in",
  async ({ run, takeErrors }) => {
    const type = {
      name: "faulty",
      initialSuspend: () => "lazy",
      finalSuspend() {
        throw error;
      },
    };
    assert.equal(await run(withFrame(after(1, 7), type)), 7);
    const [wrong, thrown] = takeErrors();
    assert.match(
      wrong.error.message,
      /initialSuspend in frame type "faulty": expected "scheduled" or.*"lazy"/,
    );
    assert.equal(thrown.error, error);
  },
);

scenario("any callback may stop its own coroutine", ({ runner, update }) => {
  for (const callback of ["initialSuspend", "returnValue", "finalSuspend", "get", "destroy"]) {
    const log = [];
    const type = tracing(log);
    const stopping = (frame) => {
      frame.handle.stop();
      return type[callback](frame);
    };
    runner.start(logged, [], withFrame(after(1), { ...type, [callback]: stopping }));
    update(3);
    assert.deepEqual(
      [log.filter((name) => name === "destroy").length, runner.count],
      [1, 0],
      callback,
    );
  }
});
