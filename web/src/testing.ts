// The entry `framewise/testing`, which runs frames on virtual time and turns a failure that nobody
// received into a rejection. It also checks that a script survives being saved. It is bundled apart,
// so it takes only types from the layers that hold state, and reaches a runner through its members.
import {
  checkFunction,
  checkNumber,
  checkOptionNames,
  describe,
  isObject,
  POSITIVE,
  wrongType,
  ZERO_OR_MORE,
} from "./base/values.ts";
import type { Handle } from "./coroutines/handle.ts";
import type { Task } from "./coroutines/wait.ts";
import { createRunner } from "./index.ts";
import { fromText, toText } from "./progress/results.ts";
import { Progress, withProgress } from "./progress.ts";
import type { Runner } from "./runner/runner.ts";

/** What `advance` accepts. */
export interface AdvanceOptions {
  /** The length of a frame in seconds: 1/60. */
  dt?: number;
}

/** What `runUntilDone` and `checkSaves` accept. */
export interface RunUntilDoneOptions extends AdvanceOptions {
  /** The virtual time after which it gives up: 60 seconds. */
  maxSeconds?: number;
}

const FRAME = 1 / 60;
/** The part of a frame that counts as a rounding error. */
const SLACK = 1e-6;
const MOST_LISTED = 20;
/** How far two numbers of a game's state may differ by rounding, as a part of the larger or of 1. */
const ROUNDING = 1e-9;
/** The smallest valid module: the magic number and the version. */
const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

/**
 * Resolves in a later task, and so after every chain of promises that can settle. Fake timers
 * replace each of the usual ways to get one, and Jest's jsdom has no `MessageChannel`, but nothing
 * replaces the WebAssembly compiler.
 */
const nextTask = () => WebAssembly.compile(EMPTY_MODULE);

function checkRunner(call: string, runner: Runner): void {
  if (!runner?.reports) throw wrongType(call, "a runner, from await createRunner()", runner);
  if (runner.reports.watcher) {
    throw new Error(`${call}: this runner is being advanced already. Is an await missing?`);
  }
}

/** Lets promises settle, and then throws the failure that nobody received, if there is one. */
async function settle({ reports }: Runner): Promise<void> {
  await nextTask();
  const { unheard } = reports;
  reports.unheard = undefined;
  if (unheard) throw unheard.error;
}

/** Runs frames until `seconds` have passed, or `awaited` has ended. The last may be a short one. */
async function runFrames(runner: Runner, seconds: number, dt: number, awaited?: Handle) {
  const { isPlaying, reports } = runner;
  // Frames from the real clock would come between these.
  runner.pause();
  reports.watcher = { awaited };
  try {
    await settle(runner);
    const frames = seconds / dt;
    for (let done = 0; done < frames - SLACK && awaited?.isRunning !== false; done++) {
      runner.runFrame(frames - done > 1 - SLACK ? dt : seconds - done * dt);
      await settle(runner);
    }
  } finally {
    reports.watcher = undefined;
    if (isPlaying) runner.play();
  }
}

/** A line for each coroutine that has yet to end, with that of `first` first. */
function listWaits(runner: Runner, first: Handle): string {
  const slots = runner.snapshot().slots.filter(({ status }) => status === "running");
  slots.sort((a, b) => Number(b.index === first.index) - Number(a.index === first.index));
  const lines = slots.slice(0, MOST_LISTED).map(({ name, state, waitingFor }) => {
    return `\n  ${name}${state === "paused" ? " (paused)" : ""}: ${waitingFor ?? "its turn"}`;
  });
  if (slots.length > MOST_LISTED) lines.push(`\n  and ${slots.length - MOST_LISTED} more`);
  return lines.join("");
}

/**
 * Runs `seconds` of frames as `play` would, on virtual time, and lets promises settle between them.
 * It rejects with any failure that nobody received, such as an assertion's inside a coroutine.
 */
export async function advance(
  runner: Runner,
  seconds: number,
  options: AdvanceOptions = {},
): Promise<void> {
  checkRunner("advance", runner);
  checkNumber("advance's seconds", seconds, ZERO_OR_MORE);
  checkOptionNames("advance", options, ["dt"]);
  await runFrames(runner, seconds, checkNumber("advance's dt", options.dt ?? FRAME, POSITIVE));
}

function readLimits(call: string, options: RunUntilDoneOptions): Required<RunUntilDoneOptions> {
  checkOptionNames(call, options, ["dt", "maxSeconds"]);
  const { dt = FRAME, maxSeconds = 60 } = options;
  checkNumber(`${call}'s dt`, dt, POSITIVE);
  if (maxSeconds !== Infinity) checkNumber(`${call}'s maxSeconds`, maxSeconds, ZERO_OR_MORE);
  return { dt, maxSeconds };
}

/**
 * As `advance`, until the coroutine of `handle` ends, and gives its result. If `maxSeconds` pass
 * first, it rejects with what each coroutine is waiting for.
 */
export async function runUntilDone<T>(
  runner: Runner,
  handle: Handle<T>,
  options: RunUntilDoneOptions = {},
): Promise<T> {
  checkRunner("runUntilDone", runner);
  if (typeof handle?.isRunning !== "boolean") {
    throw wrongType("runUntilDone", "a handle, from runner.start", handle);
  }
  const { dt, maxSeconds } = readLimits("runUntilDone", options);
  await runFrames(runner, maxSeconds, dt, handle);
  // Not read sooner: after giving up, it would hide a later failure by receiving it.
  if (!handle.isRunning) return handle.result;
  const waits = listWaits(runner, handle);
  throw new Error(`"${handle.name}" has not ended after ${maxSeconds} s. Still waiting:${waits}`);
}

/** Where two values of JSON data first differ, in words, or undefined if they do not. */
function difference(path: string, actual: unknown, expected: unknown): string | undefined {
  if (isObject(actual) && isObject(expected) && Array.isArray(actual) === Array.isArray(expected)) {
    const [given, wanted] = [actual, expected].map((each) => new Map(Object.entries(each)));
    for (const key of new Set([...wanted.keys(), ...given.keys()])) {
      const found = difference(`${path}.${key}`, given.get(key), wanted.get(key));
      if (found) return found;
    }
    return undefined;
  }
  const isNear =
    typeof actual === "number" &&
    typeof expected === "number" &&
    Math.abs(actual - expected) <= ROUNDING * Math.max(Math.abs(actual), Math.abs(expected), 1);
  if (isNear || actual === expected) return undefined;
  return `${path} is ${describe(actual)}, but ${describe(expected)} in the unbroken run`;
}

const copyOf = <T>(value: T, name: string) =>
  fromText(toText(value, () => `checkSaves: the ${name}`)) as T;

/** A game's state, and the text of its script's progress. */
interface Saved<State> {
  state: State;
  progress?: string;
}

/** Starts a script in a new runner, as a game does after loading, and gives it to `use`. */
async function withLoaded<State, T>(
  script: (state: State, runner: Runner) => Task,
  saved: Saved<State>,
  use: (runner: Runner, handle: Handle, save: () => Saved<State>) => Promise<T>,
): Promise<T> {
  const runner = await createRunner();
  try {
    const state = copyOf(saved.state, "state");
    const progress = new Progress(saved.progress);
    const handle = runner.start(withProgress(() => script(state, runner), progress));
    // The script catches up before the frame, which so counts for a wait for frames too.
    runner.reports.watcher = {};
    runner.flush();
    runner.reports.watcher = undefined;
    return await use(runner, handle, () => ({
      state: copyOf(state, "state"),
      progress: JSON.stringify(progress),
    }));
  } finally {
    runner.dispose();
  }
}

/**
 * Checks that a script can be saved at any moment. It runs `script(state, runner)` to its end twice,
 * each time from a copy of `state`, which is JSON data: once unbroken, and once saved after every
 * frame and loaded into a new runner. It rejects unless both end in the same frame, with the same
 * state and result. It gives that state.
 */
export async function checkSaves<State>(
  script: (state: State, runner: Runner) => Task,
  state: State,
  options: RunUntilDoneOptions = {},
): Promise<State> {
  checkFunction("checkSaves", script);
  const { dt, maxSeconds } = readLimits("checkSaves", options);
  const unbroken = await withLoaded(script, { state }, async (runner, handle, save) => {
    const result = await runUntilDone(runner, handle, { dt, maxSeconds });
    return { result: copyOf(result, "result"), frames: runner.frame, state: save().state };
  });

  let saved: Saved<State> = { state };
  for (let frames = 0, hasEnded = false; !hasEnded; ) {
    saved = await withLoaded(script, saved, async (runner, handle, save) => {
      await runFrames(runner, dt, dt, handle);
      frames += runner.frame;
      hasEnded = !handle.isRunning;
      if (!hasEnded && frames < unbroken.frames) return save();
      const fault = hasEnded
        ? (difference("state", save().state, unbroken.state) ??
          difference("the result", copyOf(await handle.result, "result"), unbroken.result) ??
          difference("the last frame", frames, unbroken.frames))
        : `it has not ended after the unbroken run's ${frames} frames. Is each timed wait a part? ` +
          `Still waiting:${listWaits(runner, handle)}`;
      if (fault) throw new Error(`checkSaves: when the script is saved at every frame, ${fault}`);
      return save();
    });
  }
  return unbroken.state;
}
