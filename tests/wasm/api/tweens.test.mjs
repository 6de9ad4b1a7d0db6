// What a tween can move: nested fields, strings and colours; and what it refuses.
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

for (const [from, to, halfway, end = to] of [
  ["0", "1", "0.5"],
  ["1", 0, "0.5", "0"],
  ["-10px", "30px", "10px"],
  ["0deg", "45deg", "22.5deg"],
  ["10%", "20%", "15%"],
  [".5em", "+1.5em", "1em", "1.5em"],
  ["1e2px", "-1e2px", "0px", "-100px"],
  ["10px", 20, "15px", "20px"],
  ["10px", "0", "5px", "0px"],
  ["0", "8px", "4px"],
  ["0%", "8px", "4px"],
  ["50%", "0px", "25%", "0%"],
  ["#0000", "#fff", "rgba(128, 128, 128, 0.5)"],
  ["#ff0000", "#0000ff00", "rgba(128, 0, 128, 0.5)"],
  ["rgba(0, 0, 0, 0.2)", "rgba(20, 40, 60, .6)", "rgba(10, 20, 30, 0.4)"],
  ["rgb(0 0 0 / 50%)", "rgb(20 40 60)", "rgba(10, 20, 30, 0.75)"],
  ["transparent", "#f00", "rgba(255, 0, 0, 0.5)"],
  ["#f00", "transparent", "rgba(255, 0, 0, 0.5)"],
  [0x000000, "rgb(32, 64, 96)", 0x102030, 0x204060],
]) {
  scenario(`${from} moves to ${to} by way of ${halfway}`, ({ runner, update }) => {
    const style = { value: from };
    runner.start(tween(style, { value: to }, 1));
    update(1, 0.5);
    assert.equal(style.value, halfway);
    update(1, 0.5);
    assert.equal(style.value, end);
  });
}

scenario("an alpha that overshoots stays between 0 and 1", ({ runner, update }) => {
  const style = { color: "#fff0", background: "#000" };
  runner.start(tween(style, { color: "#fff", background: "#0000" }, 1, () => 1.5));
  update();
  assert.deepEqual(style, { color: "rgba(255, 255, 255, 1)", background: "rgba(0, 0, 0, 0)" });
});

scenario("a style that was never set is refused, with the cure", async ({ run }) => {
  const { message } = await run(thrownBy, tween({ left: "" }, { left: "8px" }, 1));
  assert.match(message, /start value of left: .*"0px", but got "".*set a start value first/);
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

scenario(
  "what cannot be tweened is refused by its path, pointing to tweenValue",
  async ({ run }) => {
    const names = (which, path) =>
      new RegExp(`tween's ${which} value of ${path}: .*use tweenValue`);
    const cycle = {};
    cycle.b = cycle;
    for (const b of [
      "10px 5px",
      "px",
      "",
      "1e999",
      "rgb(1, 2)",
      "rgb(1.2.3, 0, 0)",
      "red",
      "#12",
      "#ff00008",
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
      [{ a: { b: 0xffffff } }, "#fff8", "a.b"],
      [{ a: { b: 1 } }, "2px", "a.b"],
      [{ a: { b: "1em" } }, "2px", "a.b"],
      [{ a: { b: "1" } }, "2px", "a.b"],
      [{ a: { b: "auto" } }, "2px", "a.b"],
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

scenario("a tween's faults are thrown where they are written, or at the yield", async ({ run }) => {
  assert.throws(() => tween({ x: 0 }, { x: 1 }, 1, "bouncy"), /expected an easing.*"bouncy"/);
  assert.throws(() => tween({ x: 0 }, { x: "far" }, 1), /end value of x/);
  assert.match(
    (await run(thrownBy, tween({}, { x: 1 }, 1))).message,
    /start value of x.*undefined/,
  );
  assert.equal(
    await run(
      thrownBy,
      tweenValue(0, 1, 1, () => {
        throw "broken";
      }),
    ),
    "broken",
  );
});

scenario("a setter that stops its tween is the last thing that it writes", ({ runner, update }) => {
  const door = {
    get angle() {
      return 0;
    },
    set angle(_) {
      handle.stop();
    },
    x: 0,
  };
  const handle = begin(runner, tween(door, { angle: 90, x: 8 }, 1));
  update(2, 0.25);
  assert.deepEqual([handle.status, door.x], ["stopped", 0]);
});

scenario("tweens that come and go write only their own values", ({ runner, update }) => {
  const keys = ["x", "y", "z"];
  const boxes = Array.from({ length: 12 }, () => ({ x: 0, y: 0, z: 0 }));
  const endsOf = (index) => keys.slice(0, index % 4).map((key) => [key, 8 * index]);
  for (const [index, box] of boxes.entries()) {
    begin(runner, tween(box, Object.fromEntries(endsOf(index)), 1 + (index % 3)));
    update(1, 0.5);
  }
  update(1, 3);
  for (const [index, box] of boxes.entries())
    assert.deepEqual(box, { x: 0, y: 0, z: 0, ...Object.fromEntries(endsOf(index)) });
});
