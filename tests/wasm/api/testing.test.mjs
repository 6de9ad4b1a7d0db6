// `framewise/testing`. tests/packaging/frameworks.full.mjs tries it under Vitest and Jest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner, eager, spawn, waitForPhase, waitForSeconds } from "framewise";
import { advance, runUntilDone } from "framewise/testing";
import { after, assertNear, each, failAfter, forever, scenario } from "./support.mjs";

scenario("advance runs whole frames, and a short one for what is left", async ({ runner }) => {
  await advance(runner, 0.1 + 0.2);
  assert.equal(runner.frame, 18);
  await advance(runner, 0);
  await advance(runner, 1.25, { dt: 0.5 });
  assert.deepEqual(
    [runner.frame, runner.deltaTime, runner.time.toFixed(9)],
    [21, 0.25, "1.550000000"],
  );
});

scenario(
  "frames have the phases that play gives them",
  async ({ runner, log }) => {
    for (const phase of ["fixed", "late"]) {
      runner.start(function* () {
        for (;;) log.push((yield waitForPhase(phase)) ?? phase);
      });
    }
    await advance(runner, 1, { dt: 0.5 });
    assert.deepEqual(log, ["fixed", "fixed", "late", "fixed", "fixed", "late"]);
  },
  { fixedSeconds: 0.25 },
);

for (const dt of [1 / 24, 1 / 144, 5]) {
  scenario(
    `advance takes every fixed step, in frames of ${dt.toFixed(3)} s`,
    async ({ runner }) => {
      const steps = [];
      runner.start(each, waitForPhase("fixed"), () => steps.push(runner.deltaTime));
      await advance(runner, 0.3, { dt });
      await advance(runner, 0.7, { dt });
      assertNear(steps, Array(50).fill(0.02));
    },
  );
}

scenario("runUntilDone ends in the frame of the last fixed step", async ({ runner }) => {
  const handle = runner.start(function* () {
    for (let steps = 0; steps < 10; steps++) yield waitForPhase("fixed");
    return runner.time;
  });
  assertNear([await runUntilDone(runner, handle), runner.frame], [0.2, 12]);
});

scenario(
  "a host that takes the fixed steps itself gets none from advance",
  async ({ runner }) => {
    const handle = runner.start(waitForPhase("fixed"));
    await assert.rejects(
      runUntilDone(runner, handle, { maxSeconds: 0.1 }),
      /fixed phase, which has never been run/,
    );
  },
  { fixedSeconds: "host" },
);

scenario("a chain of promises of any length settles between two frames", async ({ runner, t }) => {
  t.mock.timers.enable();
  const handle = runner.start(function* () {
    let chain = Promise.resolve(0);
    for (let link = 0; link < 1000; link++) chain = chain.then((count) => count + 1);
    return yield chain;
  });
  assert.deepEqual([await runUntilDone(runner, handle), runner.frame], [1000, 2]);
});

test("a failure that nobody received rejects, once, and is not printed too", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const runner = await createRunner();
  const [first, second, early] = ["first", "second", "early"].map((text) => new Error(text));
  runner.start(failAfter, 2, first);
  runner.start(failAfter, 2, second);
  await assert.rejects(advance(runner, 1), (error) => error === first);
  assert.deepEqual(
    [runner.frame, printed.mock.calls.map((call) => call.arguments[1])],
    [3, [second]],
  );
  await advance(runner, 0.1);

  runner.start(eager(failAfter(0, early)));
  await assert.rejects(advance(runner, 0), (error) => error === early);

  const parent = runner.start(function* () {
    yield spawn(failAfter, 1, undefined);
    yield forever();
  });
  await assert.rejects(runUntilDone(runner, parent), (error) => error === undefined);
});

scenario("onError hears of all but the failure of the awaited", async ({ runner, takeErrors }) => {
  await assert.rejects(runUntilDone(runner, runner.start(failAfter, 1, new Error("mine"))), /mine/);
  assert.deepEqual(takeErrors(), []);
  runner.start(failAfter, 1, new Error("other"));
  await assert.rejects(advance(runner, 1), /other/);
  assert.equal(takeErrors().length, 1);
});

scenario("runUntilDone takes a handle that has ended, or is stopped", async ({ runner }) => {
  assert.deepEqual(
    [await runUntilDone(runner, runner.start(eager(after(0, 5)))), runner.frame],
    [5, 0],
  );
  const handle = runner.start(forever);
  runner.start(function* () {
    runner.dispose();
  });
  await assert.rejects(runUntilDone(runner, handle), { name: "StoppedError" });
});

scenario(
  "runUntilDone gives up with every wait, and hides no later failure",
  async ({ runner, takeErrors }) => {
    runner.start(waitForPhase(7));
    runner.start(forever).pause();
    const handle = runner.start(function* slow() {
      yield waitForSeconds(3);
      throw new Error("late");
    });
    await assert.rejects(runUntilDone(runner, handle, { dt: 0.5, maxSeconds: 2 }), {
      message:
        '"slow" has not ended after 2 s. Still waiting:\n  slow: 2 s of 3 s\n' +
        "  waitForPhase: phase 7, which has never been run\n  forever (paused): its first turn",
    });
    await assert.rejects(advance(runner, 2, { dt: 1 }), /late/);
    assert.equal(takeErrors().length, 1);
  },
);

scenario("a playing runner gets no real frames meanwhile, and plays on", async ({ runner }) => {
  runner.play();
  const handle = runner.start(function* () {
    return runner.isPlaying;
  });
  assert.deepEqual([await runUntilDone(runner, handle), runner.isPlaying], [false, true]);
});

scenario("mistakes are refused by name", async ({ runner }) => {
  await assert.rejects(
    advance(Promise.resolve(runner), 1),
    /await createRunner\(\), but got a promise/,
  );
  await assert.rejects(advance(runner, Infinity), /advance's seconds/);
  await assert.rejects(advance(runner, 1, { dt: 0 }), /advance's dt/);
  await assert.rejects(advance(runner, 1, 0.5), /advance: expected options/);
  await assert.rejects(
    runUntilDone(runner, forever()),
    /a handle, from runner.start, but got a generator/,
  );
  const first = advance(runner, 0.1);
  await assert.rejects(advance(runner, 0.1), /Is an await missing/);
  await first;
});
