// What the watchdog blames, on a clock that stalls as a busy machine's does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { Watchdog } = await importSource("src/run/watchdog.ts");

/**
 * Runs a program until it is warned of. `stateAt(step)` says how many updates it has begun and which
 * coroutine is executing, and may give the line of a `loop` that goes round, which it just `enters`.
 * A step takes `milliseconds`, but for a stall of 3 s before step `stallAt`.
 */
function warningOf(stateAt, { milliseconds = 1, stallAt } = {}) {
  let state;
  let warning;
  let line;
  let loops;
  const program = {
    currentName: () => state.name,
    currentLine: () => 1,
    updates: () => state.updates,
    describeWaits: () => [],
    count: () => ({ coroutines: state.coroutines ?? 0 }),
    watchLoops(watched) {
      loops = watched;
    },
  };
  const fail = (...said) => {
    [warning, line] = said;
  };
  const watchdog = new Watchdog(program, { warn: ([{ text, line }]) => fail(text, line), fail });
  let now = 0;
  for (let step = 0; !warning && now < 10_000; step++) {
    now += step === stallAt ? 3000 : milliseconds;
    state = stateAt(step);
    if (state.enters) loops?.enter(state.loop);
    if (state.loop) loops?.turn(state.loop, state.loop);
    watchdog.check(now);
  }
  return { warning, line, now };
}

/** Each update is one step of main, and nine of a coroutine. */
const updating = (step) => ({
  updates: Math.floor(step / 10),
  name: step % 10 ? "bystander" : undefined,
});
const stuckAfterUpdates = (name) => (step) => (step < 100 ? updating(step) : { updates: 10, name });

test("a loop of updates is blamed on main, wherever the worker is stalled", () => {
  for (const stallAt of [undefined, 5, 505, 1505, 1510, 1999, 2003]) {
    assert.match(warningOf(updating, { stallAt }).warning, /^A loop in main has updated/);
  }
});

test("an endless loop after some updates is not taken for a loop of updates", () => {
  for (const stallAt of [undefined, 505, 1505]) {
    assert.match(warningOf(stuckAfterUpdates(), { stallAt }).warning, /endless loop in main/);
    assert.match(warningOf(stuckAfterUpdates("hero"), { stallAt }).warning, /coroutine "hero"/);
  }
});

test("an endless loop is reported after 2 s, also when its steps are slow", () => {
  for (const milliseconds of [1, 200]) {
    const { warning, now } = warningOf(() => ({ updates: 1, name: "hero" }), { milliseconds });
    assert.match(warning, /endless loop in coroutine "hero"/);
    assert.equal(now, milliseconds + 2000);
  }
});

/** The loop on line 10 calls a helper, whose loop on line 20 goes round `turns` times. */
const callingHelper = (turns) => (step) => {
  const turn = step % (turns + 1);
  return { updates: 0, loop: turn ? 20 : 10, enters: turn === 1 };
};

test("the endless loop is blamed, and not one that it runs, nor one that has ended", () => {
  for (const turns of [1, 7, 600]) assert.equal(warningOf(callingHelper(turns)).line, 10);
  const afterLongLoop = (step) =>
    step < 1200
      ? { updates: 0, loop: 5 }
      : { ...callingHelper(7)(step), ...(step === 1200 && { loop: 10, enters: true }) };
  assert.equal(warningOf(afterLongLoop).line, 10);
});

test("in a loop of updates, the endless loop of a coroutine that waits is not blamed", () => {
  const loopAt = (step) => [10, 30, 30, 30, 30, 30, 30, 30, 30, 20][step % 10];
  const { warning, line } = warningOf((step) => {
    const loop = loopAt(step);
    const name = loop === 30 ? "bystander" : undefined;
    return { updates: Math.floor(step / 10), loop, enters: loop === 20, name };
  });
  assert.deepEqual([warning.slice(0, 14), line], ["A loop in main", 10]);
});

test("a run ends once it has more than 250,000 of anything", () => {
  const { warning, now } = warningOf((step) => ({ name: "rain", coroutines: step * 1000 }));
  assert.match(warning, /limit of 250,000 coroutines at once: is there a loop in coroutine "rain"/);
  assert.equal(now, 260);
});
