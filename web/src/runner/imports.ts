// The functions that C calls: a generator's step, the callbacks of frames, and the runner's hooks,
// which keep the records in step with C and tell the user. Every exception from
// a user's callback is caught on this side.

import { attempt, type Outcome, type Status } from "../base/outcome.ts";
import { printable, wrongType } from "../base/values.ts";
import { linkFor } from "../coroutines/chain.ts";
import { close } from "../coroutines/closing.ts";
import { handleOf, handleOrNull } from "../coroutines/handle.ts";
import {
  CoroutineRecord,
  type FrameCallbacks,
  join,
  type RecordTable,
} from "../coroutines/records.ts";
import { toGenerator } from "../coroutines/starting.ts";
import type { Coroutine, Task } from "../coroutines/wait.ts";
import { FAILED, NO_KEY, OK, STATUS_NAMES } from "../engine/abi.ts";
import type { Imports } from "../engine/binding.ts";
import { exportedResult } from "../engine/c-coroutines.ts";
import type { Engine } from "../engine/engine.ts";
import { type Failure, readFailure } from "../engine/failures.ts";
import { wrapEach } from "../engine/instance.ts";
import type { Deferred } from "./deferred.ts";
import type { RunnerOptions } from "./options.ts";
import { createStep } from "./stepping.ts";

/** What the imports need of the runner that they serve. */
export interface Host {
  readonly records: RecordTable;
  readonly options: RunnerOptions;
  readonly deferred: Deferred;
  /** The generator functions that C may call, by name. */
  readonly registered: Map<string, (...numbers: number[]) => Task>;
  /** Set once the `Runner` exists, which is after its instance does. */
  listener?: { started(): void; finished(record: CoroutineRecord): void };
}

/** `T`, if each of its functions names every parameter. TypeScript alone would accept fewer. */
type WithEveryParameter<T extends Imports> = T & {
  [Name in keyof Imports]: Parameters<T[Name]> extends Parameters<Imports[Name]> ? unknown : never;
};

/** Every step, start, stop or tween calls these, so they check for damage themselves, for speed. */
const FREQUENT = [
  "fwjs_on_resume",
  "fwjs_on_tween",
  "fwjs_on_slot",
  "fwjs_on_cleanup",
  "fwjs_on_destroy",
  "fwjs_on_started",
  "fwjs_on_finished",
] as const;

/** Keeps C from going on in a damaged instance, whose error a user's callback may have caught. */
function guarded<T extends Imports>(engine: Engine, imports: WithEveryParameter<T>): Imports {
  const wrapped = wrapEach<Imports>(imports, (original) => (...args) => {
    const result = original(...args);
    engine.refuseIfDamaged();
    return result;
  });
  for (const name of FREQUENT) Object.assign(wrapped, { [name]: imports[name] });
  return wrapped;
}

export function createImports(host: Host): Imports {
  const { records, options } = host;
  const { engine, tweenTable } = records;
  const frameOf = (key: number) => records.withKey(key).frame as FrameCallbacks;
  return guarded(engine, {
    fwjs_on_resume: createStep(records),
    fwjs_on_test: (key) => ((records.withKey(key).activeWait?.test?.() ?? true) ? 1 : 0),
    fwjs_on_tween(block, value) {
      const goesOn = tweenTable.write(block, value);
      engine.refuseIfDamaged();
      return goesOn ? 1 : 0;
    },
    fwjs_on_deferred: (key) => host.deferred.run(key),
    fwjs_on_slot(key, index, generation) {
      takeSlot(host, records.withKey(key), index, generation);
      engine.refuseIfDamaged();
    },
    fwjs_on_cleanup: (key, status, error) => ended(host, records.withKey(key), status, error),
    fwjs_on_destroy(key, status, error) {
      const record = records.withKey(key);
      ended(host, record, status, error);
      record.frame?.destroy();
      if (record.frame && record.status === "failed") records.lastDestroyed = record;
      records.remove(record);
      engine.refuseIfDamaged();
    },
    fwjs_on_call: (name, numbers, count) => calledFromC(host, name, numbers, count).key,

    fwjs_on_initial_suspend: (key) => frameOf(key).initialSuspend(),
    fwjs_on_failure: (key, error) =>
      frameOf(key).store(outcomeOf(records.withKey(key), readFailure(engine, error))),
    fwjs_on_get: (key) => frameOf(key).get(),
    fwjs_on_final_suspend: (key) => frameOf(key).finalSuspend(),

    fwjs_on_started(key, index, generation, parentIndex) {
      const record = key === NO_KEY ? recordOfC(records) : records.withKey(key);
      if (key === NO_KEY) takeSlot(host, record, index, generation);
      started(host, record, parentIndex < 0 ? undefined : records.inSlot(parentIndex));
      engine.refuseIfDamaged();
    },
    fwjs_on_finished(index, status, error) {
      const record = records.inSlot(index) as CoroutineRecord;
      ended(host, record, status, error);
      tellFinished(host, record);
      engine.refuseIfDamaged();
    },
    fwjs_on_unhandled: (id, error) => unhandled(records, id, readFailure(engine, error)),
    fwjs_on_warning(id, pointer, isOfAFork) {
      const record = records.withId(id);
      // C cannot know that `handle.result` has received the failure.
      if (isOfAFork && record?.isReceived && record.status === "failed") return;
      const message = engine.instance.readText(pointer).replace("max_wakes", "maxWakes");
      if (!options.onWarning) console.warn(printable(`framewise: ${message}`));
      records.protect(record, () => options.onWarning?.(message, handleOrNull(record)));
    },
    fwjs_on_misuse: (message) =>
      records.report(new Error(engine.instance.readText(message)), records.current),
    fwjs_on_report: (_unused) => engine.hookCalls.pop()?.(),
    fwjs_on_now: () =>
      (records.protect(undefined, () => options.now?.()) ?? performance.now()) / 1000,
  } satisfies Imports);
}

function takeSlot(host: Host, record: CoroutineRecord, index: number, generation: number): void {
  host.records.assignSlot(record, index, generation);
  // One that has an owner cannot be the first in an empty runner.
  if (record.owner === undefined) host.listener?.started();
}

/** The record for a C coroutine that has just started. Its name is in the text buffer. */
function recordOfC(records: RecordTable): CoroutineRecord {
  const { starting } = records;
  const { instance } = records.engine;
  const name = instance.readText(instance.textPointer);
  const next = starting.at(-1);
  // Between two branches, a hook may have caused C to start one of its own.
  if (next?.name.startsWith(name)) return starting.pop() as CoroutineRecord;
  return new CoroutineRecord(records, name);
}

function started(host: Host, record: CoroutineRecord, parent: CoroutineRecord | undefined): void {
  const { records, options } = host;
  if (parent?.key === NO_KEY) record.parentInC = parent;
  record.inPart ??= parent?.inPart;
  if (!options.onStarted) return;
  records.protect(record, () => options.onStarted?.(handleOf(record), handleOrNull(parent)));
}

/** Gives a join in C the outcome that its target has left in JavaScript. */
function takeJoined(record: CoroutineRecord, status: number): void {
  record.outcome ??= attempt(() => join(record, record.joins as CoroutineRecord, status));
}

/** The exception that a failure stands for: the original one, if JavaScript threw it. */
function outcomeOf(record: CoroutineRecord, failure: Failure): Outcome {
  const { childFailure } = record;
  if (record.joins && record.joins.status !== "running") takeJoined(record, FAILED);
  if (childFailure?.origin === failure.origin) record.outcome ??= childFailure.outcome;
  record.outcome ??= { failed: true, error: failure.toError() };
  if (record.outcome.failed && !record.hasOwnLink) linkInC(record, record.outcome.error, failure);
  return record.outcome;
}

/** Makes the link of a coroutine that C has failed. Those that only C has seen come as names. */
function linkInC(record: CoroutineRecord, error: unknown, failure: Failure): void {
  let from = [record.failing, record.childFailure?.failing].find((each) => each?.error === error);
  if (!from) {
    for (const name of failure.chain.split(" <- ").slice(0, -1))
      from = { error, link: linkFor(name), from };
  }
  record.noteFailure(error, from ? undefined : failure.place, from);
}

/** Ends a record, at the first of its cleanup, the `finished` hook and its frame's destruction. */
function ended(host: Host, record: CoroutineRecord, status: number, error: number): void {
  const { engine } = record;
  if (record.status !== "running") return;
  // First, since a `finally` block may stop an owner, and so have C carry this very ending through.
  const name = STATUS_NAMES[status] as "done" | "failed" | "stopped";
  record.status = name;
  const failure = status === FAILED ? readFailure(engine, error) : undefined;
  if (record.key !== NO_KEY && record.key === engine.stepping) engine.isInterrupted = true;
  else close(record);
  engine.refuseIfDamaged();
  if (status === OK && record.cExport)
    record.outcome = exportedResult(engine, record.cExport, record.id);
  if (status === OK && record.joins) takeJoined(record, OK);
  if (failure) {
    const outcome = outcomeOf(record, failure);
    if (record.parentInC)
      record.parentInC.childFailure = { origin: failure.origin, outcome, failing: record.failing };
  }
  record.end(name);
  host.listener?.finished(record);
  engine.refuseIfDamaged();
}

function tellFinished({ records, options }: Host, record: CoroutineRecord): void {
  if (!options.onFinished) return;
  const status = record.status as Exclude<Status, "running">;
  records.protect(record, () => options.onFinished?.(handleOf(record), status));
}

/** Ends the coroutines of a damaged instance, which C can no longer do. */
export function failAll(host: Host, remaining: CoroutineRecord[], error: Error): void {
  for (const record of remaining.reverse()) {
    if (record.endOrder > 0) continue;
    close(record);
    record.outcome = { failed: true, error };
    record.end("failed");
    tellFinished(host, record);
  }
}

function unhandled(records: RecordTable, id: bigint, failure: Failure): void {
  // No id means a start that could not be served.
  const destroyed = records.lastDestroyed?.id === id ? records.lastDestroyed : undefined;
  const record = id ? (records.withId(id) ?? destroyed) : refusedStart(records);
  if (record?.isReceived) return;
  const outcome = record && outcomeOf(record, failure);
  if (!id) record?.end("failed");
  records.report(outcome?.failed ? outcome.error : failure.toError(), record, record?.failing);
}

function refusedStart(records: RecordTable): CoroutineRecord | undefined {
  const record =
    records.preparedKey === NO_KEY ? records.starting.at(-1) : records.withKey(records.preparedKey);
  if (record?.generation !== 0 || record.status !== "running") return undefined;
  if (record.cExport) records.starting.pop();
  return record;
}

function* runRegistered(host: Host, name: string, numbers: number[]): Coroutine<unknown> {
  const generatorFunction = host.registered.get(name);
  if (!generatorFunction) {
    throw new Error(`C called "${name}", which is not registered: call runner.register first`);
  }
  const result = yield* toGenerator(generatorFunction(...numbers), name);
  if (["number", "boolean", "undefined"].includes(typeof result)) return result;
  throw wrongType(
    `The result of "${name}", which C called`,
    "a number, a boolean or nothing",
    result,
  );
}

/** The record for a coroutine that C is starting with `fw_js_task`. */
function calledFromC(host: Host, name: number, numbers: number, count: number): CoroutineRecord {
  const { records } = host;
  const { instance } = records.engine;
  const text = instance.readText(name);
  const generator = runRegistered(host, text, [...instance.readNumbers(numbers, count)]);
  const record = new CoroutineRecord(records, text, generator);
  record.returnsToC = true;
  records.assignKey(record);
  return record;
}
