// Two tweens of one property: the newest wins.
import assert from "node:assert/strict";
import { eager, tween, waitForSeconds } from "framewise";
import { assertNear, atAnyRate, each, later, scenario, thrownBy } from "./support.mjs";

const begin = (runner, wait) => runner.start(eager(wait));

scenario("a tween takes properties from older tweens, which run on", ({ runner, update }) => {
  const sprite = { x: 0, y: 0, scale: { x: 0 } };
  const older = begin(runner, tween(sprite, { x: 8, y: 8, scale: { x: 8 } }, 4));
  begin(runner, tween(sprite, { x: 8 }, 4, { overwrite: false }));
  update(1, 1);
  begin(runner, tween(sprite, { x: 0 }, 1));
  begin(runner, tween(sprite.scale, { x: 1 }, 1));
  update(1, 0.5);
  assert.deepEqual(sprite, { x: 1, y: 3, scale: { x: 1.5 } });
  update(4, 0.5);
  assert.equal(older.status, "running");
  update(1, 0.5);
  assert.deepEqual([older.status, sprite], ["done", { x: 0, y: 8, scale: { x: 1 } }]);
});

scenario(
  "a tween that is taken over stays silent at its deadline and its stop",
  ({ runner, update }) => {
    const box = { x: 0 };
    runner.start(tween(box, { x: 100 }, 0.75));
    const stopped = runner.start(tween(box, { x: 100 }, 5));
    runner.start(function* () {
      yield tween(box, { x: -1 }, 0.5);
      stopped.stop();
    });
    update(1, 1);
    assert.deepEqual([box.x, runner.count], [-1, 0]);
  },
);

atAnyRate("a short tween back wins over a long one out", ({ runner, pass }) => {
  const button = { scale: 1 };
  runner.start(tween(button, { scale: 1.2 }, 0.3));
  runner.start(later, 0.1, () => runner.start(tween(button, { scale: 1 }, 0.1)));
  pass(1);
  assert.equal(button.scale, 1);
});

for (const [from, first, second, expected] of [
  [0, 100, 0, 37.5],
  ["0px", "100px", "0px", "37.5px"],
  ["0", "100px", "0px", "37.5px"],
  [0x000000, "#800000", "#000", 0x300000],
  ["transparent", "#f00", "#00f", "rgba(191, 0, 64, 0.625)"],
]) {
  for (const frames of [1, 2, 4]) {
    scenario(
      `from ${JSON.stringify(from)} to ${first}, the newer starts from the older's value at that moment, in ${frames} frames`,
      ({ runner, update }) => {
        const box = { value: from };
        runner.start(later, 0.25, () => runner.start(tween(box, { value: first }, 1)));
        runner.start(later, 0.75, () => runner.start(tween(box, { value: second }, 1)));
        update(frames, 1 / frames);
        assert.equal(box.value, expected);
      },
    );
  }
}

scenario("a target that keeps fewer digits is taken over just as well", ({ runner, update }) => {
  const vector = new Float32Array(1);
  runner.start(tween(vector, [1], 10));
  runner.start(later, 0.5, () => runner.start(tween(vector, [0], 1)));
  update(1, 1);
  assert.equal(vector[0], Math.fround(0.025));
});

scenario(
  "the newer starts from a value that was set by hand, however near",
  ({ runner, update }) => {
    const ship = { x: 1e6, tint: 0xff0000, left: "0px" };
    runner.start(tween(ship, { x: 1e6 + 8, tint: "#ff0008", left: "8px" }, 8));
    update(1, 1);
    Object.assign(ship, { x: 1e6 + 6, tint: 0xff0006, left: "6px" });
    runner.start(tween(ship, { x: 1e6, tint: "#f00", left: "0px" }, 2));
    update(1, 1);
    assert.deepEqual(ship, { x: 1e6 + 3, tint: 0xff0003, left: "3px" });
  },
);

atAnyRate("a tween that a timer retargets 60 times a second follows", ({ runner, pass }) => {
  const camera = { x: 0 };
  runner.start(each, waitForSeconds(1 / 60), () => runner.start(tween(camera, { x: 100 }, 0.5)));
  pass(1);
  // Each of the 59 that have had their turn went a thirtieth of what was left of the way.
  assertNear(camera.x, 100 * (1 - (29 / 30) ** 59));
});

scenario("with overwrite: false both write, and the newer one last", ({ runner, update, log }) => {
  const box = {
    get x() {
      return 0;
    },
    set x(value) {
      log.push(value);
    },
  };
  runner.start(tween(box, { x: 8 }, 4));
  runner.start(tween(box, { x: -8 }, 4, { overwrite: false }));
  update(2, 1);
  assert.deepEqual(log, [2, -2, 4, -4]);
});

scenario("a tween that is refused takes nothing", async ({ runner, update, run }) => {
  const box = { x: 0, y: "high" };
  runner.start(tween(box, { x: 10 }, 2));
  await run(thrownBy, tween(box, { x: 5, y: 5 }, 1));
  update(2, 1);
  assert.equal(box.x, 10);
});

scenario("a tween that was taken over can be begun again", async ({ runner, run }) => {
  const box = { x: 0 };
  const first = tween(box, { x: 1 }, 1);
  runner.start(first);
  await run(tween(box, { x: 10 }, 2));
  assert.equal(box.x, 10);
  await run(first);
  assert.equal(box.x, 1);
});

scenario(
  "a paused tween that is taken over stays silent when it is resumed",
  ({ runner, update }) => {
    const box = { x: 0 };
    const older = runner.start(tween(box, { x: 100 }, 4));
    update(1, 1);
    older.pause();
    runner.start(tween(box, { x: 5 }, 2));
    update(1, 1);
    assert.equal(box.x, 15);
    older.resume();
    update(3, 1);
    assert.deepEqual([box.x, runner.count], [5, 0]);
  },
);

scenario("a tween takes over from the newest of those that still run", ({ runner, update }) => {
  const box = { x: 0 };
  begin(runner, tween(box, { x: 8 }, 8));
  begin(runner, tween(box, { x: 8 }, 1, { overwrite: false }));
  runner.start(later, 2.5, () => runner.start(tween(box, { x: 0 }, 1)));
  update(3, 1);
  assert.equal(box.x, 1.25);
});
