// A troupe is a random program: generators that each draw what to do next from a seed, and keep a
// timed log. One seed is played in several ways, and the logs must agree.
import assert from "node:assert/strict";
import {
  all,
  call,
  createRunner,
  race,
  StoppedError,
  spawn,
  TimeoutError,
  timeout,
  tween,
  waitForFrames,
  waitForPhase,
  waitForSeconds,
  waitForSecondsUnscaled,
  waitUntil,
} from "framewise";

export const SEEDS = Number(process.env.TIMING_SEEDS ?? 100);

const MOST_ACTORS = 30;
/** Many of these add up to one another on paper, and so make ties. */
const SPANS = [0.02, 0.1, 0.1, 0.11, 0.2, 0.25, 0.3, 1 / 3, 0.5, 1, 0.001];

/** Each action gives what to yield, or else is done at once. */
const IN_TIME = {
  seconds: ({ span }) => waitForSeconds(span),
  unscaled: ({ span }) => waitForSecondsUnscaled(span),
  tween: ({ self, span, pick }) => {
    self.isMoving = true;
    return tween(self, { x: pick([-5, 20, 90]) }, span);
  },
  cut: ({ self, span, pick }) => {
    self.isMoving = true;
    return timeout(span, tween(self, { x: pick([-5, 20, 90]) }, pick(SPANS)));
  },
  fixed: () => waitForPhase("fixed"),
  tick: ({ self, span, runner }) => {
    self.ticker ??= runner.createTicker(span);
    return self.ticker.wait();
  },
  timeout: ({ span, cast }) => timeout(span, cast()),
  race: ({ span, cast }) => race([cast(), waitForSeconds(span)]),
  all: ({ cast }) => all([cast(), cast()]),
  await: ({ cast }) => cast(),
  spawn: ({ cast }) => spawn(cast()),
  send: ({ self, span, channel }) => timeout(span, channel.send(self.id)),
  receive: ({ span, channel }) => timeout(span, channel.receive()),
  start: ({ scope, cast }) => void scope.start(cast()),
  stop: ({ other }) => void other.handle?.stop(),
  pause: ({ scope, span, stage }) => {
    stage.start(function* () {
      yield waitForSecondsUnscaled(span);
      scope.resume();
    });
    scope.pause();
  },
  freeze: ({ other, span, stage }) => {
    stage.start(function* () {
      yield waitForSecondsUnscaled(span);
      other.handle?.resume();
    });
    other.handle?.pause();
  },
  stun: ({ scope, span }) => scope.pauseFor(span),
  scale: ({ scope, pick }) => {
    scope.timeScale = pick([0, 0.1, 0.5, 1, 2, 3]);
  },
  dispose: ({ scope, pick }) => void (pick([true, false, false, false]) && scope.dispose()),
};

const IN_FRAMES = {
  ...IN_TIME,
  frames: ({ pick }) => waitForFrames(pick([1, 2, 7])),
  noTime: () => waitForSeconds(0),
  until: ({ pick }) => {
    let tests = pick([0, 3, 8]);
    return waitUntil(() => tests-- <= 0);
  },
};

function picker(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return choices[(state >>> 12) % choices.length];
  };
}

/**
 * Plays a troupe, and gives its log. `drive(runner, stage)` passes the time, `stage` being the
 * scope around it all. With `usesFrames` it also waits for frames and conditions.
 */
export async function playTroupe(seed, { usesFrames, ...options }, drive) {
  const errors = [];
  const runner = await createRunner({
    ...options,
    onError: (error) => errors.push(error),
    // An actor may well draw a spawn as its last action.
    onWarning: (message) => message.includes("never ran") || errors.push(message),
  });
  const actions = Object.entries(usesFrames ? IN_FRAMES : IN_TIME);
  const stage = runner.createScope();
  const scopes = [stage.createScope(), stage.createScope()];
  scopes.push(scopes[0].createScope());
  const channel = runner.createChannel({ capacity: seed % 2 });
  const [actors, log] = [[], []];

  // A tween that is stopped or paused keeps what it last showed, which follows frames.
  const shownBy = ({ isMoving, x }) => (isMoving && !usesFrames ? 0 : x);

  function* perform(self) {
    const pick = picker(seed * 64 + self.id);
    self.handle = runner.current;
    try {
      for (let steps = pick([2, 5, 8, 12]); steps > 0; steps--) {
        const [name, action] = pick(actions);
        const drawn = { span: pick(SPANS), scope: pick(scopes), other: pick(actors) };
        const wait = action({ ...drawn, self, pick, cast, runner, stage, channel });
        // One that has disposed of its own scope would go on by the clocks outside.
        if (!self.handle.isRunning) return;
        const outcome = wait && (yield* outcomeOf(wait));
        self.isMoving = false;
        log.push({ what: `${self.id} ${name} ${outcome}`, time: runner.time, x: self.x });
      }
    } finally {
      log.push({ what: `${self.id} ended`, time: 0, x: shownBy(self) });
    }
  }

  function cast() {
    if (actors.length === MOST_ACTORS) return waitForSeconds(0.1);
    actors.push({ id: actors.length, x: 0 });
    return call(perform, actors.at(-1));
  }

  for (let i = 0; i < 5; i++) scopes[i % scopes.length].start(cast());
  drive(runner, stage);
  const played = [
    ...log,
    ...actors.map((each) => ({ what: `${each.id} is at`, time: 0, x: shownBy(each) })),
  ];
  runner.dispose();
  assert.deepEqual(errors, []);
  return played;
}

function* outcomeOf(wait) {
  try {
    const value = yield wait;
    return typeof value === "number" ? value : value?.index;
  } catch (error) {
    if (error instanceof TimeoutError) return "timeout";
    if (error instanceof StoppedError) return "stopped";
    throw error;
  }
}

export function assertSameLog(actual, expected, context) {
  const words = (log) => log.map(({ what }) => what);
  assert.deepEqual(words(actual), words(expected), context);
  actual.forEach(({ what, time, x }, i) => {
    const isAlike =
      Math.abs(time - expected[i].time) <= 1e-6 && Math.abs(x - expected[i].x) <= 1e-4;
    assert.ok(
      isAlike,
      `${context}: ${what} at ${time} with ${x}, not ${JSON.stringify(expected[i])}`,
    );
  });
}
