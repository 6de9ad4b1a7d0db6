// Nested fields, colours and the options of a tween. pacing.test.mjs has its timing and its easings.
import assert from "node:assert/strict";
import { eager, tween, tweenValue } from "framewise";
import { scenario, thrownBy } from "./support.mjs";

const begin = (runner, wait) => runner.start(eager(wait));

scenario("nested fields move in the objects that hold them", ({ runner, update }) => {
  const scale = { x: 1, y: 1 };
  const sprite = { x: 0, scale, body: { points: [0, 0] } };
  begin(runner, tween(sprite, { x: 4, scale: { x: 3 }, body: { points: [2, 8] } }, 1));
  update(1, 0.5);
  assert.deepEqual(sprite, { x: 2, scale: { x: 2, y: 1 }, body: { points: [1, 4] } });
  assert.equal(sprite.scale, scale);
});

scenario("a colour moves by channel, and keeps its type", ({ runner, update }) => {
  const paint = { tint: 0xff0000, fill: "#00F", style: "rgb(0, 0, 16)" };
  begin(runner, tween(paint, { tint: "#0000ff", fill: "#0f0", style: "#000020" }, 1));
  update(1, 0.5);
  assert.deepEqual(paint, { tint: 0x800080, fill: "#008080", style: "#000018" });
  update(1, 0.5);
  assert.deepEqual(paint, { tint: 0x0000ff, fill: "#0f0", style: "#000020" });
});

scenario("an easing that overshoots stays within each channel", ({ runner, update }) => {
  const paint = { tint: 0x00ff40 };
  begin(
    runner,
    tween(paint, { tint: "#ff0060" }, 1, () => 1.5),
  );
  update();
  assert.equal(paint.tint, 0xff0070);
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

scenario("overwrite takes properties from older tweens, which run on", ({ runner, update }) => {
  const sprite = { x: 0, y: 0, scale: { x: 0 } };
  const older = begin(runner, tween(sprite, { x: 8, y: 8, scale: { x: 8 } }, 4));
  begin(runner, tween(sprite, { x: 8 }, 4));
  update(1, 1);
  begin(runner, tween(sprite, { x: 0 }, 1, { overwrite: true }));
  begin(runner, tween(sprite.scale, { x: 1 }, 1, { overwrite: true }));
  update(1, 0.5);
  assert.deepEqual(sprite, { x: 1, y: 3, scale: { x: 1.5 } });
  update(4, 0.5);
  assert.equal(older.status, "running");
  update(1, 0.5);
  assert.deepEqual([older.status, sprite], ["done", { x: 0, y: 8, scale: { x: 1 } }]);
});

scenario(
  "overwrite takes nothing from a later tween, or if refused",
  async ({ runner, update, run }) => {
    const box = { x: 0, y: "high" };
    const first = tween(box, { x: 1 }, 1, { overwrite: true });
    begin(runner, first);
    begin(runner, tween(box, { x: 10 }, 2));
    await run(thrownBy, tween(box, { x: 5, y: 5 }, 1, { overwrite: true }));
    update(2, 1);
    assert.equal(box.x, 10);
    await run(first);
    assert.equal(box.x, 1);
  },
);

scenario(
  "in exact time a tween that is overwritten stays silent at its deadline and its stop",
  ({ runner, update }) => {
    const box = { x: 0 };
    runner.start(tween(box, { x: 100 }, 0.75));
    const stopped = runner.start(tween(box, { x: 100 }, 5));
    runner.start(function* () {
      yield tween(box, { x: -1 }, 0.5, { overwrite: true });
      stopped.stop();
    });
    update(1, 1);
    assert.deepEqual([box.x, runner.count], [-1, 0]);
  },
  { exactTime: true },
);

scenario(
  "what cannot be tweened is refused by its path, pointing to tweenValue",
  async ({ run }) => {
    const names = (which, path) =>
      new RegExp(`tween's ${which} value of ${path}: .*use tweenValue`);
    const cycle = {};
    cycle.b = cycle;
    for (const b of [
      "10px",
      "red",
      "#12",
      "#ff000080",
      true,
      null,
      undefined,
      NaN,
      new Date(),
      () => 1,
    ]) {
      assert.throws(() => tween({}, { a: { b } }, 1), names("end", "a.b"));
    }
    assert.throws(() => tween({}, { a: cycle }, 1), names("end", "a.b"));

    for (const [target, b, path] of [
      [{}, 1, "a"],
      [{ a: {} }, 1, "a.b"],
      [{ a: { b: "#fff" } }, 1, "a.b"],
      [{ a: { b: "red" } }, "#fff", "a.b"],
      [{ a: { b: 0.5 } }, "#fff", "a.b"],
      [{ a: { b: { r: 1 } } }, "#fff", "a.b"],
    ]) {
      assert.match(
        (await run(thrownBy, tween(target, { a: { b } }, 1))).message,
        names("start", path),
      );
    }
  },
);

scenario("a wrong or misspelt option is refused", () => {
  const withOptions = (options) => () => tween({ x: 0 }, { x: 1 }, 1, options);
  assert.throws(withOptions({ ease: "inQuad" }), /easing, unscaled, overwrite, but got "ease"/);
  assert.throws(withOptions({ easing: "bouncy" }), /an easing such as/);
  assert.throws(withOptions({ unscaled: 1 }), /tween's unscaled: expected true or false/);
  assert.throws(withOptions({ overwrite: "auto" }), /tween's overwrite: expected true or false/);
  assert.throws(() => tweenValue(0, 1, 1, () => {}, { overwrite: true }), /but got "overwrite"/);
});
