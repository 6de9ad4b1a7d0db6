// The fixed phase: steps that updates take on each scope's clock, or that the host takes itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner, waitForPhase, waitForSeconds } from "framewise";
import { assertNear, atAnyRate, each, later, scenario } from "./support.mjs";

const STEP = waitForPhase("fixed");
const BY_HOST = { fixedSeconds: "host" };

atAnyRate("a wait ends at the next later multiple of the step", ({ runner, pass, log }) => {
  runner.start(function* () {
    for (const seconds of [0.005, 0.02, 0.039]) {
      yield waitForSeconds(seconds);
      yield STEP;
      log.push(runner.time);
    }
  });
  pass(1);
  assertNear([log, runner.fixedSeconds], [[0.02, 0.06, 0.1], 0.02]);
});

atAnyRate("a dash of 0.08 s at speed 100 goes 8", ({ runner, pass }) => {
  let x = 0;
  const dash = runner.start(each, STEP, () => {
    x += 100 * runner.deltaTime;
  });
  runner.start(later, 0.08, () => dash.stop());
  pass(1);
  assertNear(x, 8);
});

for (const scale of [0.5, 1, 2]) {
  atAnyRate(`a jump is as high at time scale ${scale}`, ({ runner, pass }) => {
    const scope = runner.createScope();
    const hero = { y: 0, speed: 420, top: 0, steps: 0 };
    scope.timeScale = scale;
    scope.start(each, STEP, () => {
      hero.speed -= 1000 * runner.deltaTime;
      hero.y += hero.speed * runner.deltaTime;
      hero.top = Math.max(hero.top, hero.y);
      hero.steps++;
    });
    pass(1);
    assertNear([hero.top, hero.steps], [84, 50 * scale]);
  });
}

scenario(
  "the delta time is the step, for the waiter and all that it starts or wakes",
  ({ runner, update, log }) => {
    const note = () => log.push([runner.deltaTime, runner.unscaledDeltaTime]);
    const bell = runner.createEvent();
    runner.timeScale = 2;
    runner.start(each, bell.wait(), note);
    runner.start(later, 0.25, note);
    runner.start(function* () {
      yield STEP;
      note();
      bell.fire();
      runner.start(function* () {
        note();
      });
    });
    update(1, 1);
    assert.deepEqual(log, [...Array(3).fill([0.25, 0.125]), [1.75, 0.875]]);
    assert.equal(runner.fixedSeconds, 0.25);
  },
  { fixedSeconds: 0.25 },
);

atAnyRate(
  "a waiter that was paused stays on the grid, with no backlog",
  ({ runner, pass, log }) => {
    const handle = runner.start(each, STEP, () => log.push(runner.time));
    runner.start(later, 0.025, () => handle.pause());
    runner.start(later, 0.111, () => handle.resume());
    pass(0.15);
    assertNear(log, [0.02, 0.12, 0.14]);
  },
);

scenario("a host that runs the fixed phase unannounced is given both cures", ({ runner }) => {
  for (const dt of [undefined, 0.02]) {
    assert.throws(() => runner.runPhase("fixed", dt), /delete this call.*fixedSeconds: "host"/);
  }
});

scenario(
  "a host with a physics loop takes the only steps, of the lengths that it gives",
  ({ runner, update, log }) => {
    runner.timeScale = 2;
    runner.start(each, STEP, () => log.push([runner.deltaTime, runner.fixedSeconds]));
    update(1, 1);
    runner.runPhase("fixed", 0.25);
    runner.runPhase("fixed", 0.125);
    assert.deepEqual(
      [log, runner.time, runner.frame],
      [
        [
          [0.5, 0.25],
          [0.25, 0.125],
        ],
        2,
        1,
      ],
    );
    for (const dt of [undefined, Number.NaN, Infinity]) {
      assert.throws(() => runner.runPhase("fixed", dt), /runPhase/);
    }
  },
  BY_HOST,
);

scenario(
  "a host's step of negative length counts as 0",
  ({ runner, update, log, takeWarnings }) => {
    runner.start(each, STEP, () => log.push(runner.deltaTime));
    update();
    runner.runPhase("fixed", -1);
    assert.deepEqual([log, takeWarnings().length], [[0], 1]);
  },
  BY_HOST,
);

test("play takes as many steps as real time asks, and none for a host that takes them", async (t) => {
  let pending;
  globalThis.requestAnimationFrame = (callback) => {
    pending = callback;
  };
  t.after(() => delete globalThis.requestAnimationFrame);
  for (const [rate, options, expected] of [
    [30, {}, 50],
    [144, {}, 50],
    [60, BY_HOST, 0],
  ]) {
    const runner = await createRunner(options);
    let steps = 0;
    runner.start(each, STEP, () => steps++);
    runner.play();
    for (let frame = 0; frame <= rate; frame++) pending((frame * 1000) / rate);
    runner.dispose();
    assert.equal(steps, expected);
  }
});

test("a step that is no length of time is refused", async () => {
  for (const fixedSeconds of [-1, 0, 1e-7, Number.NaN, Infinity, "auto"]) {
    await assert.rejects(createRunner({ fixedSeconds }), /fixedSeconds/);
  }
});
