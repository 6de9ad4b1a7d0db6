// Tells C where each coroutine waits, for `dump`, snapshots, recordings and the inspector. The place
// comes with the wait, under `debug`, or from a tool that has rewritten the program to say so.
import { ClosedError, StoppedError, TimeoutError } from "../base/errors.ts";
import { addFrame, debugging, type Informer, type Place, placeOf } from "../base/places.ts";
import type { CoroutineRecord, RecordTable, Trail } from "../coroutines/records.ts";
import { Wait } from "../coroutines/wait.ts";
import { STEP_READY, type Step } from "../engine/abi.ts";
import { toWait } from "../waits/yielded.ts";

/** With no place, it withdraws the note. */
function tellC({ engine }: CoroutineRecord, place: Place | undefined): void {
  engine.wasm.fw_note_wait(place ? engine.instance.intern(place.file) : 0, place?.line ?? 0);
}

/** Begins the wait for what a coroutine has yielded, and notes its place. */
export function beginNoted(record: CoroutineRecord, trail: Trail, yielded: unknown): Step {
  trail.at = trail.next ?? (yielded instanceof Wait ? yielded.place : undefined);
  trail.after = trail.at ?? trail.after;
  trail.next = undefined;
  tellC(record, trail.at);
  let step = STEP_READY;
  try {
    step = toWait(yielded, record).begin(record);
    return step;
  } finally {
    if (step === STEP_READY) tellC(record, undefined);
  }
}

/** Gives an error that a wait is about to throw, and that has only our frames, the line of the wait. */
export function showWaitInStack({ trail, name, failing }: CoroutineRecord, error: unknown): void {
  const isOurs = [TimeoutError, ClosedError, StoppedError].some((kind) => error instanceof kind);
  if (isOurs && trail?.at && failing?.error !== error) addFrame(error as Error, name, trail.at);
}

/** Where the error that ends a coroutine was thrown into it, or else by it. */
export function placeOfFailure(
  { trail }: CoroutineRecord,
  error: unknown,
  isFromWait: boolean,
): Place | undefined {
  if (trail?.thrown && trail.thrown.error === error) return trail.thrown.place;
  return trail && (isFromWait ? trail.at : placeOf(error));
}

/**
 * What a tool calls just before a `yield` or, with the value, just before a `throw`. The playground
 * finds it under `Symbol.for("framewise.note")`. It is not public.
 */
export function note(records: RecordTable, place: Place, thrown: unknown[]): void {
  records.hasTrails = true;
  const record = records.current;
  // A `finally` block or a predicate is no turn, and C would ignore it too.
  if (!record || record.key !== records.engine.stepping) return;
  record.trail ??= {};
  if (thrown.length > 0) {
    record.trail.thrown = { error: thrown[0], place };
  } else {
    record.trail.next = record.trail.after = place;
    tellC(record, place);
  }
}

/**
 * From now on, each wait and each start has the place that the informer gives as it is made. The
 * playground finds this under `Symbol.for("framewise.inform")`. It is not public.
 * @internal
 */
export function setInformer(informer: Informer): void {
  debugging.runners++;
  debugging.informer = informer;
}
