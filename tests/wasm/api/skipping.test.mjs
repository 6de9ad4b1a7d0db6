// Skipping a scope, and what a scope does as it ends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, race, timeout, tween, waitForPhase, waitForSeconds, waitUntil } from "framewise";
import { assertNear, FRAME, guarded, later, scenario, settle } from "./support.mjs";
import { assertSameLog, playTroupe, SEEDS } from "./troupe.mjs";

/** Watches some frames of ten seconds, and then watches or skips the rest. */
const cutscene = (watched, skips) => (runner, stage) => {
  for (let frame = 0; frame < (skips ? watched : 600); frame++) runner.update(FRAME);
  if (skips) stage.fastForward((600 - watched) / 60);
};

test("random programs give the same log skipped as watched", async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const play = (skips) => playTroupe(seed, { usesFrames: true }, cutscene(seed % 40, skips));
    assertSameLog(await play(true), await play(false), `seed ${seed}`);
  }
});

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

function* walk(runner, hero) {
  for (let steps = 0; steps < 100; steps++) {
    yield waitForPhase("fixed");
    hero.x += 50 * runner.deltaTime;
  }
}

scenario("a skip plays the fixed steps of its own scope", ({ runner, update }) => {
  const [hero, outsider] = [{ x: 0 }, { x: 0 }];
  const scene = runner.createScope();
  scene.start(walk, runner, hero);
  runner.start(walk, runner, outsider);
  update(1, 0.1);
  scene.fastForward();
  assertNear([hero.x, outsider.x, runner.count], [100, 5, 1]);
});

scenario(
  "a skip plays no steps for a host that takes them itself",
  ({ runner, update }) => {
    const hero = { x: 0 };
    const scene = runner.createScope();
    scene.start(walk, runner, hero);
    scene.start(waitForSeconds(1));
    update();
    scene.fastForward();
    assert.deepEqual([hero.x, runner.count], [0, 1]);
  },
  { fixedSeconds: "host" },
);

function* loadLevel() {
  return yield Promise.resolve("loaded");
}

for (const [what, guard] of Object.entries({
  "under a timeout": () => timeout(30, Promise.resolve("loaded")),
  "in a race": () =>
    call(function* () {
      return (yield race([Promise.resolve("loaded"), waitForSeconds(30)])).value;
    }),
  "in a child under a timeout": () => timeout(30, call(loadLevel)),
  "by a handle outside it, under a timeout": (preload) => timeout(30, preload),
})) {
  scenario(
    `a skip ends as a member waits for a promise ${what}`,
    async ({ runner, update, log }) => {
      const scene = runner.createScope();
      const preload = runner.start(loadLevel);
      scene.start(waitForSeconds(100));
      scene.start(function* () {
        yield waitForSeconds(5.005);
        log.push(yield guard(preload));
      });
      update();
      scene.fastForward();
      assertNear([log, scene.time], [[], 5.005]);
      await settle();
      update();
      assert.deepEqual(log, ["loaded"]);
    },
  );
}

scenario("a promise with no deadline does not end a skip", ({ runner, update }) => {
  const scene = runner.createScope();
  const timer = scene.start(waitForSeconds(100));
  scene.start(loadLevel);
  update();
  scene.fastForward();
  assert.equal(timer.status, "done");
});

scenario("a member ends a skip at that moment, before a choice", ({ runner, update, log }) => {
  const scene = runner.createScope();
  scene.start(function* () {
    yield waitForSeconds(5.005);
    runner.stopFastForward();
    yield waitForSeconds(0.001);
    log.push(runner.isFastForwarding);
  });
  update();
  scene.fastForward();
  assertNear([log, scene.time], [[], 5.005]);
  update();
  assert.deepEqual(log, [false]);
});

scenario("stopFastForward ends the skips around too, and no later one", ({ runner, update }) => {
  const act = runner.createScope();
  const scene = act.createScope();
  const timer = act.start(waitForSeconds(100));
  act.start(later, 1, () => scene.fastForward());
  scene.start(later, 5, () => runner.stopFastForward());
  update();
  act.fastForward();
  assertNear([act.time, scene.time], [1, 5]);
  runner.stopFastForward();
  act.fastForward();
  assert.equal(timer.status, "done");
});

scenario("a skip plays through its own scope's pauseFor", ({ runner, update }) => {
  const scene = runner.createScope();
  const timer = scene.start(waitForSeconds(5));
  update();
  scene.pauseFor(2);
  scene.fastForward();
  assert.deepEqual([timer.status, scene.pausedFor], ["done", 0]);
});

scenario("a skip that a pauseFor around it holds up goes on afterwards", ({ runner, update }) => {
  const world = runner.createScope();
  const scene = world.createScope();
  const timer = scene.start(waitForSeconds(50));
  update();
  world.pauseFor(1);
  scene.fastForward();
  update(1, 0.5);
  assert.equal(timer.status, "running");
  update(1, 0.75);
  assert.equal(timer.status, "done");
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
