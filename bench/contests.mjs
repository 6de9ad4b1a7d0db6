// What is measured. In each contest the first contender is ours, and the rest are its peers.

/**
 * @typedef {object} Contest
 * @property {string} work
 * @property {number} n
 * @property {string} ours
 * @property {string[]} peers
 */

/** @type {Contest[]} */
const withSleepers = [
  {
    work: "Beside 100,000 asleep",
    n: 100,
    ours: "resume-beside-sleepers",
    peers: ["resume"],
  },
  {
    work: "Scattered among 100,000 asleep",
    n: 100,
    ours: "resume-among-sleepers",
    peers: ["resume"],
  },
];

/** @type {Contest} In JavaScript, its garbage is measured too. */
export const mixedGame = {
  work: "A whole update of a mixed game",
  n: 10_000,
  ours: "mixed",
  peers: [],
};

/** @type {Contest[]} */
export const native = [
  { work: "Resume", n: 1_000, ours: "resume", peers: ["boost"] },
  {
    work: "Resume",
    n: 10_000,
    ours: "resume",
    peers: ["boost", "swapcontext", "lua"],
  },
  { work: "Resume", n: 100_000, ours: "resume", peers: ["boost"] },
  { work: "Stackless resume", n: 10_000, ours: "resume-stackless", peers: ["floor-resume"] },
  {
    work: "Start, one frame, finish",
    n: 1_000,
    ours: "lifetime",
    peers: ["boost-lifetime"],
  },
  ...withSleepers,
  {
    work: "After a trace is closed",
    n: 1_000,
    ours: "resume-once-traced",
    peers: ["resume"],
  },
  {
    work: "Eight bodies, shuffled",
    n: 10_000,
    ours: "resume-shuffled",
    peers: ["boost-shuffled"],
  },
  {
    work: "Beside a paused scope",
    n: 1_000,
    ours: "resume-beside-pause",
    peers: ["resume"],
  },
  { work: "Wake from a random timer", n: 10_000, ours: "timers", peers: ["floor-timers"] },
  { work: "Await a child", n: 100, ours: "await", peers: ["floor-await"] },
  { work: "Race a child and a delay", n: 1_000, ours: "race", peers: ["floor-race"] },
  { work: "One frame of a tween", n: 10_000, ours: "tween", peers: ["floor-tween"] },
  { work: "Test a condition", n: 10_000, ours: "condition", peers: ["floor-condition"] },
  mixedGame,
  {
    work: "A whole skip of 600 s, beside others",
    n: 100_000,
    ours: "skip",
    peers: ["skip-alone"],
  },
];

/**
 * The same work from C++, beside the hand-written loop and any other libraries that are at hand.
 * @param {string[]} libraries Keys of `LIBRARIES`.
 * @returns {Contest[]}
 */
export const cpp = (libraries) =>
  [
    { work: "Next frame", n: 10_000, name: "resume" },
    { work: "Test a condition", n: 10_000, name: "condition" },
    { work: "Wake from a random timer", n: 10_000, name: "timers" },
    { work: "Await a child", n: 100, name: "await" },
    { work: "Race a child and a delay", n: 1_000, name: "race" },
    { work: "One frame of a tween", n: 10_000, name: "tween" },
  ].map(({ work, n, name }) => ({
    work,
    n,
    ours: `cpp-${name}`,
    peers: [...libraries, "floor"].map((peer) => `${peer}-${name}`),
  }));

/** The libraries of c/libraries, each with a file by which its checkout is known. */
export const LIBRARIES = { tokoro: "include/tokoro.h", squid: "include/TaskManager.h" };

/** @type {Contest[]} */
export const js = [
  {
    work: "Generator resume",
    n: 10_000,
    ours: "resume",
    peers: ["resume-shared", "generators", "redux-saga", "effection"],
  },
  ...withSleepers,
  {
    work: "After the inspector is detached",
    n: 1_000,
    ours: "resume-once-inspected",
    peers: ["resume"],
  },
  { work: "One frame of a two-property tween", n: 10_000, ours: "tween", peers: ["tween.js"] },
  { work: "Wake from a random timer", n: 10_000, ours: "timers", peers: ["heap"] },
  {
    work: "Start, one frame, finish",
    n: 1_000,
    ours: "lifetime",
    peers: ["async-lifetime"],
  },
  { work: "Call a child", n: 100, ours: "call", peers: ["await"] },
  { work: "Race a child and a delay", n: 1_000, ours: "race", peers: ["saga-race"] },
  mixedGame,
];

/** @type {Contest[]} */
export const wasm = [{ work: "C resume", n: 1_000, ours: "resume", peers: ["fibers"] }];

/** @type {Record<string, string>} */
const PEER_NAMES = {
  "async-lifetime": "an async function",
  await: "`await`",
  boost: "Boost fibers",
  fibers: "bare fibers",
  floor: "hand-written C++20",
  generators: "bare generators",
  heap: "generators on a binary heap",
  lua: "Lua 5.4",
  resume: "the same without",
  "resume-shared": "the same with a shared function",
  "saga-race": "redux-saga racing two callbacks",
  "skip-alone": "the same without",
  squid: "SquidTasks",
  tokoro: "tokoro",
};

/** @param {string} peer */
export const nameOf = (peer) => PEER_NAMES[peer] ?? PEER_NAMES[peer.split("-")[0]] ?? peer;
