// What the watchdog blames, on a clock that stalls as a busy machine's does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { Watchdog } = await importSource("src/run/watchdog.ts");

/**
 * Runs a program until it is warned of. `stateAt(step)` says how many updates it has begun and which
 * coroutine is executing. A step takes `milliseconds`, but for a stall of 3 s before step `stallAt`.
 */
function warningOf(stateAt, { milliseconds = 1, stallAt } = {}) {
  let state;
  let warning;
  const program = {
    currentName: () => state.name,
    currentLine: () => 1,
    updates: () => state.updates,
    describeWaits: () => [],
  };
  const watchdog = new Watchdog(program, ([{ text }]) => {
    warning = text;
  });
  let now = 0;
  for (let step = 0; !warning && now < 10_000; step++) {
    now += step === stallAt ? 3000 : milliseconds;
    state = stateAt(step);
    watchdog.check(now);
  }
  return { warning, now };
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
