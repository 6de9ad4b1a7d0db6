// Timers, tickers, fixed steps, signals and combinators give the same events at any frame rate.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tween, waitForSeconds } from "framewise";
import { assertNear, atAnyRate, each } from "./support.mjs";
import { assertSameLog, playTroupe, SEEDS } from "./troupe.mjs";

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
    const expected = await playTroupe(seed, {}, inFrames(1));
    assertSameLog(await playTroupe(seed, {}, inFrames(1440)), expected, `seed ${seed}, at 144`);
    assertSameLog(await playTroupe(seed, {}, unevenly), expected, `seed ${seed}, unevenly`);
  }
});

test("the same comparison tells frame rates apart in a program that waits for frames", async () => {
  const play = (frames) => playTroupe(1, { usesFrames: true }, inFrames(frames));
  const [slow, fast] = [await play(300), await play(1440)];
  assert.throws(() => assertSameLog(slow, fast, ""), assert.AssertionError);
});

atAnyRate("chains of waits and of tweens take their sums", ({ runner, pass, log }) => {
  const hero = { x: 0 };
  runner.start(function* typewriter() {
    for (let letter = 0; letter < 200; letter++) yield waitForSeconds(0.02);
    log.push(runner.time);
  });
  runner.start(function* walk() {
    for (let step = 1; step <= 20; step++) yield tween(hero, { x: step }, 0.11);
    log.push(runner.time);
  });
  pass(4);
  assertNear([log, hero.x], [[2.2, 4], 20]);
});

atAnyRate("a gun with a cooldown of 0.04 s fires 250 times in 10 s", ({ runner, pass }) => {
  let shots = 0;
  runner.start(each, waitForSeconds(0.04), () => shots++);
  pass(10);
  assert.equal(shots, 250);
});

atAnyRate("bullets that move by the delta time are evenly spaced", ({ runner, pass }) => {
  const bullets = [];
  function* fly() {
    const index = bullets.push(0) - 1;
    for (; ; yield) bullets[index] += 100 * runner.deltaTime;
  }
  runner.start(each, waitForSeconds(0.02), () => runner.start(fly));
  pass(0.21);
  assertNear(bullets, [19, 17, 15, 13, 11, 9, 7, 5, 3, 1]);
});
