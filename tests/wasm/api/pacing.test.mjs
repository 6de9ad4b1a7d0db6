// Tickers and budgets.
import assert from "node:assert/strict";
import { waitForSeconds } from "framewise";
import { assertNear, atAnyRate, each, scenario } from "./support.mjs";

scenario(
  "a ticker counts 100 in ten seconds, as does a loop of timed waits",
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
    assert.deepEqual(counts, { ticker: 100, loop: 100 });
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

atAnyRate("beats that nobody waited for come as one wait, with their count", (context) => {
  const { runner, pass, log } = context;
  const ticker = runner.createTicker(0.1);
  runner.start(function* () {
    yield waitForSeconds(60.05);
    yield* each(ticker.wait(), (count) => log.push([count, runner.time]));
  });
  pass(60.25);
  assertNear(log, [
    [600, 60.05],
    [1, 60.1],
    [1, 60.2],
  ]);
});

scenario("a period of 0 or less beats once an update, and warns once", (context) => {
  const { runner, update, log, takeWarnings } = context;
  for (const period of [0, -1]) {
    runner.start(each, runner.createTicker(period).wait(), (count) =>
      log.push([runner.frame, count]),
    );
  }
  update(3);
  assert.deepEqual(log, [
    [2, 1],
    [2, 1],
    [3, 1],
    [3, 1],
  ]);
  assert.deepEqual(
    takeWarnings().map((text) => /period/.test(text)),
    [true],
  );
});

scenario(
  "a ticker recovers from a date that was passed as dt",
  ({ runner, update, log, takeWarnings }) => {
    runner.start(each, runner.createTicker(1).wait(), (count) => log.push(count));
    update(1, 1.8e12);
    assert.match(takeWarnings().join(), /maxWakes/);
    log.length = 0;
    update(12, 0.25);
    assert.deepEqual(log, [2 ** 31 - 1, 1, 1, 1]);
  },
  { maxWakes: 100 },
);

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
