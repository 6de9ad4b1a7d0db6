// What a history holds of deadlines, fixed steps, timed pauses and the warnings about time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { race, tween, waitForPhase, waitForSeconds } from "framewise";
import internals from "./support/internals.mjs";
import { slotsOf, watchRunner } from "./support/watch.mjs";

const {
  idFromBigInt,
  openRecording,
  pausingScopeOf,
  runsIn,
  saveRecording,
  subjectOf,
  warningsOf,
} = internals;

function* walker() {
  for (;;) yield waitForPhase("fixed");
}

function* repeater(seconds) {
  for (;;) yield waitForSeconds(seconds);
}

test("a frame lists its starts, then its deadlines, then those that waited for it", async (t) => {
  const { runner, update } = await watchRunner(t, { fixedSeconds: 0.01 });
  runner.start(function* drawer() {
    for (;;) yield;
  });
  runner.start(repeater, 0.025);
  runner.start(walker);
  runner.start(function* fader() {
    yield tween({ alpha: 1 }, { alpha: 0 }, 1);
  });
  update();
  runner.start(function* newcomer() {});
  // The steps are at 0.02 s and 0.03 s. A tween moves without a resume.
  assert.deepEqual(
    update().resumes.map(({ name }) => name),
    ["newcomer", "walker", "repeater", "walker", "drawer"],
  );
});

test("the late phase is last in its own frame, live and once saved", async (t) => {
  const { runner, link, deliver } = await watchRunner(t, { fixedSeconds: 1 / 60 });
  runner.start(function* camera() {
    for (let i = 0; i < 3; i++) yield waitForPhase("late");
    yield waitForSeconds(100);
  });
  runner.start(function* drawer() {
    for (;;) yield;
  });
  runner.start(walker);
  for (let frame = 0; frame < 4; frame++) {
    runner.update(1 / 60);
    runner.runPhase("late");
  }
  deliver();
  for (const history of [link.history, await openRecording(saveRecording(link.history))]) {
    const { resumes, update, summary } = history.at(3);
    assert.deepEqual(
      [resumes.map(({ name }) => name), update.resumes, summary.after],
      [["walker", "drawer", "camera"], 3, false],
    );
    assert.equal(history.at(3).sample(0).wait, "0 s of 100 s");
    const runs = [1, 2, 3, 4].map((frame) => runsIn(history.at(frame).flags(0)));
    assert.deepEqual(runs, [2, 1, 1, 0]);
  }
});

test("a fixed phase that the host runs before an update is first in that update's frame", async (t) => {
  const { runner, update } = await watchRunner(t, { fixedSeconds: "host" });
  runner.start(function* drawer() {
    for (;;) yield;
  });
  runner.start(walker);
  update();
  runner.runPhase("fixed", 0.02);
  assert.deepEqual(
    update().resumes.map(({ name }) => name),
    ["walker", "drawer"],
  );
});

test("late phases cost the history no frames, and leave no sample of a crowd outdated", async (t) => {
  const { runner, link, deliver } = await watchRunner(t);
  function play(frames) {
    for (let i = 0; i < frames; i++) {
      runner.update(1 / 60);
      runner.runPhase("late");
    }
    return deliver();
  }
  function* both() {
    for (; ; yield) yield waitForPhase("late");
  }
  runner.start(both);
  play(700);
  assert.equal(link.history.firstFrame, 100);
  for (let i = 0; i < 400; i++) runner.start(both);
  for (let frame = 0; frame < 6; frame++) {
    const world = play(1);
    const samples = Array.from({ length: 401 }, (_, index) => world.sample(index));
    const trusted = samples.filter((sample) => sample && world.isCurrent(sample));
    assert.deepEqual([...new Set(trusted.map(({ wait }) => wait))], ["next frame"]);
  }
});

test("thousands of fixed steps and timers in one frame are counted, and are no warning", async (t) => {
  const { runner, deliver } = await watchRunner(t, { fixedSeconds: 0.001 });
  runner.start(walker);
  runner.start(repeater, 0.0005);
  runner.update(0);
  runner.update(5);
  const world = deliver();
  assert.deepEqual([runsIn(world.flags(0)), runsIn(world.flags(1))], [5000, 10_000]);
  assert.deepEqual(warningsOf(world, 0), []);
});

test("a race's delay shows as part of the race, and takes no slot", async (t) => {
  const { runner, update } = await watchRunner(t);
  runner.start(function* guard() {
    yield race([walker(), waitForSeconds(5)]);
  });
  const world = update();
  assert.equal(slotsOf(world).filter(({ state }) => state !== "free").length, 2);
  assert.match(world.sample(0).wait, /^race of 2, with a delay: [\d.]+ s of 5 s$/);
});

test("pauseFor shows as a paused scope until its time is over", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  const arena = runner.createScope({ name: "arena" });
  const id = idFromBigInt(arena.createScope().start(repeater, 10).id);
  update();
  arena.pauseFor(0.11);
  function holderAfter(frames) {
    const world = update(frames);
    const scope = pausingScopeOf(subjectOf(link.history, world, id), world);
    return [slotsOf(world)[0].state, scope && world.scope(scope).name];
  }
  assert.deepEqual(holderAfter(6), ["paused", "arena"]);
  assert.deepEqual(holderAfter(1), ["waiting", undefined]);
});

test("a warning names a coroutine only if one caused it, live and once saved", async (t) => {
  const { runner, link, deliver } = await watchRunner(t, { onWarning() {} });
  runner.start(function* drummer() {
    yield runner.createTicker(0).wait();
  });
  runner.update(-0.003);
  runner.createScope().timeScale = -1;
  runner.update(1 / 60);
  deliver();
  for (const history of [link.history, await openRecording(saveRecording(link.history))]) {
    assert.deepEqual(
      warningsOf(history.at(2), 0).map(({ kind, id, coroutine }) => [kind, id, coroutine]),
      [
        ["negative-dt", undefined, undefined],
        ["negative-scale", undefined, undefined],
        ["no-period", "0x100000000", "drummer"],
      ],
    );
  }
});
