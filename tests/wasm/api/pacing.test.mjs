import assert from "node:assert/strict";
import { tween, tweenValue, waitForSeconds } from "framewise";
import { scenario, thrownBy, waitingFor } from "./support.mjs";

scenario(
  "a ticker counts 100 in ten seconds, where a loop of timed waits drifts",
  ({ runner, update }) => {
    const counts = { ticker: 0, loop: 0 };
    const ticker = runner.createTicker(0.1);
    runner.start(function* () {
      for (;;) counts.ticker += yield ticker.wait();
    });
    runner.start(function* () {
      for (; ; counts.loop++) yield waitForSeconds(0.1);
    });
    update(625, 0.016);
    assert.deepEqual(counts, { ticker: 100, loop: 89 });
    assert.throws(() => runner.createTicker(0), /above zero/);
  },
);

scenario(
  "a ticker counts 240 in a minute of uneven frames, and is never a frame late",
  ({ runner, update }) => {
    const ticker = runner.createTicker(0.25);
    let periods = 0;
    runner.start(function* () {
      for (;;) {
        const passed = yield ticker.wait();
        periods += passed;
      }
    });
    update(1, 0);
    for (let frame = 0, milliseconds = 0; milliseconds < 60_000; frame++) {
      const length = Math.min(
        frame === 500 ? 2000 : 5 + ((frame * 37) % 41),
        60_000 - milliseconds,
      );
      milliseconds += length;
      update(1, length / 1000);
      assert.equal(periods, Math.floor(milliseconds / 250));
    }
    assert.equal(periods, 240);
  },
);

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
    assert.equal(values[1], 1);
    return values[0];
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

scenario("a tween's faults are thrown where they are written, or at the yield", async ({ run }) => {
  assert.throws(() => tween({ x: 0 }, { x: 1 }, 1, "bouncy"), /expected an easing.*"bouncy"/);
  assert.throws(() => tween({ x: 0 }, { x: "1" }, 1), /end value of x/);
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

scenario(
  "a budget spreads work over frames, and is shared",
  ({ runner, update, log }) => {
    const budget = runner.createBudget(0.0025);
    function* work(pieces) {
      for (let i = 0; i < pieces; i++) {
        yield budget.wait();
        log.push(runner.frame);
      }
    }
    runner.start(work, 4);
    runner.start(work, 1);
    update();
    assert.deepEqual([log, budget.isSpent], [[1, 1, 1], true]);
    update();
    assert.deepEqual([log, runner.count], [[1, 1, 1, 2, 2], 0]);
  },
  // Each piece of work takes a millisecond.
  (log) => ({ now: () => log.length }),
);
