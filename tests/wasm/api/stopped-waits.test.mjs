// What a waiter gets when the coroutine that it waits for is stopped, or a signal is closed.
import assert from "node:assert/strict";
import {
  all,
  call,
  fork,
  race,
  StoppedError,
  spawn,
  timeout,
  waitFor,
  waitForSeconds,
} from "framewise";
import { after, atAnyRate, forever, logged, scenario, thrownBy } from "./support.mjs";

/** Each way to wait for one item, and what it gives if that gives `undefined`. */
const WAITS = {
  alone: [(item) => item, undefined],
  "in a call": [(item) => call(item), undefined],
  "in all": [(item) => all([item, after(3, "other")]), [undefined, "other"]],
  "twice in all": [(item) => all([item, call(() => item)]), [undefined, undefined]],
  "in a race of its own": [(item) => race([item]), { index: 0, value: undefined }],
  "in a race": [(item) => race([forever(), item]), { index: 1, value: undefined }],
  "in a timeout": [(item) => timeout(9, item), undefined],
  "in nested combinators": [
    (item) => timeout(9, all([race([forever(), item])])),
    [{ index: 1, value: undefined }],
  ],
};

const STARTS = {
  start: (runner) => call(after, 0, runner.start(forever)),
  spawn: () => spawn(forever),
  fork: () => fork(forever),
};

atAnyRate("a wave outlasts enemies that dispose of their scopes", ({ runner, pass, log }) => {
  function* enemy(scope, seconds) {
    yield waitForSeconds(seconds);
    scope.dispose();
  }
  const enter = (seconds) => {
    const scope = runner.createScope();
    return scope.start(enemy, scope, seconds);
  };
  const waves = runner.start(function* () {
    for (let wave = 0; wave < 2; wave++) log.push(yield all([2, 1, 3].map(enter)), runner.time);
  });
  pass(7);
  const nothing = [undefined, undefined, undefined];
  assert.deepEqual([log, waves.status], [[nothing, 3, nothing, 6], "done"]);
});

for (const [how, [waitOn, nothing]] of Object.entries(WAITS)) {
  for (const [kind, begin] of Object.entries(STARTS)) {
    for (const when of ["before", "during"]) {
      const [verb, expected] =
        kind === "fork" ? ["throws", "StoppedError"] : ["gives undefined", nothing];
      scenario(
        `a ${kind}'s handle, stopped ${when} a wait ${how}, ${verb}`,
        ({ runner, update, log }) => {
          let target;
          const waiter = runner.start(function* () {
            target = yield begin(runner);
            if (when === "before") target.stop();
            yield* logged(log, waitOn(target));
          });
          update(2);
          target.stop();
          update(4);
          assert.deepEqual([log, target.status, waiter.status], [[expected], "stopped", "done"]);
        },
      );
    }
  }

  if (how === "twice in all") continue;

  scenario(`a child awaited ${how} and stopped is a failure`, ({ runner, update, takeErrors }) => {
    let child;
    function* walk() {
      child = runner.current;
      yield* forever();
    }
    function* patrol() {
      yield waitOn(call(walk));
    }
    const guard = runner.start(function* () {
      yield patrol();
    });
    update(2);
    child.stop();
    assert.equal(guard.status, "running");
    update();
    const [report, ...others] = takeErrors();
    assert.ok(report.error instanceof StoppedError);
    assert.match(report.error.message, /"walk"/);
    assert.deepEqual([report.handle, guard.status, others], [guard, "failed", []]);
  });

  scenario(`a signal that closes under a wait ${how} throws`, ({ runner, update, log }) => {
    const signals = [runner.createEvent(), runner.createChannel(), runner.createSemaphore(0)];
    const waits = [signals[0].wait(), signals[1].receive(), signals[2].hold()];
    for (const wait of waits) runner.start(logged, log, waitOn(wait));
    update();
    for (const signal of signals) signal.close();
    update();
    assert.deepEqual(log, ["ClosedError", "ClosedError", "ClosedError"]);
  });

  for (const what of ["owner", "scope", "parent scope", "root scope", "runner"]) {
    scenario(`stopping the ${what} of a wait ${how} reports nothing`, ({ runner, update, log }) => {
      const outer = runner.createScope();
      const scope = outer.createScope();
      const owner = scope.start(function* () {
        yield spawn(logged, log, waitOn(forever()));
        yield spawn(logged, log, waitOn(yield fork(forever)));
        yield waitOn(yield fork(forever));
      });
      update(2);
      if (what === "owner") owner.stop();
      else if (what === "scope") scope.stop();
      else if (what === "parent scope") outer.dispose();
      else if (what === "root scope") runner.rootScope.stop();
      else runner.dispose();
      if (what !== "runner") update(2);
      assert.deepEqual([log, owner.status, runner.count], [[], "stopped", 0]);
    });
  }

  scenario(
    `an awaiter that is stopped before it hears of a stop ${how} reports nothing`,
    ({ runner, update }) => {
      let forked;
      const owner = runner.start(function* () {
        forked = yield fork(forever);
        yield waitOn(forked);
      });
      update(2);
      forked.stop();
      owner.stop();
      update();
      assert.equal(owner.status, "stopped");
    },
  );
}

scenario("a race of handles is won by the one that is stopped", ({ runner, update, log }) => {
  const handles = [runner.start(forever), runner.start(forever)];
  runner.start(logged, log, race(handles));
  update();
  handles[1].stop();
  update();
  assert.deepEqual([log, handles[0].status], [[{ index: 1, value: undefined }], "running"]);
});

scenario(
  "a stopped fork that is joined is reported if uncaught",
  ({ runner, update, takeErrors }) => {
    const owner = runner.start(function* () {
      const forked = yield fork(forever);
      yield;
      forked.stop();
      yield forked;
    });
    update(2);
    const reports = takeErrors().map(({ error, handle }) => [error.name, handle]);
    assert.deepEqual([reports, owner.status], [[["StoppedError", owner]], "failed"]);
  },
);

scenario("a stopped fork is no fault unless it is joined", async ({ run }) => {
  await run(function* () {
    (yield fork(forever)).stop();
    const forked = yield fork(forever);
    yield;
    forked.stop();
    yield waitFor(forked);
  });
});

scenario("the result of a stopped start rejects, also when yielded", async ({ runner }) => {
  const stopped = runner.start(forever);
  stopped.stop();
  const waiter = runner.start(thrownBy, stopped.result);
  await assert.rejects(stopped.result, StoppedError);
  while (waiter.isRunning) await Promise.resolve(runner.update(0));
  assert.ok((await waiter.result) instanceof StoppedError);
});

const WAITS_ON_ENDED = {
  alone: (handle) => handle,
  "by waitFor": waitFor,
  "in all": (handle) => all([handle]),
  "in a race": (handle) => race([handle, forever()]),
  "in a timeout": (handle) => timeout(9, handle),
};

for (const [how, waitOn] of Object.entries(WAITS_ON_ENDED)) {
  for (const status of ["stopped", "done"]) {
    scenario(
      `a loop that waits ${how} for a ${status} handle is held to the wake limit`,
      ({ runner, update, takeWarnings }) => {
        const ended = runner.start(after, 0);
        if (status === "stopped") ended.stop();
        update();
        let turns = 0;
        runner.start(function* spin() {
          // The bound turns a missing limit into a failure in place of a hang.
          for (; turns < 1000; turns++) yield waitOn(ended);
        });
        for (let frame = 0; frame < 3; frame++) {
          const before = turns;
          update();
          assert.ok(turns > before && turns <= before + 11, `${turns - before} turns`);
        }
        assert.match(takeWarnings()[0], /maxWakes/);
      },
      { maxWakes: 10 },
    );
  }
}
