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

/** @type {Contest} In JavaScript, its garbage is measured too. */
export const mixedGame = {
  work: "A whole update of a mixed game",
  n: 10_000,
  ours: "mixed",
  peers: {},
};

/** @type {Contest[]} */
export const native = [
  { work: "Resume", n: 1_000, ours: "resume", peers: { boost: 0.8 } },
  {
    work: "Resume",
    n: 10_000,
    ours: "resume",
    peers: { boost: 0.7, swapcontext: 1 / 40, lua: null },
  },
  { work: "Resume", n: 100_000, ours: "resume", peers: { boost: 0.8 } },
  { work: "Stackless resume", n: 10_000, ours: "resume-stackless", peers: { "floor-resume": 3 } },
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
  {
    work: "Beside a paused scope",
    n: 1_000,
    ours: "resume-beside-pause",
    peers: { resume: NOISE },
  },
  { work: "Wake from a random timer", n: 10_000, ours: "timers", peers: { "floor-timers": 2.2 } },
  { work: "Await a child", n: 100, ours: "await", peers: { "floor-await": 6 } },
  { work: "Race a child and a delay", n: 1_000, ours: "race", peers: { "floor-race": 3.5 } },
  { work: "One frame of a tween", n: 10_000, ours: "tween", peers: { "floor-tween": 2.5 } },
  { work: "Test a condition", n: 10_000, ours: "condition", peers: { "floor-condition": 1.8 } },
  { work: "Next frame, from C++", n: 10_000, ours: "cpp-resume", peers: { "floor-resume": 2.5 } },
  { work: "Await a child, from C++", n: 100, ours: "cpp-await", peers: { "floor-await": 4 } },
  { work: "The race, from C++", n: 1_000, ours: "cpp-race", peers: { "floor-race": 2.5 } },
  mixedGame,
  {
    work: "A whole skip of 600 s, beside others",
    n: 100_000,
    ours: "skip",
    peers: { "skip-alone": 1.25 },
  },
];

/** @type {Contest[]} */
export const js = [
  {
    work: "Generator resume",
    n: 10_000,
    ours: "resume",
    peers: { generators: 1.7, "redux-saga": 1 / 20, effection: 1 / 75 },
  },
  ...withSleepers,
  {
    work: "After the inspector is detached",
    n: 1_000,
    ours: "resume-once-inspected",
    peers: { resume: NOISE },
  },
  { work: "One frame of a two-property tween", n: 10_000, ours: "tween", peers: { "tween.js": 1 } },
  { work: "Wake from a random timer", n: 10_000, ours: "timers", peers: { heap: 2.5 } },
  {
    work: "Start, one frame, finish",
    n: 1_000,
    ours: "lifetime",
    peers: { "async-lifetime": 2.5 },
  },
  { work: "Call a child", n: 100, ours: "call", peers: { await: 4 } },
  { work: "Race a child and a delay", n: 1_000, ours: "race", peers: { "saga-race": 0.35 } },
  mixedGame,
];

/** @type {Contest[]} */
export const wasm = [{ work: "C resume", n: 1_000, ours: "resume", peers: { fibers: 1 } }];

/** The most resident bytes that each of a million coroutines may take. */
export const memoryTargets = { stackful: 4700, stackless: 256 };

/** @type {Record<string, string>} */
const PEER_NAMES = {
  "async-lifetime": "an async function",
  await: "`await`",
  boost: "Boost fibers",
  "boost-lifetime": "Boost fibers",
  "boost-shuffled": "Boost fibers",
  fibers: "bare fibers",
  generators: "bare generators",
  heap: "generators on a binary heap",
  lua: "Lua 5.4",
  resume: "the same without",
  "saga-race": "redux-saga",
  "skip-alone": "the same without",
};

/** @param {string} peer */
export const nameOf = (peer) =>
  peer.startsWith("floor-") ? "hand-written C++20" : (PEER_NAMES[peer] ?? peer);
