// The entry `framewise/testing`, which runs frames on virtual time and turns a failure that nobody
// received into a rejection. It is bundled apart, so it takes only types from the layers that hold
// state, and reaches a runner through its members.
import { checkNumber, checkOptionNames, POSITIVE, wrongType, ZERO_OR_MORE } from "./base/values.ts";
import type { Handle } from "./coroutines/handle.ts";
import type { Runner } from "./runner/runner.ts";

/** What `advance` accepts. */
export interface AdvanceOptions {
  /** The length of a frame in seconds: 1/60. */
  dt?: number;
}

/** What `runUntilDone` accepts. */
export interface RunUntilDoneOptions extends AdvanceOptions {
  /** The virtual time after which it gives up: 60 seconds. */
  maxSeconds?: number;
}

const FRAME = 1 / 60;
/** The part of a frame that counts as a rounding error. */
const SLACK = 1e-6;
const MOST_LISTED = 20;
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
  checkOptionNames("runUntilDone", options, ["dt", "maxSeconds"]);
  const { dt = FRAME, maxSeconds = 60 } = options;
  checkNumber("runUntilDone's dt", dt, POSITIVE);
  if (maxSeconds !== Infinity) checkNumber("runUntilDone's maxSeconds", maxSeconds, ZERO_OR_MORE);
  await runFrames(runner, maxSeconds, dt, handle);
  // Not read sooner: after giving up, it would hide a later failure by receiving it.
  if (!handle.isRunning) return handle.result;
  const waits = listWaits(runner, handle);
  throw new Error(`"${handle.name}" has not ended after ${maxSeconds} s. Still waiting:${waits}`);
}
