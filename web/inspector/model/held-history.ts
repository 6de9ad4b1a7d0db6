// A growing history as it was when the view was held. The source goes on, and forgets its oldest
// frames, so the frames that follow the held ones are put by here until the user steps to them.
import { HISTORY_LIMITS, type History, weigh } from "./history.ts";
import { placeOf, type TraceRecord } from "./records.ts";

export class HeldHistory {
  readonly history: History;
  readonly #ahead: TraceRecord[] = [];
  #eventsAhead = 0;
  readonly #limits: typeof HISTORY_LIMITS;

  constructor(source: History) {
    this.history = source.copy();
    this.#limits = { records: source.records.length + HISTORY_LIMITS.records, events: Infinity };
  }

  /** Puts by what has followed, up to the limits of a history. Nothing is taken from beyond a gap. */
  follow(source: History): void {
    const { summary } = this.#ahead.at(-1) ?? this.history.records.at(-1) ?? this.history.base;
    const known = source.records.findLastIndex((record) => record.summary === summary);
    if (known < 0 && source.base.summary !== summary) return;
    const lastWanted = this.history.lastFrame + HISTORY_LIMITS.records;
    for (const record of source.records.slice(known + 1)) {
      const isFull = placeOf(record.summary) > lastWanted;
      if (isFull || this.#eventsAhead > HISTORY_LIMITS.events) break;
      this.#ahead.push(record);
      this.#eventsAhead += weigh(record);
    }
    // The view may have been held between an update and its late phase.
    if (this.#ahead[0]?.summary.phaseResumes) this.extendTo(this.history.lastFrame);
  }

  /** Lengthens the history up to that frame, as far as it has been put by. */
  extendTo(frame: number): void {
    const beyond = this.#ahead.findIndex(({ summary }) => placeOf(summary) > frame);
    for (const record of this.#ahead.splice(0, beyond < 0 ? this.#ahead.length : beyond)) {
      this.history.append(record);
      this.#eventsAhead -= weigh(record);
    }
    this.history.trim(this.#limits);
  }
}
