// Runs a generator as the step of a stackless frame. C calls the step, which hands the generator
// the outcome of its last wait, runs it to its next `yield`, and begins the wait that it yields.
// The generator may be stopped at any point of that, so each part checks `isInterrupted`.
//
// V8 takes several comparisons to test a field for truthiness. So the code that every wait, start and
// return goes through, here and in the files that this calls, compares with `true` or `undefined`.

import { ClosedError, StoppedError } from "../base/errors.ts";
import { ignoreRejection } from "../base/subscriptions.ts";
import { describe, nativeNext } from "../base/values.ts";
import { close } from "../coroutines/closing.ts";
import type { CoroutineRecord, RecordTable } from "../coroutines/records.ts";
import { PlainWait, Wait } from "../coroutines/wait.ts";
import { FAILED, NO_KEY, STEP_DONE, STEP_STOPPED, STEP_YIELD, type Step } from "../engine/abi.ts";
import { toWait } from "../waits/yielded.ts";
import { beginNoted, placeOfFailure, showWaitInStack } from "./notes.ts";

/**
 * Gives the function for one step, which takes the address of the frame's state. From one plain
 * `yield` or `PlainWait` to the next is the case to be fast: it does not touch the record.
 */
export function createStep(records: RecordTable): (state: number) => Step {
  const { engine, plainGenerators } = records;
  return (state) => {
    const key = engine.readWord(state);
    const generator = plainGenerators[key];
    let step: Step;
    engine.stepping = key;
    try {
      if (generator === undefined) {
        step = continueInFull(records.withKey(key));
      } else {
        const { done, value } = nativeNext(generator);
        if (done === false && engine.isInterrupted === false) {
          if (value === undefined || (value instanceof PlainWait && records.hasTrails === false)) {
            step = value === undefined ? STEP_YIELD : value.begin(records);
            engine.stepping = NO_KEY;
            return step;
          }
        }
        step = follow(records.withKey(key), done, value);
      }
    } catch (error) {
      step = fail(records.withKey(key), error);
    }
    return leaveStep(records.withKey(key), step);
  };
}

function leaveStep(record: CoroutineRecord, step: Step): Step {
  const { engine } = record;
  const isInterrupted = engine.isInterrupted === true;
  if (isInterrupted) close(record);
  engine.refuseIfDamaged();
  engine.stepping = NO_KEY;
  engine.isInterrupted = false;
  record.table.plainGenerators[record.key] =
    record.activeWait === undefined && record.isNative === true ? record.generator : undefined;
  if (step === STEP_DONE && !isInterrupted) endIfAlone(record);
  return isInterrupted ? STEP_STOPPED : step;
}

/** Does what C's callbacks would for a generator that has returned, if nothing else minds its end. */
function endIfAlone(record: CoroutineRecord): void {
  // A branch keeps its slot after its end, and a snapshot then asks for its trail.
  if (record.frame !== undefined || record.onEnd !== undefined || record.trail !== undefined)
    return;
  // Nothing here would catch a trap, so the call needs no guard.
  if (record.engine.instance.exports.fw_waive_ending() === 0) return;
  record.end("done");
  record.table.remove(record);
}

function next(record: CoroutineRecord, given?: unknown): IteratorResult<unknown> {
  const generator = record.generator as Generator;
  return record.isNative === true ? nativeNext(generator, given) : generator.next(given);
}

/** Runs the generator to its next `yield`, with the outcome of its wait if that has one. */
function continueInFull(record: CoroutineRecord): Step {
  const { activeWait } = record;
  if (activeWait === undefined) {
    const { done, value } = next(record);
    return follow(record, done, value);
  }
  const generator = record.generator as Generator;
  const status = record.engine.readWord(record.engine.statusPointer);
  record.activeWait = undefined;
  let given: unknown;
  let hasFailed = false;
  try {
    given = activeWait.finish(status, record);
  } catch (error) {
    given = error;
    hasFailed = true;
  }
  if (record.engine.isInterrupted === true)
    return hasFailed ? throwAfterStop(record, given) : STEP_STOPPED;
  if (hasFailed && record.trail) showWaitInStack(record, given);
  try {
    const { done, value } = hasFailed ? generator.throw(given) : next(record, given);
    return follow(record, done, value);
  } catch (error) {
    return fail(record, error, hasFailed && given === error ? status : undefined);
  }
}

/** Acts on what the generator has yielded or returned. */
function follow(record: CoroutineRecord, done: boolean | undefined, value: unknown): Step {
  if (record.engine.isInterrupted === true) {
    ignoreRejection(value);
    return STEP_STOPPED;
  }
  if (done) return succeed(record, value);
  if (value === undefined || value === null) return STEP_YIELD;
  try {
    if (record.trail !== undefined) return beginNoted(record, record.trail, value);
    return (value instanceof Wait ? value : toWait(value, record)).begin(record);
  } catch (error) {
    if (record.engine.isInterrupted) return throwAfterStop(record, error);
    return record.proceed(() => {
      throw error;
    });
  }
}

/** For an exception in the step of a coroutine that has been stopped, and so cannot fail with it. */
function throwAfterStop(record: CoroutineRecord, error: unknown): Step {
  record.engine.refuseIfDamaged();
  if (!(error instanceof StoppedError)) record.report(error);
  return STEP_STOPPED;
}

function succeed(record: CoroutineRecord, value: unknown): Step {
  record.generator = undefined;
  record.outcome = { failed: false, value };
  record.frame?.store(record.outcome);
  return record.returnsToC === true ? record.engine.wasm.fwjs_return(Number(value)) : STEP_DONE;
}

/** `waitStatus` is that of the wait that has just thrown this very error, if one has. */
function fail(record: CoroutineRecord, error: unknown, waitStatus?: number): Step {
  const { engine } = record;
  engine.refuseIfDamaged();
  record.generator = undefined;
  if (engine.isInterrupted) return throwAfterStop(record, error);
  record.outcome = { failed: true, error };
  record.noteFailure(error, placeOfFailure(record, error, waitStatus !== undefined));
  if (waitStatus === FAILED) return engine.wasm.fwjs_pass_on();
  if (record.isForm && error instanceof ClosedError) return engine.wasm.fwjs_fail_as_closed();
  engine.instance.writeText(describe(error));
  return engine.wasm.fwjs_fail();
}
