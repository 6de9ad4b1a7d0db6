// `runner.start` starts in the root scope, whoever calls it.
import assert from "node:assert/strict";
import { tween, waitForSeconds } from "framewise";
import { after, forever, scenario } from "./support.mjs";

scenario("a menu opens from a world that has paused itself", ({ runner, update, log }) => {
  const world = runner.createScope();
  function* menu() {
    log.push("open");
    yield waitForSeconds(1);
    log.push("closed");
    world.resume();
  }
  world.start(function* () {
    world.pause();
    yield runner.start(menu);
    log.push("playing");
  });
  update(1, 0.5);
  assert.deepEqual(log, ["open"]);
  update(3, 0.5);
  assert.deepEqual(log, ["open", "closed", "playing"]);
});

for (const how of ["dispose", "stop"]) {
  scenario(`a start in a finally block outlives its scope's ${how}`, ({ runner, update }) => {
    const scene = runner.createScope();
    const sprite = { alpha: 1 };
    let fade;
    scene.start(function* () {
      try {
        yield* forever();
      } finally {
        fade = runner.start(tween(sprite, { alpha: 0 }, 1));
      }
    });
    update();
    scene[how]();
    update(3, 0.5);
    assert.deepEqual([sprite.alpha, fade.status], [0, "done"]);
  });
}

scenario("a start in a scope's deferred call outlives the scope", ({ runner, update }) => {
  const scene = runner.createScope();
  let fade;
  scene.defer(() => {
    fade = runner.start(after, 1);
  });
  scene.dispose();
  update(2);
  assert.equal(fade.status, "done");
});

scenario("only currentScope.start joins the caller's scope", ({ runner, update, log }) => {
  const scene = runner.createScope();
  function* tell() {
    log.push(runner.currentScope === scene ? "scene" : runner.currentScope === runner.rootScope);
    yield* forever();
  }
  let handles;
  scene.start(function* () {
    handles = [runner.start(tell), runner.currentScope.start(tell)];
  });
  update();
  scene.dispose();
  assert.deepEqual(log, [true, "scene"]);
  assert.deepEqual(
    handles.map(({ status }) => status),
    ["running", "stopped"],
  );
});

scenario("a start escapes the time scale and the skip of its caller", ({ runner, update }) => {
  const scene = runner.createScope();
  scene.timeScale = 10;
  let started;
  const cutscene = scene.start(function* () {
    started = runner.start(waitForSeconds(2));
    yield waitForSeconds(100);
  });
  update(1, 1);
  scene.fastForward();
  assert.deepEqual([cutscene.status, started.status], ["done", "running"]);
  update(1, 1);
  assert.equal(started.status, "done");
});
