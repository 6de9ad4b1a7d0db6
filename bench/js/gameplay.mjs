// The JS contenders for the waits that gameplay is made of: ours, each followed by its peer. The
// work is that of bench/c/gameplay.c. Ours write a generator function inside each start call, as
// games do. The peers share one function, which is faster.
import { Group, Tween } from "@tweenjs/tween.js";
import { call, createRunner, race, spawn, tween, waitForSeconds } from "framewise";
import { runSaga } from "redux-saga";
import * as saga from "redux-saga/effects";

/** @typedef {{ count: number }} Tally */
/** @typedef {(n: number, tally: Tally) => Promise<() => unknown>} Contender Gives its frame. */

export const FRAME = 1 / 60;
const AWAITS_PER_FRAME = 100;
const RACE_SECONDS = 5;
const TWEEN_SECONDS = 10;

let seed = 1;

/** From 0.05 to 1.05. */
function randomSeconds() {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return 0.05 + (seed >>> 8) / 2 ** 24;
}

/**
 * The frame of a runner on which `startOne` has been called `n` times.
 * @param {number} n
 * @param {(runner: import("framewise").Runner) => unknown} startOne
 */
async function gameOf(n, startOne) {
  const runner = await createRunner();
  for (let i = 0; i < n; i++) startOne(runner);
  return () => runner.update(FRAME);
}

/** The peers have no frames, so they get the cheapest kind: a list of callbacks. */
export function frameClock() {
  /** @type {(() => void)[]} */
  let waiting = [];
  return {
    wait: (/** @type {() => void} */ callback) => void waiting.push(callback),
    tick() {
      const due = waiting;
      waiting = [];
      for (const callback of due) callback();
    },
  };
}

/**
 * Moves the top of a binary heap down to its place.
 * @param {{ deadline: number }[]} heap
 */
function sinkTop(heap) {
  const top = heap[0];
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1].deadline < heap[child].deadline) child++;
    if (heap[child].deadline >= top.deadline) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = top;
}

function* oneFrame() {
  yield;
}

/** @param {number} seconds */
function* shot(seconds) {
  yield waitForSeconds(seconds);
}

function* entity() {
  const body = { x: 0.5 };
  for (;;) {
    yield waitForSeconds(randomSeconds());
    yield tween(body, { x: body.x + 10 }, randomSeconds(), "inOutQuad");
    yield race([call(shot, randomSeconds()), waitForSeconds(randomSeconds())]);
    yield spawn(shot, randomSeconds());
  }
}

/** @type {Record<string, Contender>} */
export const gameplay = {
  async tween(n, tally) {
    const update = await gameOf(n, (runner) =>
      runner.start(function* () {
        const sprite = { x: 0.5, y: 0.5 };
        for (;;) yield tween(sprite, { x: sprite.x + 100, y: sprite.y + 50 }, TWEEN_SECONDS);
      }),
    );
    return () => {
      update();
      tally.count += n;
    };
  },

  async "tween.js"(n, tally) {
    const group = new Group();
    let milliseconds = 0;
    for (let i = 0; i < n; i++) {
      const motion = new Tween({ x: 0.5, y: 0.5 }).to({ x: 100.5, y: 50.5 }, 1000 * TWEEN_SECONDS);
      group.add(motion.repeat(Infinity).start(0));
    }
    return () => {
      milliseconds += 1000 * FRAME;
      group.update(milliseconds);
      tally.count += n;
    };
  },

  timers: (n, tally) =>
    gameOf(n, (runner) =>
      runner.start(function* () {
        for (;;) {
          yield waitForSeconds(randomSeconds());
          tally.count++;
        }
      }),
    ),

  async heap(n, tally) {
    /** @returns {Generator<number, never>} */
    function* sleeper() {
      for (;;) {
        yield randomSeconds();
        tally.count++;
      }
    }
    const heap = Array.from({ length: n }, () => ({ deadline: 0, generator: sleeper() }));
    let now = 0;
    return () => {
      now += FRAME;
      while (heap[0].deadline <= now) {
        heap[0].deadline = now + heap[0].generator.next().value;
        sinkTop(heap);
      }
    };
  },

  async lifetime(n, tally) {
    const runner = await createRunner();
    function* brief() {
      yield;
      tally.count++;
    }
    return () => {
      for (let i = 0; i < n; i++) runner.start(brief);
      runner.update(FRAME);
    };
  },

  async "async-lifetime"(n, tally) {
    /** @param {Promise<void>} nextFrame */
    async function brief(nextFrame) {
      await nextFrame;
      tally.count++;
    }
    let beginFrame = () => {};
    return () => {
      const endLatest = beginFrame;
      /** @type {Promise<void>} */
      const nextFrame = new Promise((resolve) => {
        beginFrame = resolve;
      });
      for (let i = 0; i < n; i++) brief(nextFrame);
      endLatest();
      return Promise.resolve();
    };
  },

  call(n, tally) {
    function* one() {
      return 1;
    }
    return gameOf(n, (runner) =>
      runner.start(function* () {
        for (;;) {
          for (let i = 0; i < AWAITS_PER_FRAME; i++) {
            const result = yield call(one);
            tally.count += Number(result);
          }
          yield;
        }
      }),
    );
  },

  async await(n, tally) {
    const one = async () => 1;
    async function awaiter() {
      for (let i = 0; i < AWAITS_PER_FRAME; i++) {
        const result = await one();
        tally.count += result;
      }
    }
    return () => Promise.all(Array.from({ length: n }, awaiter));
  },

  race: (n, tally) =>
    gameOf(n, (runner) =>
      runner.start(function* () {
        for (;;) {
          const { index } = yield* race([call(oneFrame), waitForSeconds(RACE_SECONDS)]);
          if (index === 0) tally.count++;
        }
      }),
    ),

  async "saga-race"(n, tally) {
    const clock = frameClock();
    const nextFrame = saga.cps(clock.wait);
    // Two bare callbacks, of which one never comes: it starts no child, and sets no timer.
    const never = saga.cps(() => {});
    /** @returns {Generator<unknown, never, unknown[]>} */
    function* racer() {
      for (;;) {
        const [, isLate] = yield saga.race([nextFrame, never]);
        if (!isLate) tally.count++;
      }
    }
    for (let i = 0; i < n; i++) runSaga({}, racer);
    return clock.tick;
  },

  /** Counted by the update. Each entity has a scope, and every tenth is paused in mid-life. */
  async mixed(n, tally) {
    const runner = await createRunner();
    const scopes = Array.from({ length: n }, () => runner.createScope());
    for (const scope of scopes) scope.start(entity);
    for (let frame = 0; frame < 300; frame++) runner.update(FRAME);
    for (let i = 0; i < n; i += 10) scopes[i].pause();
    return () => {
      runner.update(FRAME);
      tally.count++;
    };
  },
};
