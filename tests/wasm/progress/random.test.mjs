// Random scripts, whose every timer and effect is a part. Each is played unbroken, and then saved
// after every frame and loaded into a new runner. Durations are multiples of 0.05 s, so that many
// deadlines tie. SAVED_SCRIPTS sets how many scripts there are, and FIRST_SEED where they begin.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  all,
  createRunnerSync,
  race,
  spawn,
  TimeoutError,
  timeout,
  tween,
  waitForFrames,
  waitForSeconds,
  waitForSecondsUnscaled,
} from "framewise";
import { once, Progress, resumable, withProgress } from "framewise/progress";
import { settle } from "../api/support.mjs";

const COUNT = Number(process.env.SAVED_SCRIPTS ?? 60);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const LEAVES = ["effect", "effect", "sleep", "sleep", "unscaled", "tween", "frames"];
// A tween that is paused before it has caught up begins only as the pause ends, so it would take a
// shared value from a newer one. Games that flush before they pause do have shared tweens.
const HELD_LEAVES = ["effect", "effect", "sleep", "sleep", "unscaled", "ownTween", "frames"];
const BRANCHES = ["part", "loop", "rounds", "all", "race", "timeout", "spawn", "scope", "held"];

/** A script as data: a list of steps, of which some have lists of their own. */
function makeScript(seed) {
  let [state, count] = [Math.imul(seed, 0x9e3779b1), 0];
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (list) => list[below(list.length)];
  const flushes = seed % 3 === 0;
  const makeSteps = (...how) => Array.from({ length: 1 + below(3) }, () => makeStep(...how));
  function makeStep(depth, leaves) {
    const kind = pick(depth > 0 && below(4) <= depth ? BRANCHES : leaves);
    const step = { kind, name: `${kind} ${count++}`, seconds: (1 + below(6)) / 20, pick: below(3) };
    if (leaves.includes(kind)) return step;
    const isPair = ["all", "race", "spawn"].includes(kind);
    const inner = () => makeSteps(depth - 1, kind === "held" && !flushes ? HELD_LEAVES : leaves);
    // Often, so that many a pause begins in the last frame of a wait for frames.
    const opening = kind === "held" && below(2) ? [makeStep(0, ["frames"])] : [];
    return { ...step, first: [...opening, ...inner()], second: isPair ? inner() : [] };
  }
  const steps = makeSteps(3, LEAVES);
  return { steps, dt: pick([0.1, 0.125, 0.07, 0.25]), pauseAt: 1 + below(6), flushes };
}

const hasScope = ({ kind, first = [], second = [] }) =>
  kind === "scope" || kind === "held" || [...first, ...second].some(hasScope);

/** How each kind of step is played. `play` gives a generator for a list of steps. */
const STEPS = {
  effect: ({ name }, { note }) => once(name, () => note(name)),
  sleep: ({ name, seconds }) => once(name, waitForSeconds(seconds)),
  unscaled: ({ name, seconds }) => once(name, waitForSecondsUnscaled(seconds)),
  frames: ({ name, pick }) => once(name, waitForFrames(pick + 1)),
  tween({ name, seconds, pick }, { game }) {
    const ends = [{ x: 100 * seconds }, { y: -50 * seconds }, { x: -seconds, y: seconds }][pick];
    return once(name, tween(game.hero, ends, seconds, "inOutQuad"));
  },
  ownTween({ name, seconds }, { game }) {
    game.hero[name] ??= 0;
    return once(name, tween(game.hero, { [name]: 100 }, seconds, "outBack"));
  },
  part: ({ name, first }, { play }) => once(name, play, first),
  *loop({ name, first, pick }, { play }) {
    for (let round = 0; round <= pick; round++) yield once(`${name}.${round}`, play, first);
  },
  rounds: ({ name, first, pick }, { game, play }) =>
    once(name, function* () {
      yield once("begin", () => {
        game.rounds[name] = 0;
      });
      while (game.rounds[name] <= pick) {
        yield resumable("round", function* () {
          yield* play(first);
          game.rounds[name]++;
        });
      }
    }),
  all: ({ first, second }, { play }) => all([play(first), play(second)]),
  *race({ name, first, second }, { play, note }) {
    const { index } = yield once(name, race([play(first), play(second)]));
    yield once(`${name} won`, () => note(`${name} won by ${index}`));
  },
  *timeout({ name, seconds, first }, { play, note }) {
    try {
      yield once(name, timeout(2 * seconds, play(first)));
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
      yield once(`${name} late`, () => note(`${name} late`));
    }
  },
  spawn: ({ name, first, second, pick }, { play }) =>
    once(name, function* () {
      const child = yield spawn(once("child", play, first));
      yield once("head start", waitForSeconds(0.05));
      yield* play(second);
      if (pick > 0) yield child;
    }),
  scope: ({ name, first, pick }, { runner, play }) =>
    once(name, function* () {
      const scope = runner.currentScope.createScope();
      scope.timeScale = [0.5, 2, 1.5][pick];
      try {
        yield scope.start(play, first);
      } finally {
        scope.dispose();
      }
    }),
  // A pause is the game's state, so it is set again after a load, outside any part. It begins
  // within a frame, and ends within one or at the end of one.
  held: ({ name, first, seconds, pick }, { runner, play, pause, resume }) =>
    once(name, function* () {
      const scope = runner.currentScope.createScope();
      try {
        const child = scope.start(play, first);
        // A child that is paused at once cannot make its scopes again, which would have run on.
        const held = pick > 0 || first.some(hasScope) ? scope : child;
        yield once("before", waitForSeconds(seconds < 0.2 ? 0.0625 : 0.1));
        pause(held);
        const isCounted = Math.round(seconds * 20) % 2 === 0;
        yield once("pause", isCounted ? waitForFrames(pick + 1) : waitForSeconds(seconds));
        resume(held);
        yield child;
      } finally {
        scope.dispose();
      }
    }),
};

/** Loads a game into a new runner. Its `time` is the host's, which goes on across loads. */
function load(script, saved) {
  const { game, progress: savedProgress } = JSON.parse(saved);
  const progress = new Progress(savedProgress);
  const faults = [];
  const onFault = (fault) => faults.push(fault);
  const runner = createRunnerSync({ onError: onFault, onWarning: onFault });
  const loadedAt = game.time;
  const now = () => loadedAt + runner.rootScope.time;
  const note = (text) => void game.log.push(`${now().toFixed(6)} ${text}`);
  let heldInFlush;
  const pause = (held) => (heldInFlush ? heldInFlush.add(held) : held.pause());
  function resume(held) {
    heldInFlush?.delete(held);
    held.resume();
  }
  function catchUp() {
    heldInFlush = new Set();
    runner.flush();
    for (const held of heldInFlush) held.pause();
    heldInFlush = undefined;
  }
  function* play(steps) {
    const tools = { runner, game, play, note, pause, resume };
    for (const step of steps) yield STEPS[step.kind](step, tools);
  }
  function* whole() {
    yield* play(script.steps);
    note("end");
  }
  const handle = runner.start(withProgress(whole, progress));
  if (script.flushes) catchUp();
  const save = () => JSON.stringify({ game, progress });
  return {
    game,
    handle,
    frame() {
      if (game.frames++ === script.pauseAt) runner.rootScope.pause();
      runner.update(script.dt);
      runner.rootScope.resume();
      game.time = now();
      assert.deepEqual(faults, []);
    },
    quit() {
      const before = save();
      runner.dispose();
      assert.equal(save(), before);
      return before;
    },
  };
}

const NEW_GAME = JSON.stringify({
  game: { time: 0, frames: 0, log: [], rounds: {}, hero: { x: 0, y: 0 } },
});

/** Gives the number of effects. */
function compareRuns(script) {
  const unbroken = load(script, NEW_GAME);
  for (let saved = NEW_GAME; unbroken.handle.isRunning; ) {
    const loaded = load(script, saved);
    for (const each of [unbroken, loaded]) each.frame();
    assert.deepEqual(loaded.game.log, unbroken.game.log);
    assert.equal(loaded.handle.status, unbroken.handle.status);
    for (const axis of Object.keys(unbroken.game.hero)) {
      const [actual, expected] = [loaded, unbroken].map(({ game }) => game.hero[axis]);
      assert.ok(Math.abs(actual - expected) < 1e-6, `${axis} is ${actual}, not ${expected}`);
    }
    saved = loaded.quit();
  }
  assert.equal(unbroken.handle.status, "done");
  unbroken.quit();
  return unbroken.game.log.length - 1;
}

test(`${COUNT} random scripts, saved at every frame, do what they do unbroken`, async (t) => {
  let effects = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    try {
      effects += compareRuns(makeScript(seed));
    } catch (error) {
      t.diagnostic(`FIRST_SEED=${seed} SAVED_SCRIPTS=1 plays the script that failed`);
      throw error;
    }
    await settle();
  }
  t.diagnostic(`${effects} effects`);
  assert.ok(effects >= COUNT - 1);
});
