// Exact time and phases with a length, from JavaScript. The rules are the C library's, and its tests
// go through them one by one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner, tween, tweenValue, waitForPhase, waitForSeconds } from "framewise";
import { scenario } from "./support.mjs";
import { assertSameLog, playTroupe, SEEDS } from "./troupe.mjs";

const EXACT = { exactTime: true };
const near = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

const inFrames = (count) => (runner) => {
  for (let frame = 0; frame < count; frame++) runner.update(10 / count);
};

function unevenly(runner) {
  const steps = [0.016, 0.4, 0, 0.0003, 0.1, 1 / 30, 0.07, 1.3, 0.1 - 2e-7];
  let left = 10;
  for (let i = 0; left > 2; i++) {
    runner.update(steps[i % steps.length]);
    left -= steps[i % steps.length];
  }
  runner.update(left);
}

test("random programs give the same log at any frame rate", async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const expected = await playTroupe(seed, EXACT, inFrames(1));
    assertSameLog(await playTroupe(seed, EXACT, inFrames(1440)), expected, `seed ${seed}, at 144`);
    assertSameLog(await playTroupe(seed, EXACT, unevenly), expected, `seed ${seed}, unevenly`);
  }
});

test("the same comparison tells frame rates apart when time is not exact", async () => {
  const [slow, fast] = [
    await playTroupe(1, {}, inFrames(300)),
    await playTroupe(1, {}, inFrames(1440)),
  ];
  assert.throws(() => assertSameLog(slow, fast, ""), assert.AssertionError);
});

for (const rate of [0.1, 30, 144]) {
  scenario(
    `chains of waits and of tweens take their sums at ${rate} frames a second`,
    ({ runner, update, log }) => {
      const hero = { x: 0 };
      runner.start(function* typewriter() {
        for (let letter = 0; letter < 200; letter++) yield waitForSeconds(0.02);
        log.push(runner.time);
      });
      runner.start(function* walk() {
        for (let step = 1; step <= 20; step++) yield tween(hero, { x: step }, 0.11);
        log.push(runner.time);
      });
      update(Math.ceil(4 * rate), 1 / rate);
      near(log[0], 2.2);
      near(log[1], 4);
      assert.equal(hero.x, 20);
    },
    EXACT,
  );
}

scenario(
  "a tween shows its value for the update's end, or for the deadline at which it is stopped",
  ({ runner, update, log }) => {
    const [moving, stopped] = [{ x: 0 }, { x: 0 }];
    runner.start(function* () {
      yield waitForSeconds(0.5);
      yield tween(moving, { x: 100 }, 1);
    });
    const doomed = [
      runner.start(tween(stopped, { x: 100 }, 1)),
      runner.start(tweenValue(0, 8, 1, (value) => log.push(value))),
    ];
    runner.start(function* () {
      yield waitForSeconds(0.25);
      for (const handle of doomed) handle.stop();
    });
    update(1, 1);
    assert.deepEqual([moving.x, stopped.x, log], [50, 25, [2]]);
  },
  EXACT,
);

function* sumSteps(runner, sums) {
  for (;;) {
    yield waitForPhase("fixed");
    sums.seconds += runner.deltaTime;
  }
}

scenario("within a phase the delta time is its length, scaled", ({ runner, update }) => {
  const sums = { seconds: 0 };
  runner.timeScale = 2;
  runner.start(sumSteps, runner, sums);
  update(1, 1);
  runner.runPhase("fixed", 0.25);
  assert.deepEqual([sums.seconds, runner.time], [0.5, 2]);
  for (const dt of [-1, Number.NaN, Number.POSITIVE_INFINITY]) {
    assert.throws(() => runner.runPhase("fixed", dt), /runPhase/);
  }
});

test("play runs the fixed phase as often as real time asks", async (t) => {
  let pending;
  globalThis.requestAnimationFrame = (callback) => {
    pending = callback;
  };
  t.after(() => delete globalThis.requestAnimationFrame);
  for (const rate of [30, 144]) {
    const runner = await createRunner({ fixedSeconds: 0.02 });
    const sums = { seconds: 0 };
    runner.start(sumSteps, runner, sums);
    runner.play();
    for (let frame = 0; frame <= rate; frame++) pending((frame * 1000) / rate);
    near(sums.seconds, 1);
    runner.dispose();
  }
  await assert.rejects(createRunner({ fixedSeconds: -1 }), /fixedSeconds/);
});

scenario(
  "a ticker recovers from a date that was passed as dt",
  ({ runner, update, takeWarnings }) => {
    const ticker = runner.createTicker(1);
    let beats = 0;
    runner.start(function* () {
      for (;;) {
        yield ticker.wait();
        beats++;
      }
    });
    update(1, 1.8e12);
    update(1, 0);
    assert.match(takeWarnings().join(), /maxWakes/);
    beats = 0;
    update(12, 0.25);
    assert.equal(beats, 3);
  },
  { exactTime: true },
);
