// Skipping a scope, and what a scope does as it ends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tween, waitForSeconds, waitUntil } from "framewise";
import { FRAME, guarded, scenario, settle } from "./support.mjs";
import { assertSameLog, playTroupe, SEEDS } from "./troupe.mjs";

/** Watches some frames of ten seconds, and then watches or skips the rest. */
const cutscene = (watched, skips) => (runner, stage) => {
  for (let frame = 0; frame < (skips ? watched : 600); frame++) runner.update(FRAME);
  if (skips) stage.fastForward((600 - watched) / 60);
};

for (const exactTime of [false, true]) {
  test(`random programs give the same log skipped as watched (exact: ${exactTime})`, async () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const play = (skips) =>
        playTroupe(seed, { exactTime, usesFrames: true }, cutscene(seed % 40, skips));
      assertSameLog(await play(true), await play(false), `seed ${seed}`);
    }
  });
}

scenario("a skip leaves the hero on his mark, during hit-stop too", ({ runner, update, log }) => {
  const hero = { x: 0 };
  const scene = runner.createScope();
  scene.start(function* () {
    yield tween(hero, { x: 300 }, 4);
    yield waitUntil(() => runner.isFastForwarding);
    log.push("passed over");
  });
  const outsider = runner.start(waitForSeconds(1));
  update(1);
  runner.timeScale = 0;
  scene.fastForward();
  assert.deepEqual([hero.x, log, runner.frame], [300, ["passed over"], 1]);
  assert.ok(outsider.isRunning && !runner.isFastForwarding);
  for (const seconds of [-1, Number.NaN, Number.POSITIVE_INFINITY]) {
    assert.throws(() => scene.fastForward(seconds), /fastForward/);
  }
});

scenario("a coroutine's skip happens as that update ends", ({ runner, update, log }) => {
  const scene = runner.createScope();
  scene.start(guarded, log, "scene", waitForSeconds(30));
  runner.start(function* () {
    yield;
    scene.fastForward();
    log.push("asked");
  });
  update(2);
  assert.deepEqual(log, ["asked", "scene"]);
});

scenario("a wait for a promise stays through a skip", async ({ runner, update, log }) => {
  const scene = runner.createScope();
  scene.start(function* () {
    yield waitForSeconds(5);
    log.push(yield Promise.resolve("loaded"));
  });
  update(1);
  scene.fastForward();
  assert.deepEqual(log, []);
  await settle();
  update(1);
  assert.deepEqual(log, ["loaded"]);
});

scenario(
  "deferred work runs after the members, inner and newest first",
  ({ runner, update, log }) => {
    const level = runner.createScope();
    const enemy = level.createScope();
    level.defer(() => log.push("level 1"));
    enemy.defer(() => log.push("enemy"));
    level.defer(() => log.push("level 2"));
    runner.rootScope.defer(() => log.push("root"));
    level.start(guarded, log, "member");
    update(1);
    level.dispose();
    level.dispose();
    assert.deepEqual(log.splice(0), ["member", "enemy", "level 2", "level 1"]);
    runner.dispose();
    assert.deepEqual(log, ["root"]);
  },
);

scenario(
  "deferred work that throws is reported, and the rest runs",
  ({ runner, log, takeErrors }) => {
    const scope = runner.createScope();
    scope.defer(() => log.push("first"));
    scope.defer(() => assert.fail("broken"));
    scope.dispose();
    assert.deepEqual(
      [log, takeErrors().map(({ error }) => error.message)],
      [["first"], ["broken"]],
    );
  },
);

scenario("a scope's signal is aborted when it or one around it is disposed", ({ runner }) => {
  const level = runner.createScope();
  const [enemy, late] = [level.createScope(), level.createScope()];
  const { signal } = enemy;
  level.stop();
  assert.equal(signal.aborted, false);
  level.dispose();
  assert.deepEqual([signal.aborted, late.signal.aborted], [true, true]);
  assert.equal(enemy.signal, signal);
});
