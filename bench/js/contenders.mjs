// The JS contenders for the bare yield. Each starts `n` coroutines that count and wait one frame,
// and returns the function that runs a frame. Ours write the generator function inside the start
// call, as games do. That is the slower way, since each such function has a prototype of its own.
import { action, run } from "effection";
import { createRunner, waitForSeconds } from "framewise";
import { runSaga } from "redux-saga";
import { cps } from "redux-saga/effects";
import { frameClock } from "./gameplay.mjs";

/** @typedef {{ count: number }} Tally */

const SLEEPERS = 100_000;

/** @param {Tally} tally */
function* counter(tally) {
  for (;;) {
    tally.count++;
    yield;
  }
}

/** @param {number} seconds */
export function* sleeper(seconds) {
  yield waitForSeconds(seconds);
}

/**
 * @param {number} n
 * @param {Tally} tally
 */
async function runnerOfCounters(n, tally, sleepersEach = 0) {
  const runner = await createRunner();
  for (let i = 0; i < n; i++) {
    runner.start(function* () {
      for (;;) {
        tally.count++;
        yield;
      }
    });
    for (let j = 0; j < sleepersEach; j++) runner.start(sleeper, 1e9 + runner.count);
  }
  return runner;
}

/** @type {Record<string, (n: number, tally: Tally) => Promise<() => void>>} */
export const contenders = {
  async resume(n, tally) {
    const runner = await runnerOfCounters(n, tally);
    return () => runner.update(1 / 60);
  },

  async "resume-shared"(n, tally) {
    const runner = await createRunner();
    for (let i = 0; i < n; i++) runner.start(counter, tally);
    return () => runner.update(1 / 60);
  },

  async "resume-beside-sleepers"(n, tally) {
    const runner = await runnerOfCounters(n, tally);
    for (let i = 0; i < SLEEPERS; i++) runner.start(sleeper, 1e9 + i);
    return () => runner.update(1 / 60);
  },

  async "resume-among-sleepers"(n, tally) {
    const runner = await runnerOfCounters(n, tally, SLEEPERS / n);
    return () => runner.update(1 / 60);
  },

  async "resume-once-inspected"(n, tally) {
    const { shareRunner } = await import("framewise/inspector");
    const runner = await runnerOfCounters(n, tally);
    const { port1 } = new MessageChannel();
    const detach = shareRunner(runner, port1);
    runner.update(1 / 60);
    detach();
    port1.close();
    return () => runner.update(1 / 60);
  },

  async generators(n, tally) {
    const generators = Array.from({ length: n }, () => counter(tally));
    return () => {
      for (let i = 0; i < n; i++) generators[i].next();
    };
  },

  async "redux-saga"(n, tally) {
    const clock = frameClock();
    const nextFrame = cps(clock.wait);
    function* saga() {
      for (;;) {
        tally.count++;
        yield nextFrame;
      }
    }
    for (let i = 0; i < n; i++) runSaga({}, saga);
    return clock.tick;
  },

  async effection(n, tally) {
    const clock = frameClock();
    const nothing = () => {};
    /** @type {import("effection").Operation<void>} */
    const nextFrame = action((resolve) => {
      clock.wait(resolve);
      return nothing;
    });
    function* operation() {
      for (;;) {
        tally.count++;
        yield* nextFrame;
      }
    }
    for (let i = 0; i < n; i++) run(operation);
    return clock.tick;
  },
};
