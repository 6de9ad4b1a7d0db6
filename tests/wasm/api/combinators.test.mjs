import assert from "node:assert/strict";
import {
  all,
  call,
  fork,
  named,
  race,
  StoppedError,
  spawn,
  TimeoutError,
  timeout,
  waitForFrames,
  waitForSeconds,
} from "framewise";
import {
  after,
  deferred,
  failAfter,
  forever,
  guarded,
  logged,
  scenario,
  settle,
  thrownBy,
  waitingFor,
} from "./support.mjs";

const error = new Error("boom");

scenario(
  "all takes anything that can be yielded, and gives the results in order",
  async ({ runner, update, log }) => {
    const items = [
      after(2, "generator"),
      call(after, 0, "call"),
      runner.start(after, 1, "handle"),
      Promise.resolve("promise"),
      () => true,
      waitForFrames(1),
      null,
      undefined,
      race([after(0, "nested")]),
    ];
    const handle = runner.start(logged, log, all(items));
    update();
    assert.equal(waitingFor(runner, handle), "all: 2 of 9 done");
    await settle();
    update(2);
    assert.deepEqual(log, [
      [
        "generator",
        "call",
        "handle",
        "promise",
        undefined,
        undefined,
        undefined,
        undefined,
        { index: 0, value: "nested" },
      ],
    ]);
  },
);

scenario("with no branches, all is over at once and race is refused", async ({ runner, run }) => {
  assert.deepEqual([await run(all([])), runner.frame], [[], 1]);
  assert.throws(() => race([]), /the list is empty/);
  assert.throws(() => all(forever(), forever()), /expected an array/);
});

scenario("a wrong item is thrown at the yield, and nothing starts", async ({ runner, run }) => {
  for (const wait of [all([forever(), 5]), race([forever(), 5]), timeout(1, 5)]) {
    assert.match((await run(thrownBy, wait)).message, /coroutine "thrownBy" yielded 5/);
  }
  assert.equal(runner.count, 0);
});

scenario("the first failure in all stops the rest, and is thrown", async ({ run, log }) => {
  const wait = all([guarded(log, "slow"), failAfter(2, "second"), failAfter(1, error), after(0)]);
  assert.deepEqual([await run(thrownBy, wait), log], [error, ["slow"]]);
});

scenario("a branch that is stopped from outside is a StoppedError", async ({ runner, run }) => {
  function* quitter() {
    yield;
    runner.current.stop();
  }
  for (const wait of [
    all([forever(), call(quitter)]),
    race([forever(), call(quitter)]),
    timeout(1, call(quitter)),
  ]) {
    const thrown = await run(thrownBy, wait);
    assert.ok(thrown instanceof StoppedError);
    assert.match(thrown.message, /quitter/);
  }
});

scenario(
  "of two that end in one update the first wins, and the loser never runs again",
  async ({ run, log }) => {
    const second = guarded(log, "cleaned up", logged(log, null));
    assert.deepEqual(await run(race([after(1, "first"), second])), { index: 0, value: "first" });
    assert.deepEqual(log, ["cleaned up"]);
  },
);

scenario("a branch that never waits wins before the others begin", async ({ runner, run, log }) => {
  const { promise, reject } = deferred();
  assert.deepEqual(await run(race([after(0, 7), logged(log, null), promise])), {
    index: 0,
    value: 7,
  });
  reject(new Error("nobody is listening"));
  await settle();
  assert.deepEqual([log, runner.frame], [[], 1]);
});

scenario("a failing winner is thrown", async ({ run }) => {
  assert.equal(await run(thrownBy, race([forever(), failAfter(1, error)])), error);
});

scenario("no loser is left on a wait list", async ({ runner, run }) => {
  const event = runner.createEvent();
  const channel = runner.createChannel();
  await run(race([event.wait(), channel.receive(), waitForSeconds(9), waitForFrames(2)]));
  assert.deepEqual([event.fire(), channel.trySend(1), runner.count], [0, false, 0]);
});

scenario("handles that are passed in are not stopped", async ({ runner, run }) => {
  const handle = runner.start(forever);
  await run(race([handle, waitForFrames(2)]));
  await run(race([handle, runner.start(after, 2)]));
  await run(thrownBy, all([handle, failAfter(1, error)]));
  assert.ok((await run(thrownBy, timeout(0.1, handle))) instanceof TimeoutError);
  assert.deepEqual([handle.isRunning, runner.count], [true, 1]);
});

for (const delay of [0, 2, 9]) {
  scenario(
    `racing three and removing the winner gives them in order, after ${delay} frames`,
    async ({ runner, run }) => {
      const order = await run(function* () {
        const left = [
          yield fork(after, 3, "c"),
          runner.start(after, 0, "a"),
          yield fork(after, 2, "b"),
        ];
        const results = [];
        yield waitForFrames(delay);
        while (left.length > 0) {
          const { index, value } = yield race(left);
          left.splice(index, 1);
          results.push(value);
        }
        return results;
      });
      assert.deepEqual(order, ["a", "b", "c"]);
    },
  );
}

scenario(
  "timeout gives the value in time, or stops the item and throws",
  async ({ runner, run, log }) => {
    assert.equal(await run(timeout(1, after(58, "in time"))), "in time");
    const began = runner.frame;
    const thrown = await run(thrownBy, timeout(1, call(guarded, log, "stopped")));
    assert.deepEqual(
      [thrown.name, thrown.message],
      ["TimeoutError", '"guarded" timed out after 1 s'],
    );
    assert.deepEqual([log, runner.frame - began], [["stopped"], 60]);
  },
);

scenario("a stop reaches every nested branch", ({ runner, update, log }) => {
  const handle = runner.start(
    timeout(9, race([all([guarded(log, "a"), guarded(log, "b")]), guarded(log, "c")])),
  );
  update();
  handle.stop();
  assert.deepEqual([log, runner.count], [["c", "b", "a"], 0]);
});

scenario(
  "a branch that cannot be started is thrown, and the others are stopped",
  async ({ runner, run }) => {
    for (const combine of [all, race]) {
      assert.equal((await run(thrownBy, combine([forever(), forever(), forever()]))).code, -1002);
      assert.equal(runner.count, 0);
    }
  },
  { maxCoroutines: 2 },
);

const HANDLE_THROUGH = {
  all: [(item) => all([after(1), item]), (got) => got[1]],
  race: [(item) => race([forever(), item]), (got) => got.value],
  timeout: [(item) => timeout(1, item), (got) => got],
  "nested combinators": [(item) => timeout(1, all([race([item])])), (got) => got[0].value],
};

for (const [name, [wrap, handleIn]] of Object.entries(HANDLE_THROUGH)) {
  scenario(`a spawn or a fork inside ${name} belongs to the caller`, async ({ run }) => {
    const [result, spawned, statusMeanwhile] = await run(function* () {
      const spawned = handleIn(yield wrap(spawn(forever)));
      const forked = handleIn(yield wrap(fork(after, 3, "forked")));
      return [yield forked, spawned, spawned.status];
    });
    assert.deepEqual([result, statusMeanwhile, spawned.status], ["forked", "running", "stopped"]);
  });
}

scenario("a handle that ends first wins a race within one update", ({ runner, update, log }) => {
  const channel = runner.createChannel({ capacity: 1 });
  const [second, first] = [runner.start(forever), runner.start(after, 1, "first")];
  runner.start(function* () {
    yield;
    channel.trySend("item");
    second.stop();
  });
  function* loser() {
    yield;
    log.push("the loser ran");
  }
  runner.start(logged, log, race([loser(), channel.receive(), second, first]));
  update(2);
  assert.deepEqual([log, channel.count, runner.count], [[{ index: 3, value: "first" }], 1, 0]);
});

scenario("a failed handle that wins a race is not also reported", ({ runner, update, log }) => {
  const handle = runner.start(failAfter, 1, new RangeError("first"));
  runner.start(logged, log, race([after(1), handle]));
  update(2);
  assert.deepEqual(log, ["RangeError"]);
});

scenario("a handle that returns as its time runs out is in time", ({ runner, update, log }) => {
  const handle = runner.start(function* () {
    yield waitForSeconds(1);
    return "just";
  });
  runner.start(logged, log, timeout(1, handle));
  update(2, 1);
  assert.deepEqual(log, ["just"]);
});

scenario(
  "a race's first delay is part of the race, and no coroutine",
  ({ runner, update, log }) => {
    const racer = runner.start(function* guard() {
      const items = [waitForSeconds(5), call(forever), waitForSeconds(9)];
      log.push(yield race([named(waitForSeconds(7), "curfew"), ...items]));
    });
    update(1, 1);
    assert.deepEqual(log.splice(0), ["guard", "curfew", "forever", "waitForSeconds"]);
    assert.equal(runner.count, 4);
    assert.equal(waitingFor(runner, racer), "race of 4, with a delay: 1 s of 5 s");
    assert.match(runner.dump(), /guard #0\.1: race of 4, with a delay: 1 s of 5 s/);
    update(1, 4);
    assert.deepEqual([log, runner.count], [[{ index: 1, value: undefined }], 0]);
  },
  (log) => ({ onStarted: (handle) => log.push(handle.name) }),
);

scenario("a race's delay stands still while the racer is paused", ({ runner, update, log }) => {
  const racer = runner.start(logged, log, race([guarded(log, "lost"), waitForSeconds(2)]));
  update(1, 1);
  racer.pause();
  update(5, 1);
  racer.resume();
  update(1, 0.5);
  assert.deepEqual(log, []);
  update(1, 0.5);
  assert.deepEqual(log, ["lost", { index: 1, value: undefined }]);
});

scenario("a race may have only delays, of which one of no time wins", async ({ run }) => {
  const winnerOf = async (...seconds) => (await run(race(seconds.map(waitForSeconds)))).index;
  assert.equal(await winnerOf(0.1), 0);
  assert.equal(await winnerOf(0.1, 0.1), 0);
  assert.equal(await winnerOf(Infinity, 0.1), 1);
  assert.equal(await winnerOf(0.1, 0), 1);
});

scenario("a branch that has returned keeps its slot, and its result", ({ runner, update, log }) => {
  runner.start(logged, log, all([call(after, 0, "early"), call(after, 2, "late")]));
  update();
  assert.match(runner.dump(), /after #1\.1: returned/);
  // This takes whatever the first branch has let go of.
  runner.start(after, 0, "other");
  update(2);
  assert.deepEqual(log, [["early", "late"]]);
});
