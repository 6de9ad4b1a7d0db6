// When a tween writes: in an update, at its end, and as it is stopped or cut short.
import assert from "node:assert/strict";
import { call, eager, race, spawn, timeout, tween, tweenValue, waitForSeconds } from "framewise";
import { assertNear, atAnyRate, later, scenario, thrownBy, waitingFor } from "./support.mjs";

const begin = (runner, wait) => runner.start(eager(wait));

scenario(
  "a tween writes once per update and lands exactly, with waitForSeconds",
  ({ runner, update, log }) => {
    const point = { x: 0.1, y: 8, label: "kept" };
    const handle = runner.start(tween(point, { x: 0.3, y: 0 }, 1));
    const timer = runner.start(waitForSeconds(1));
    update(1, 0);
    while (timer.isRunning) {
      assert.match(waitingFor(runner, handle), /^tween: .* of 1 s$/);
      update(1, 0.25);
      log.push(point.y);
    }
    assert.deepEqual(
      [log, point, handle.status],
      [[6, 4, 2, 0], { x: 0.3, y: 0, label: "kept" }, "done"],
    );
  },
);

scenario("a tween that a timer begins shows its value for the update's end", (context) => {
  const { runner, update, log } = context;
  const box = { x: 0 };
  runner.start(later, 1.5, () => runner.start(tween(box, { x: 100 }, 1)));
  runner.start(function* () {
    yield;
    log.push(box.x);
  });
  update(2, 1);
  assert.deepEqual(log, [50]);
});

scenario("a tween whose clock a timer changes shows its value for the update's end", (context) => {
  const { runner, update } = context;
  const box = { x: 0 };
  const scope = runner.createScope();
  scope.start(tween(box, { x: 100 }, 1));
  runner.start(later, 0.5, () => Object.assign(scope, { timeScale: 0.5 }));
  update(1, 1);
  assert.equal(box.x, 75);
});

scenario("a tween writes its end value at its own deadline", ({ runner, update, log }) => {
  const box = { x: 0 };
  runner.start(later, 0.25, () => Object.assign(box, { x: -1 }));
  runner.start(function* () {
    yield tween(box, { x: 100 }, 0.5);
    log.push(box.x, runner.time);
    box.x = 7;
  });
  update(1, 1);
  assert.deepEqual([log, box.x], [[100, 0.5], 7]);
});

scenario("a tween of no length writes at once, and waits for the next update", (context) => {
  const { runner, update } = context;
  const box = { x: 0, y: 0 };
  runner.start(tween(box, { x: 1 }, 0));
  runner.start(tween(box, { y: 1 }, -1));
  update();
  assert.deepEqual([box, runner.count], [{ x: 1, y: 1 }, 2]);
  box.x = 5;
  update();
  assert.deepEqual([box, runner.count], [{ x: 5, y: 1 }, 0]);
});

scenario("a stop leaves the target as it last showed", ({ runner, update, log }) => {
  const handle = runner.start(tweenValue(0, 8, 2, (value) => log.push(value)));
  runner.start(later, 0.25, () => handle.stop());
  update(2, 1);
  assert.deepEqual(log, [4]);
});

atAnyRate("a stopped tween does not undo a finally block", ({ runner, pass }) => {
  const sprite = { alpha: 1 };
  runner.start(function* () {
    try {
      yield spawn(tween(sprite, { alpha: 0 }, 1));
      yield waitForSeconds(0.5);
    } finally {
      sprite.alpha = 1;
    }
  });
  pass(2);
  assert.equal(sprite.alpha, 1);
});

scenario("a paused tween stays where it is when a timer stops it", ({ runner, update }) => {
  const box = { x: 0 };
  const handle = runner.start(tween(box, { x: 100 }, 1));
  runner.start(later, 2, () => handle.stop());
  update(1, 0.25);
  handle.pause();
  update(3, 1);
  assert.deepEqual([box.x, handle.status], [25, "stopped"]);
});

for (const [what, cutShort] of Object.entries({
  "a timeout": (wait) => thrownBy(timeout(0.255, wait)),
  "a race with a delay": (wait) => race([wait, waitForSeconds(0.255)]),
})) {
  atAnyRate(`${what} leaves a tween at that moment's value, before any cleanup`, (context) => {
    const { runner, pass, log } = context;
    const box = { x: 0 };
    function* slide() {
      try {
        yield tween(box, { x: 100 }, 1);
      } finally {
        log.push(box.x);
      }
    }
    runner.start(cutShort(call(slide)));
    pass(2);
    assertNear([log, box.x], [[25.5], 25.5]);
  });
}

scenario("a race with a coroutine that sleeps stops a tween as any other does", (context) => {
  const { runner, update } = context;
  const box = { x: 0 };
  runner.start(race([tween(box, { x: 100 }, 1), later(0.25, () => {})]));
  update(2, 0.5);
  assert.equal(box.x, 50);
});

scenario("an unscaled tween ignores scales, and a pause holds it", ({ runner, update }) => {
  const menu = { x: 0, y: 0, z: 0 };
  runner.timeScale = 0;
  begin(runner, tween(menu, { x: 8 }, 1, { unscaled: true, easing: "inQuad" }));
  begin(
    runner,
    tweenValue(0, 8, 1, (y) => Object.assign(menu, { y }), { unscaled: true }),
  );
  begin(runner, tween(menu, { z: 8 }, 1, {}));
  update(1, 0.5);
  runner.rootScope.pause();
  update(1, 0.5);
  assert.deepEqual(menu, { x: 2, y: 4, z: 0 });
});

for (const easing of ["linear", "outBack"]) {
  for (const owner of ["runner", "scope"]) {
    atAnyRate(
      `a ${owner}'s time scale is tweened to 0 and back in 2 s, by ${easing}`,
      (context) => {
        const { runner, pass, log } = context;
        const scope = runner.createScope();
        const target = owner === "runner" ? runner : scope;
        scope.start(function* () {
          for (const timeScale of [0, 1]) {
            yield tween(target, { timeScale }, 1, easing);
            log.push([runner.unscaledTime, target.timeScale]);
          }
        });
        pass(3);
        assertNear(log, [
          [1, 0],
          [2, 1],
        ]);
      },
    );
  }
}

scenario("the runner's time scale and its root scope's are one property", ({ runner, update }) => {
  runner.start(tween(runner, { timeScale: 4 }, 3));
  runner.start(tween(runner.rootScope, { timeScale: 0.5 }, 1));
  update(4, 1);
  assert.equal(runner.timeScale, 0.5);
});

scenario("any other object's timeScale is tweened on scaled time", ({ runner, update }) => {
  const clip = { timeScale: 0 };
  runner.timeScale = 0.5;
  runner.start(tween(clip, { timeScale: -8 }, 1));
  update(1, 1);
  assert.equal(clip.timeScale, -4);
});
