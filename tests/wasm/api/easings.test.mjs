// The curves of tweens: the built-in ones, and the user's own.
import assert from "node:assert/strict";
import { tween, tweenValue } from "framewise";
import { scenario } from "./support.mjs";

// Each curve's "in" form a quarter of the way, from its formula.
const QUARTER_WAY = {
  Quad: 0.0625,
  Cubic: 0.015625,
  Quart: 0.003906,
  Quint: 0.000977,
  Sine: 0.07612,
  Expo: 0.005524,
  Circ: 0.031754,
  Back: -0.064137,
  Elastic: -0.005524,
  Bounce: 0.027344,
};

scenario("every easing is the curve that its name says", ({ runner, update }) => {
  const sample = (easing, progress) => {
    const values = [];
    runner.start(tweenValue(0, 1, 1, (value) => values.push(value), easing));
    for (const dt of [0, progress, 1]) update(1, dt);
    assert.equal(values.at(-1), typeof easing === "function" ? easing(1) : 1);
    return values[1];
  };
  for (const [curve, expected] of Object.entries(QUARTER_WAY)) {
    const found = [sample(`in${curve}`, 0.25), 1 - sample(`out${curve}`, 0.75)];
    for (const value of found) assert.ok(Math.abs(value - expected) < 1e-3, `${curve}: ${value}`);
    assert.ok(Math.abs(sample(`inOut${curve}`, 0.5) - 0.5) < 1e-3, curve);
  }
  assert.equal(
    sample((progress) => progress / 2, 0.5),
    0.25,
  );
});

scenario("no built-in curve jumps at either end", ({ runner, update }) => {
  const easings = Object.keys(QUARTER_WAY).flatMap((name) => [
    `in${name}`,
    `out${name}`,
    `inOut${name}`,
  ]);
  const points = easings.map((easing) => ({ easing, x: 0 }));
  const furtherThanAPixelFrom = (end) => points.filter(({ x }) => !(Math.abs(x - end) < 1));
  for (const point of points) runner.start(tween(point, { x: 10_000 }, 1e6, point.easing));
  update(1, 1e-3);
  assert.deepEqual(furtherThanAPixelFrom(0), []);
  update(1, 1e6 - 2e-3);
  assert.deepEqual([furtherThanAPixelFrom(10_000), runner.count], [[], easings.length]);
});

scenario("a curve that comes back to 0 ends at the start", ({ runner, update }) => {
  const ball = { y: 0.1, left: "8px", tint: 0x102030 };
  const hop = (progress) => Math.sin(progress * Math.PI);
  runner.start(tween(ball, { y: 50, left: "16px", tint: "#fff" }, 1, hop));
  update(1, 0.5);
  assert.deepEqual(ball, { y: 50, left: "16px", tint: 0xffffff });
  update(1, 0.5);
  assert.deepEqual([ball, runner.count], [{ y: 0.1, left: "8px", tint: 0x102030 }, 0]);
});
