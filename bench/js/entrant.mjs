// What one worker does. Each contender has a worker, and so a heap and a JIT, to itself.
import { createRunner } from "framewise";
import { contenders, sleeper } from "./contenders.mjs";
import { gameplay } from "./gameplay.mjs";

const SAMPLE_MS = 100;
const WARM_UP_MS = 30;
const BATCH_WORK = 20_000;

/** @typedef {{ name: string, n: number, garbage?: boolean }} Request */

const tally = { count: 0 };
/** @type {(() => unknown) | undefined} */
let frame;

/**
 * Runs frames for a while, and returns the nanoseconds for each unit of work.
 * @param {() => unknown} run Gives a promise if its frame ends in microtasks.
 * @param {number} n
 * @param {number} milliseconds
 */
async function time(run, n, milliseconds) {
  tally.count = 0;
  const began = performance.now();
  let elapsed = 0;
  while (elapsed < milliseconds) {
    for (let work = 0; work < BATCH_WORK; work += n) {
      const rest = run();
      if (rest) await rest;
    }
    elapsed = performance.now() - began;
  }
  return (elapsed * 1e6) / tally.count;
}

/**
 * The bytes that a frame allocates, in Node. The few frames with a collection are left out.
 * @param {() => unknown} run
 */
async function garbageOf(run) {
  const { getHeapStatistics } = await import("node:v8");
  const growths = Array.from({ length: 600 }, () => {
    const before = getHeapStatistics().used_heap_size;
    run();
    return getHeapStatistics().used_heap_size - before;
  }).filter((bytes) => bytes >= 0);
  return growths.reduce((sum, bytes) => sum + bytes) / growths.length;
}

/**
 * Nanoseconds per coroutine of operations on `n` sleepers.
 * @param {number} n
 */
async function scaling(n) {
  const runner = await createRunner();
  const scope = runner.createScope();
  const startAll = () => Array.from({ length: n }, (_, i) => scope.start(sleeper, 1e6 + i));
  /** @type {Record<string, number>} */
  const figures = {};
  /** @type {<T>(name: string, operation: () => T) => T} */
  const measure = (name, operation) => {
    const began = performance.now();
    const result = operation();
    figures[name] = ((performance.now() - began) * 1e6) / n;
    return result;
  };
  const handles = measure("start", startAll);
  runner.update(1 / 60);
  measure("snapshot", () => runner.snapshot());
  measure("stop", () => handles.filter((handle) => handle.stop()));
  startAll();
  runner.update(1 / 60);
  measure("scope-stop", () => scope.stop());
  runner.dispose();
  return figures;
}

/**
 * Takes one sample, setting the contender up if this is the first.
 * @param {Request} request
 */
export async function answer({ name, n, garbage }) {
  if (name === "scaling") return scaling(n);
  frame ??= await { ...contenders, ...gameplay }[name](n, tally);
  await time(frame, n, WARM_UP_MS);
  return garbage ? garbageOf(frame) : time(frame, n, SAMPLE_MS);
}
