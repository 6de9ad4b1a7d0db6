// The options of `createRunner`: their type, their checks, and the calling of `onError`, which has
// to cope with a handler that fails in its turn.

import type { Status } from "../base/outcome.ts";
import {
  checkBoolean,
  checkFunction,
  checkNumber,
  POSITIVE,
  printable,
  type Range,
  wholeNumbers,
} from "../base/values.ts";
import { type ChainLink, describeChain } from "../coroutines/chain.ts";
import { type Handle, handleOrNull } from "../coroutines/handle.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import type { WasmModule } from "../engine/load.ts";

const FIXED_STEPS: Range = {
  text: '"host", or a finite number of seconds, a microsecond or more',
  holds: (value) => value >= 1e-6 && value < Infinity,
};

/** What `createRunner` accepts. An exception from any of the hooks goes to `onError`. */
export interface RunnerOptions {
  /** Called inside each start. `parent` is the coroutine that made the call. */
  onStarted?(handle: Handle, parent: Handle | null): void;
  /** Called once for each start, as the coroutine ends. */
  onFinished?(handle: Handle, status: Exclude<Status, "running">): void;
  /**
   * Called once for a failure that nobody received, and for an exception from a hook or from the
   * `finally` block of a stopped coroutine. `handle` is null if no coroutine is to blame.
   * `chain` has the coroutines that the error has passed through, from the one that threw it.
   * The default is `console.error`.
   */
  onError?(error: unknown, handle: Handle | null, chain: ChainLink[]): void;
  /**
   * Called for what is probably a mistake, such as a spawn that never runs, a failed fork that is
   * not joined, a coroutine that is woken too often, or a negative `dt`. The default is `console.warn`.
   */
  onWarning?(message: string, handle: Handle | null): void;
  /**
   * Notes where each wait and start is made, for errors, `dump`, `snapshot` and the inspector. Each
   * then costs a stack trace, in every runner, until this one is disposed of. It is off by default.
   */
  debug?: boolean;
  /** The most coroutines that may be running at once. There is no limit by default. */
  maxCoroutines?: number;
  /** How often a coroutine may be woken in one update before it is carried to the next: 100,000. */
  maxWakes?: number;
  /** The largest `dt` that `play` passes on, in seconds: 0.1. */
  maxDeltaTime?: number;
  /**
   * The length of a fixed step in seconds: 0.02. With "host", updates take no steps, and a physics
   * loop of your own calls `runPhase("fixed", dt)`.
   */
  fixedSeconds?: number | "host";
  /** The real clock that budgets read, in milliseconds: `performance.now`. */
  now?(): number;
  /** Your own C coroutines, to run in place of the built-in WebAssembly. */
  module?: WasmModule;
  /** Bytes in the stack of each C coroutine of `module`: 48 KiB. */
  stackSize?: number;
}

/** @internal */
export function checkOptions(options: RunnerOptions): void {
  for (const name of ["onStarted", "onFinished", "onError", "onWarning", "now"] as const) {
    if (options[name] !== undefined) checkFunction(`createRunner's ${name}`, options[name]);
  }
  for (const name of ["maxCoroutines", "maxWakes", "stackSize"] as const) {
    if (options[name] === undefined || options[name] === Infinity) continue;
    checkNumber(`createRunner's ${name}`, options[name], wholeNumbers(0));
  }
  if (options.debug !== undefined) checkBoolean("createRunner's debug", options.debug);
  if (options.fixedSeconds !== undefined && options.fixedSeconds !== "host") {
    checkNumber("createRunner's fixedSeconds", options.fixedSeconds, FIXED_STEPS);
  }
  if (options.maxDeltaTime !== undefined && options.maxDeltaTime !== Infinity) {
    checkNumber("createRunner's maxDeltaTime", options.maxDeltaTime, POSITIVE);
  }
}

/** The texts that a console prints for an error as they are: its stack, and those of its causes. */
function textOf(error: unknown, depth = 0): string {
  if (!(error instanceof Error) || depth > 8) return typeof error === "string" ? error : "";
  const inner = [error.cause, ...(error instanceof AggregateError ? error.errors : [])];
  const texts = [error.stack ?? String(error), ...inner.map((each) => textOf(each, depth + 1))];
  return texts.filter(Boolean).join("\ncaused by ");
}

/** Prints the error itself, which a browser lets you open, unless it could command a terminal. */
function printError(heading: string, error: unknown): void {
  const text = textOf(error);
  const safe = printable(text, "\n\t");
  // A console takes % in its first argument for the start of a directive.
  const first = printable(`framewise: ${heading}`).replaceAll("%", "%%");
  console.error(first, safe === text ? error : safe);
}

/** An `onError` that causes an error each time would otherwise overflow the stack, through C. */
const MAX_NESTED_REPORTS = 8;
let nestedReports = 0;

/**
 * Calls `onError`. The error is printed if there is none, or if that throws in its turn.
 * @internal
 */
export function tellOnError(
  options: RunnerOptions,
  error: unknown,
  record: CoroutineRecord | undefined,
  chain: ChainLink[],
): void {
  const print = () =>
    printError(`unhandled error${record ? ` in ${describeChain(chain)}` : ""}:`, error);
  try {
    if (++nestedReports <= MAX_NESTED_REPORTS && options.onError)
      options.onError(error, handleOrNull(record), chain);
    else print();
  } catch (thrown) {
    print();
    if (thrown !== error) printError("onError threw:", thrown);
  } finally {
    nestedReports--;
  }
}
