// What is measured in JavaScript. The contenders are in contenders.mjs and gameplay.mjs.

/** What "no measurable cost" allows: about what two runs of one contender differ by. */
const NOISE = 1.05;

/** Its garbage is measured too. */
export const mixedGame = { work: "A whole update of a mixed game", n: 10_000, ours: "mixed" };

export const contests = [
  {
    work: "Generator resume",
    n: 10_000,
    ours: "resume",
    peers: { generators: 1.7, "redux-saga": 1 / 20, effection: 1 / 75 },
  },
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
  { ...mixedGame, peers: {} },
];

export const peerNames = {
  "async-lifetime": "an async function",
  await: "`await`",
  generators: "bare generators",
  heap: "generators on a binary heap",
  "saga-race": "redux-saga",
};
