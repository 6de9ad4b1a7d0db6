import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createRunner, waitForSeconds } from "framewise";

export const FRAME = 1 / 60;

/** Lets every promise that can settle do so. */
export const settle = nextTurn;

/**
 * A test with a runner of its own, on a virtual clock. It fails if an error or a warning has been
 * reported and not taken by `takeErrors` or `takeWarnings`.
 */
export function scenario(name, body, options = {}) {
  test(name, async (t) => {
    const log = [];
    const errors = [];
    const warnings = [];
    const runner = await createRunner({
      onError: (error, handle, chain) =>
        errors.push(Object.defineProperty({ error, handle }, "chain", { value: chain })),
      onWarning: (message) => warnings.push(message),
      ...(typeof options === "function" ? options(log) : options),
    });
    t.after(() => runner.dispose());
    await body({
      t,
      runner,
      log,
      takeErrors: () => errors.splice(0),
      takeWarnings: () => warnings.splice(0),
      update(count = 1, dt = FRAME) {
        for (let i = 0; i < count; i++) runner.update(dt);
      },
      /** Runs `seconds` at `rate` frames a second. The last frame may be a short one. */
      pass(seconds, rate) {
        const frames = seconds * rate;
        for (let i = 0; i < frames - 1e-9; i++) runner.update(Math.min(frames - i, 1) / rate);
      },
      /** Starts a coroutine, updates until it has ended, and gives its result. */
      async run(...task) {
        const handle = runner.start(...task);
        const { result } = handle;
        for (let i = 0; handle.isRunning; i++) {
          assert.ok(i < 10_000, "the coroutine never ended");
          runner.update(FRAME);
        }
        return result;
      },
    });
    assert.deepEqual(
      errors.map(({ error }) => error),
      [],
    );
    assert.deepEqual(warnings, []);
  });
}

/** A scenario for each of several frame rates, whose `pass(seconds)` runs at that rate. */
export function atAnyRate(name, body, options) {
  for (const rate of [0.1, 30, 60, 144]) {
    scenario(
      `${name}, at ${rate} frames a second`,
      (context) => body({ ...context, pass: (seconds) => context.pass(seconds, rate) }),
      options,
    );
  }
}

/** `deepEqual` for JSON data, with numbers rounded to nine places. */
export function assertNear(actual, expected) {
  const round = (_, value) => (Number.isFinite(value) ? Number(value.toFixed(9)) : value);
  const rounded = (data) => JSON.parse(JSON.stringify(data, round));
  assert.deepEqual(rounded(actual), rounded(expected));
}

/** Calls `act` from a timer, `seconds` after its start. */
export function* later(seconds, act) {
  yield waitForSeconds(seconds);
  act();
}

/** Calls `act` with the outcome of `wait`, again and again. */
export function* each(wait, act) {
  for (;;) act(yield wait);
}

export function* forever() {
  for (;;) yield;
}

/** Returns `value` in the update after `frames` more. */
export function* after(frames, value) {
  for (let i = 0; i < frames; i++) yield;
  return value;
}

export function* failAfter(frames, error) {
  yield* after(frames);
  throw error;
}

/** Yields `item`, and logs `name` as it ends in whatever way. */
export function* guarded(log, name, item = forever()) {
  try {
    return yield item;
  } finally {
    log.push(name);
  }
}

/** Yields `item`, and returns what that throws. */
export function* thrownBy(item) {
  try {
    yield item;
  } catch (error) {
    return error;
  }
  assert.fail("nothing was thrown");
}

/** Yields `item`, and logs what that gives or the name of what it throws. */
export function* logged(log, item) {
  try {
    log.push(yield item);
  } catch (error) {
    log.push(error.name);
  }
}

export function waitingFor(runner, handle) {
  return runner.snapshot().slots[handle.index].waitingFor;
}

/** A promise with its two ends. */
export function deferred() {
  const ends = {};
  ends.promise = new Promise((resolve, reject) => Object.assign(ends, { resolve, reject }));
  return ends;
}

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

/** Collects garbage until `isDone`, and returns whether that came about. */
export async function collectUntil(isDone) {
  for (let tries = 0; tries < 50; tries++) {
    await settle();
    gc();
    await settle();
    if (isDone()) return true;
  }
  return false;
}
