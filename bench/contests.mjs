// What is measured. In each contest the first contender is ours, and the rest are its peers.

/**
 * @typedef {object} Contest
 * @property {string} work
 * @property {number} n
 * @property {string} ours
 * @property {Record<string, number | null>} peers The highest ratio of our time to each one's that
 *   meets the target, or null if there is no target.
 */

/** What "no measurable cost" allows: about what two runs of one contender differ by. */
const NOISE = 1.05;

/** @type {Contest[]} */
const withSleepers = [
  {
    work: "Beside 100,000 asleep",
    n: 100,
    ours: "resume-beside-sleepers",
    peers: { resume: 1.25 },
  },
  {
    work: "Scattered among 100,000 asleep",
    n: 100,
    ours: "resume-among-sleepers",
    peers: { resume: 1.25 },
  },
];

/** @type {Contest[]} */
export const native = [
  { work: "Resume", n: 1_000, ours: "resume", peers: { boost: 0.8 } },
  {
    work: "Resume",
    n: 10_000,
    ours: "resume",
    peers: { boost: 0.8, swapcontext: 1 / 40, lua: null },
  },
  { work: "Resume", n: 100_000, ours: "resume", peers: { boost: 0.8 } },
  { work: "Stackless resume", n: 10_000, ours: "resume-stackless", peers: { "c++20": 3 } },
  {
    work: "Start, one frame, finish",
    n: 1_000,
    ours: "lifetime",
    peers: { "boost-lifetime": 1.25 },
  },
  ...withSleepers,
  {
    work: "After a trace is closed",
    n: 1_000,
    ours: "resume-once-traced",
    peers: { resume: NOISE },
  },
  {
    work: "Eight bodies, shuffled",
    n: 10_000,
    ours: "resume-shuffled",
    peers: { "boost-shuffled": null },
  },
  { work: "Await", n: 100, ours: "await", peers: {} },
  { work: "Wake from a random timer", n: 10_000, ours: "timers", peers: {} },
];

/** @type {Contest[]} */
export const js = [
  {
    work: "Generator resume",
    n: 10_000,
    ours: "resume",
    peers: { generators: 2, "redux-saga": 1 / 20, effection: 1 / 75 },
  },
  ...withSleepers,
  {
    work: "After the inspector is detached",
    n: 1_000,
    ours: "resume-once-inspected",
    peers: { resume: NOISE },
  },
];

/** @type {Contest[]} */
export const wasm = [{ work: "C resume", n: 1_000, ours: "resume", peers: { fibers: 1 } }];

/** The most resident bytes that each of a million coroutines may take. */
export const memoryTargets = { stackful: 4700, stackless: 256 };

/** @type {Record<string, string>} */
export const peerNames = {
  boost: "Boost fibers",
  "boost-lifetime": "Boost fibers",
  "boost-shuffled": "Boost fibers",
  "c++20": "C++20 coroutines",
  fibers: "bare fibers",
  generators: "bare generators",
  lua: "Lua 5.4",
  resume: "the same without",
};
