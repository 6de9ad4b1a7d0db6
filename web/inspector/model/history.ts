// The records that the inspector keeps, and the state of the runner at any frame among them.
import { generationOf, type Id, indexOf } from "./handle.ts";
import {
  CHANGE_LENGTH,
  type DroppedFrames,
  type End,
  type Ending,
  placeOf,
  type Start,
  type TraceRecord,
} from "./records.ts";
import { World } from "./world.ts";

/**
 * How much of a live runner's past is kept: this many records, not counting those of phases, and
 * this many events in all.
 */
export const HISTORY_LIMITS = { records: 600, events: 300_000 };

/** Twenty numbers of a record's changes take about as much room as one event. */
export function weigh(record: TraceRecord): number {
  const { starts, samples, ends, resumes, scopes, skips, warnings, changes } = record;
  const lists: unknown[][] = [starts, samples, ends, resumes, scopes, skips, warnings];
  lists.push(record.deadlocks ?? []);
  return lists.reduce((sum, list) => sum + list.length, Math.ceil(changes.length / 20));
}

/**
 * A runner's past: the oldest moment still known, and the records that lead on from it. Its frames
 * are those of `placeOf`, so the last may stand for what has happened since the latest update.
 */
export class History {
  readonly base: World;
  readonly records: TraceRecord[] = [];
  readonly droppedFrames: DroppedFrames = { before: 0, after: 0 };
  ending?: Ending;

  /** The most slots that the runner has had. */
  slots: number;

  #events = 0;
  #phases = 0;
  /** The world that was last asked for, and how many of `records` it includes. */
  #view: World;
  #applied = 0;

  constructor(first: TraceRecord | World) {
    this.base = first instanceof World ? first : new World();
    if (!(first instanceof World)) this.base.apply(first);
    this.#view = this.base.clone();
    this.slots = this.base.slots;
  }

  /** The frame at which watching began. */
  get originFrame(): number {
    return this.base.summary.frame - this.droppedFrames.before;
  }

  get firstFrame(): number {
    return placeOf(this.base.summary);
  }

  get lastFrame(): number {
    return placeOf((this.records.at(-1) ?? this.base).summary);
  }

  /** The latest frame that the runner has run. */
  get lastRunFrame(): number {
    return (this.records.at(-1) ?? this.base).summary.frame;
  }

  /** The history as it is now, which later records and trims leave alone. */
  copy(): History {
    const copy = new History(this.base.clone());
    for (const record of this.records) copy.append(record);
    Object.assign(copy.droppedFrames, this.droppedFrames);
    copy.ending = this.ending;
    return copy;
  }

  append(record: TraceRecord): void {
    this.records.push(record);
    this.#events += weigh(record);
    if (record.summary.phaseResumes) this.#phases++;
    this.slots = Math.max(this.slots, (record.changes.at(-CHANGE_LENGTH) ?? -1) + 1);
  }

  /** Folds the oldest records into the base until the rest are within the limits. */
  trim(limits = HISTORY_LIMITS): void {
    const { records } = this;
    let folded = 0;
    for (let left = records.length; left > 0; left--) {
      const isFewEnough = left - this.#phases <= limits.records;
      if (isFewEnough && (this.#events <= limits.events || left === 1)) break;
      const oldest = records[folded++];
      this.#events -= weigh(oldest);
      if (oldest.summary.phaseResumes) this.#phases--;
      this.droppedFrames.before += oldest.summary.frame - this.base.summary.frame;
      this.base.apply(oldest);
      if (this.#applied) this.#applied--;
      else this.#view.apply(oldest);
    }
    records.splice(0, folded);
  }

  /** The runner as that frame left it. The object is good until the history is next used. */
  at(frame: number): World {
    if (this.#applied && frame < placeOf(this.#view.summary)) {
      this.#view = this.base.clone();
      this.#applied = 0;
    }
    for (; this.#applied < this.records.length; this.#applied++) {
      const record = this.records[this.#applied];
      if (placeOf(record.summary) > frame) break;
      this.#view.apply(record);
    }
    return this.#view;
  }

  /** The frames in which a scope was skipped. */
  get skipFrames(): number[] {
    const { summary, skips } = this.base;
    const inBase = [...skips.values()].some(({ frame }) => frame === summary.frame);
    const later = this.records.filter((record) => record.skips.length);
    return [...(inBase ? [this.base] : []), ...later].map((each) => placeOf(each.summary));
  }

  /** As much as the history still has of how a coroutine started and ended. */
  lifeOf(id: Id): { start?: Start; end?: End } {
    const [index, generation] = [indexOf(id), generationOf(id)];
    const matches = (event: Start | End) =>
      event.index === index && event.generation === generation;
    let end: End | undefined;
    for (let i = this.records.length - 1; i >= 0; i--) {
      end ??= this.records[i].ends.find(matches);
      const start = this.records[i].starts.find(matches);
      if (start) return { start, end };
    }
    if (!this.base.holds(id)) return { end };
    return { start: this.base.tenant(index), end: end ?? this.base.end(index) };
  }
}
