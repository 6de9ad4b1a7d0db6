import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { waitForSeconds, waitForSecondsUnscaled } from "framewise";
import { forever, guarded, logged, scenario, waitingFor } from "./support.mjs";

scenario(
  "a stop reaches what members start and nested scopes, and the scope can be used again",
  ({ runner, update, log }) => {
    const level = runner.createScope();
    const enemy = level.createScope();
    enemy.start(guarded, log, "enemy");
    level.start(function* () {
      assert.equal(runner.currentScope, level);
      runner.currentScope.start(guarded, log, "inherited");
    });
    const outsider = runner.start(forever);
    update(2);
    level.stop();
    assert.deepEqual([log, outsider.isRunning], [["enemy", "inherited"], true]);
    assert.ok(enemy.start(forever).isRunning);
  },
);

scenario("a disposed scope is harmless, and starts nothing", ({ runner, update, log }) => {
  const level = runner.createScope();
  const enemy = level.createScope();
  enemy.start(guarded, log, "enemy");
  update();
  level[Symbol.dispose]();
  const successor = runner.createScope().start(forever);
  for (const scope of [level, enemy, enemy.createScope()]) {
    for (const method of ["stop", "pause", "resume", "dispose"]) scope[method]();
    scope.timeScale = 2;
    assert.deepEqual([scope.isDisposed, scope.start(forever).status], [true, "stopped"]);
  }
  assert.deepEqual([log, successor.isRunning], [["enemy"], true]);
});

scenario("an entity's own coroutine can dispose of its scope", ({ runner, update, log }) => {
  const entity = runner.createScope();
  entity.start(guarded, log, "sibling");
  entity.start(function* () {
    yield;
    entity.dispose();
    log.push("disposed", runner.start(forever).status);
    yield* guarded(log, "own");
  });
  update(2);
  assert.deepEqual(log, ["sibling", "disposed", "running", "own"]);
});

scenario(
  "scales multiply, reach pending timers, and set the clock that a member reads",
  ({ runner, update, log }) => {
    const outer = runner.createScope();
    const inner = outer.createScope();
    const handle = inner.start(function* () {
      yield waitForSeconds(2);
      log.push(runner.time, runner.deltaTime);
    });
    update(1, 0);
    update(1, 1);
    assert.equal(waitingFor(runner, handle), "1 s of 2 s");
    outer.timeScale = 0.5;
    inner.timeScale = 0.5;
    update(3, 1);
    assert.deepEqual(log, []);
    update(1, 1);
    assert.deepEqual(
      [log, inner.time, inner.deltaTime, inner.timeScale, runner.time],
      [[2, 0], 2, 0.25, 0.5, 5],
    );
  },
);

scenario("a paused scope freezes all of its timers", ({ runner, update, log }) => {
  const scope = runner.createScope();
  scope.start(logged, log, waitForSeconds(2));
  scope.start(logged, log, waitForSecondsUnscaled(2));
  update(1, 1);
  scope.pause();
  update(10, 1);
  assert.ok(scope.isPaused);
  scope.resume();
  update(1, 0.5);
  assert.equal(log.length, 0);
  update(1, 0.5);
  assert.equal(log.length, 2);
});

scenario("an AbortSignal ends a scope, also one made after the abort", ({ runner }) => {
  const controller = new AbortController();
  const { signal } = controller;
  const member = runner.createScope({ signal }).start(forever);
  controller.abort();
  assert.deepEqual(
    [member.status, runner.createScope({ signal }).start(forever).status],
    ["stopped", "stopped"],
  );
});

scenario("a signal is let go when its scope, one around it or the runner ends", ({ runner }) => {
  const signals = [0, 1, 2].map(() => new AbortController().signal);
  const listeners = () => signals.flatMap((signal) => getEventListeners(signal, "abort")).length;
  const own = runner.createScope({ signal: signals[0] });
  const outer = runner.createScope();
  outer.createScope({ signal: signals[1] });
  runner.createScope({ signal: signals[2] });
  const counts = [own, outer, runner].map((each) => {
    each.dispose();
    return listeners();
  });
  assert.deepEqual(counts, [2, 1, 0]);
});

scenario("the root scope survives its disposal", ({ runner }) => {
  const root = runner.currentScope;
  const inner = runner.createScope();
  const member = inner.start(forever);
  root.dispose();
  assert.deepEqual([member.status, inner.isDisposed, root.isDisposed], ["stopped", true, false]);
  assert.equal(runner.currentScope, root);
});
