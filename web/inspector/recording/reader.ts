// Turns a recording's events into records. A record is all the events up to a "slots" event.
import {
  CHANGE_LENGTH,
  type DroppedFrames,
  type Ending,
  noEvents,
  STATES,
  type TraceRecord,
} from "../model/records.ts";
import * as read from "./events.ts";
import {
  BadField,
  count,
  cycles,
  type Fields,
  isFields,
  numbers,
  object,
  optional,
  RecordingError,
} from "./fields.ts";

/** Gathers a trace's events into records, and checks that those fit together. */
export class RecordReader {
  readonly droppedFrames: DroppedFrames = { before: 0, after: 0 };
  ending?: Ending;
  #pending = noEvents();
  #position = 0;
  #slots = 0;
  #frame = 0;
  /** The frame of the latest update, and whether anything has happened since. */
  #updated = { frame: -1, changedSince: false };

  /** Takes the next events, and returns the records that they complete. */
  read(events: readonly unknown[]): TraceRecord[] {
    const records: TraceRecord[] = [];
    try {
      for (const event of events) {
        this.#position++;
        if (!isFields(event)) throw new BadField("it should be an object");
        if (event.cat === "slots") records.push(this.#closeRecord(event));
        else this.#add(event);
      }
    } catch (error) {
      if (!(error instanceof BadField)) throw error;
      const message = `The recording is damaged at event ${this.#position}: ${error.message}.`;
      throw new RecordingError("damaged", message);
    }
    return records;
  }

  /** Other events are for other viewers, or were added by other tools, and are passed over. */
  #add(event: Fields): void {
    const { starts, samples, ends, resumes, scopes, skips, warnings } = this.#pending;
    const { cat, ph } = event;
    const args = () => object(event, "args");
    if (cat === "coroutine" && ph === "b") starts.push(read.readStart(event, args()));
    else if (cat === "coroutine" && ph === "n") samples.push(read.readSample(event, args()));
    else if (cat === "coroutine" && ph === "e") ends.push(read.readEnd(event, args()));
    else if (cat === "resume") resumes.push(read.readResume(event, args()));
    else if (cat === "scope") scopes.push(read.readScope(event, args()));
    else if (cat === "skip") skips.push(read.readSkip(event, args()));
    else if (cat === "warning") warnings.push(read.readWarning(event, args()));
    else if (cat === "deadlocks") this.#pending.deadlocks = cycles(args(), "cycles");
    else if (cat === "update" && ph === "X") this.#pending.update = read.readUpdate(event, args());
    else if (cat === "dropped") this.#addDroppedFrames(args());
    else if (cat === "limit" || cat === "cut") this.ending = cat;
  }

  #addDroppedFrames(args: Fields): void {
    this.droppedFrames.before += optional(count, args, "before") ?? 0;
    this.droppedFrames.after += optional(count, args, "after") ?? 0;
  }

  #closeRecord(event: Fields): TraceRecord {
    const args = object(event, "args");
    const record: TraceRecord = {
      ...this.#pending,
      summary: read.readSummary(event, args),
      dropped: optional(count, args, "dropped") ?? 0,
      changes: new Uint32Array(numbers(args, "changes")),
    };
    const { frame } = record.summary;
    if (frame < this.#frame) throw new BadField(`frame ${frame} follows frame ${this.#frame}`);
    this.#checkChanges(record.changes);
    this.#checkSlot(record.summary.firstFree - 1);
    for (const events of [record.starts, record.samples, record.ends]) {
      for (const { index } of events) this.#checkSlot(index);
    }
    for (const index of record.deadlocks?.flat() ?? []) this.#checkSlot(index);
    for (const undated of [...record.samples, ...record.skips, ...record.warnings]) {
      if (undated.frame === read.RECORD_FRAME) undated.frame = frame;
    }
    this.#place(record);
    this.#frame = frame;
    this.#pending = noEvents();
    return record;
  }

  /** Marks a record as coming after its frame, unless it only adds samples or a phase to it. */
  #place({ summary, update, changes, starts, ends, resumes, scopes, skips }: TraceRecord): void {
    if (!update && summary.frame === this.#updated.frame) {
      const happened = [changes, starts, ends, resumes, scopes, skips].some((list) => list.length);
      summary.after ||= (happened && !summary.phaseResumes) || this.#updated.changedSince;
    }
    if (update || summary.after) {
      this.#updated = { frame: summary.frame, changedSince: summary.after };
    }
  }

  /** Slots must appear one by one, so that a small file cannot ask for a large allocation. */
  #checkChanges(changes: Uint32Array): void {
    if (changes.length % CHANGE_LENGTH) throw new BadField('"changes" should come in fives');
    for (let at = 0; at < changes.length; at += CHANGE_LENGTH) {
      const [index, state] = [changes[at], changes[at + 2]];
      if (index > this.#slots || (at && index <= changes[at - CHANGE_LENGTH])) {
        throw new BadField(`slot ${index} is out of order`);
      }
      if (state >= STATES.length) throw new BadField(`slot ${index} is in no known state`);
      if (index === this.#slots) this.#slots++;
    }
    for (let at = 0; at < changes.length; at += CHANGE_LENGTH) this.#checkSlot(changes[at + 4] - 1);
  }

  #checkSlot(index: number): void {
    if (index >= this.#slots)
      throw new BadField(`it refers to slot ${index}, which does not exist`);
  }
}
