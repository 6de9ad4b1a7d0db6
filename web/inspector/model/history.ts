import { generationOf, type Id, indexOf } from "./handle.ts";
import {
  CHANGE_LENGTH,
  type DroppedFrames,
  type End,
  type Skip,
  type Start,
  type TraceRecord,
} from "./records.ts";
import { World } from "./world.ts";

/** How much of a live runner's past is kept: this many records, of this many events in all. */
export const HISTORY_LIMITS = { records: 600, events: 300_000 };

/** Twenty numbers of a record's changes take about as much room as one event. */
function weigh(record: TraceRecord): number {
  const { starts, samples, ends, resumes, scopes, skips, warnings, changes } = record;
  const lists = [starts, samples, ends, resumes, scopes, skips, warnings];
  return lists.reduce((sum, list) => sum + list.length, Math.ceil(changes.length / 20));
}

/** A runner's past: the oldest moment still known, and the records that lead on from it. */
export class History {
  readonly base = new World();
  readonly records: TraceRecord[] = [];
  readonly droppedFrames: DroppedFrames = { before: 0, after: 0 };

  /** The most slots that the runner has had. */
  slots: number;

  #events = 0;
  /** The world that was last asked for, and how many of `records` it includes. */
  #view: World;
  #applied = 0;

  constructor(first: TraceRecord) {
    this.base.apply(first);
    this.#view = this.base.clone();
    this.slots = this.base.slots;
  }

  /** The frame at which watching began. */
  get originFrame(): number {
    return this.firstFrame - this.droppedFrames.before;
  }

  get firstFrame(): number {
    return this.base.summary.frame;
  }

  get lastFrame(): number {
    return this.records.at(-1)?.summary.frame ?? this.firstFrame;
  }

  append(record: TraceRecord): void {
    this.records.push(record);
    this.#events += weigh(record);
    this.slots = Math.max(this.slots, (record.changes.at(-CHANGE_LENGTH) ?? -1) + 1);
  }

  /** Folds the oldest records into the base until the rest are within the limits. */
  trim(limits = HISTORY_LIMITS): void {
    const { records } = this;
    while (
      records.length > limits.records ||
      (this.#events > limits.events && records.length > 1)
    ) {
      const [oldest] = records.splice(0, 1);
      this.#events -= weigh(oldest);
      this.droppedFrames.before += oldest.summary.frame - this.firstFrame;
      this.base.apply(oldest);
      if (this.#applied) this.#applied--;
      else this.#view.apply(oldest);
    }
  }

  /** The runner as that frame left it. The object is good until the history is next used. */
  at(frame: number): World {
    if (this.#applied && frame < this.#view.summary.frame) {
      this.#view = this.base.clone();
      this.#applied = 0;
    }
    while (this.records[this.#applied]?.summary.frame <= frame) {
      this.#view.apply(this.records[this.#applied++]);
    }
    return this.#view;
  }

  /** Oldest first. */
  get skips(): Skip[] {
    const inBase = [...this.base.skips.values()].filter(({ frame }) => frame === this.firstFrame);
    return inBase.concat(this.records.flatMap((record) => record.skips));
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
