// The state of a runner at one moment, which every view draws from.
import { generationOf, type Id, indexOf } from "./handle.ts";
import {
  CHANGE_LENGTH,
  type End,
  FREE,
  noEvents,
  RAN,
  RETIRED,
  type Resume,
  ROOT_SCOPE,
  type Sample,
  type Scope,
  type Skip,
  STATES,
  type Start,
  type Summary,
  type TraceRecord,
  type Update,
  type Warning,
} from "./records.ts";

const KEPT_WARNINGS = 100;

/** A runner at one moment: the sum of every record applied so far. */
export class World {
  summary: Summary = {
    frame: 0,
    time: 0,
    capacity: 0,
    running: 0,
    firstFree: 0,
    partial: false,
    after: false,
  };
  slots = 0;
  /** How many slots are in each state. */
  counts: number[] = STATES.map(() => 0);
  dropped = 0;
  /** The latest update, and the resumes that it lists, both with the phases that followed it. */
  update?: Update;
  resumes: Resume[] = [];
  /** Replaced by a new object whenever a coroutine may have started or ended. */
  roster: object = {};
  growth?: { frame: number; from: number };
  /** The latest of each kind for each coroutine name, oldest first. */
  warnings = new Map<string, Warning>();
  /** The slots of each cycle that the runner has found. An older recording has no such list. */
  deadlocks?: number[][];
  /** The latest for each scope index, oldest first. */
  skips = new Map<number, Skip>();

  /** Each slot's latest change. */
  #rows = new Uint32Array(0);
  // These are by slot index, and stay behind when a slot is freed.
  #starts: (Start | undefined)[] = [];
  #samples: (Sample | undefined)[] = [];
  #ends: (End | undefined)[] = [];
  /** The starts say this too, but a pass over every slot is far quicker through bare numbers. */
  #reusedIn: number[] = [];
  /** The latest frame in which each slot may have run, leaving aside what its flags say. */
  #ranIn: number[] = [];
  /** By scope index, so that a destroyed scope is forgotten when its index is reused. */
  #scopes = new Map<number, Scope>();

  generation(index: number): number {
    return this.#rows[index * CHANGE_LENGTH + 1];
  }

  state(index: number): number {
    return this.#rows[index * CHANGE_LENGTH + 2];
  }

  flags(index: number): number {
    return this.#rows[index * CHANGE_LENGTH + 3];
  }

  /** The next free slot if this one is free, else the one that it awaits; -1 for none. */
  link(index: number): number {
    return this.#rows[index * CHANGE_LENGTH + 4] - 1;
  }

  isOccupied(index: number): boolean {
    return index < this.slots && this.state(index) !== FREE && this.state(index) !== RETIRED;
  }

  /** Whether the handle names a running coroutine or a kept outcome. */
  holds(id: Id): boolean {
    const index = indexOf(id);
    return this.isOccupied(index) && this.generation(index) === generationOf(id);
  }

  tenant(index: number): Start | undefined {
    return this.#ofTenant(this.#starts, index);
  }

  sample(index: number): Sample | undefined {
    return this.#ofTenant(this.#samples, index);
  }

  /** A large runner samples only some coroutines in a frame, so an earlier sample may be outdated. */
  isCurrent(sample: Sample): boolean {
    return !this.summary.partial || sample.frame === this.summary.frame;
  }

  /** Whether the coroutine is still in the wait that was sampled, whatever its words are by now. */
  isSameWait(sample: Sample): boolean {
    const { index, frame } = sample;
    return this.isCurrent(sample) || (!(this.flags(index) & RAN) && this.#ranIn[index] <= frame);
  }

  /** Whether what it was waiting for has come, so that it now waits only to run. */
  isWoken(sample: Sample): boolean {
    return Boolean(sample.over && sample.wait) && this.isSameWait(sample);
  }

  end(index: number): End | undefined {
    return this.#ofTenant(this.#ends, index);
  }

  /** How many frames ago a slot was last reused: Infinity if never, as far as is known. */
  sinceReuse(index: number): number {
    return this.summary.frame - this.#reusedIn[index];
  }

  scope(id: Id): Scope | undefined {
    const scope = this.#scopes.get(indexOf(id));
    return scope?.id === id ? scope : undefined;
  }

  /** The scope and those around it, from the inside out. */
  scopesAround(id: Id): Set<Id> {
    const found = new Set([id]);
    for (const inner of found) found.add(this.scope(inner)?.parent ?? ROOT_SCOPE);
    return found;
  }

  /** The latest skip of that very scope. */
  skipOf(id: Id): Skip | undefined {
    const skip = this.skips.get(indexOf(id));
    return skip?.id === id ? skip : undefined;
  }

  /** The first slots of the free list, in the order in which starts will take them. */
  freeList(limit: number): number[] {
    const list: number[] = [];
    const length = Math.min(limit, this.counts[FREE]);
    let index = this.summary.firstFree - 1;
    for (; index >= 0 && list.length < length; index = this.link(index)) list.push(index);
    return list;
  }

  apply(record: TraceRecord): void {
    const { frame, capacity } = record.summary;
    if (this.slots && capacity > this.summary.capacity) {
      this.growth = { frame, from: this.summary.capacity };
    }
    this.#applyChanges(record.changes, frame);
    this.summary = record.summary;
    this.dropped += record.dropped;
    if (record.update) {
      this.update = record.update;
      this.resumes = record.resumes;
    } else if (record.summary.phaseResumes) {
      this.#addPhase(record.summary.phaseResumes, record.resumes);
    }
    this.deadlocks = record.deadlocks ?? this.deadlocks;
    if (record.starts.length) this.roster = {};
    for (const start of record.starts) this.#addStart(start);
    for (const sample of record.samples) this.#samples[sample.index] = sample;
    for (const end of record.ends) this.#ends[end.index] = end;
    for (const scope of record.scopes) this.#scopes.set(indexOf(scope.id), scope);
    for (const skip of record.skips) this.#addSkip(skip);
    for (const warning of record.warnings) this.#addWarning(warning);
  }

  clone(): World {
    const copy = Object.assign(new World(), this);
    copy.counts = [...this.counts];
    copy.warnings = new Map(this.warnings);
    copy.skips = new Map(this.skips);
    copy.#rows = this.#rows.slice();
    copy.#starts = this.#starts.slice();
    copy.#samples = this.#samples.slice();
    copy.#ends = this.#ends.slice();
    copy.#reusedIn = this.#reusedIn.slice();
    copy.#ranIn = this.#ranIn.slice();
    copy.#scopes = new Map(this.#scopes);
    return copy;
  }

  /** One record that takes an empty world to this one. */
  toRecord(): TraceRecord {
    const ofTenants = <T extends { generation: number }>(events: (T | undefined)[]) =>
      events.flatMap((_, index) => this.#ofTenant(events, index) ?? []);
    return {
      ...noEvents(),
      summary: this.summary,
      dropped: this.dropped,
      update: this.update,
      resumes: this.resumes,
      changes: this.#rows.slice(0, this.slots * CHANGE_LENGTH),
      starts: ofTenants(this.#starts),
      samples: ofTenants(this.#samples),
      ends: ofTenants(this.#ends),
      scopes: [...this.#scopes.values()],
      skips: [...this.skips.values()],
      warnings: [...this.warnings.values()],
      deadlocks: this.deadlocks,
    };
  }

  #ofTenant<T extends { generation: number }>(events: (T | undefined)[], index: number) {
    const event = events[index];
    return event?.generation === this.generation(index) && this.isOccupied(index)
      ? event
      : undefined;
  }

  #applyChanges(changes: Uint32Array, frame: number): void {
    for (let at = 0; at < changes.length; at += CHANGE_LENGTH) {
      const index = changes[at];
      if (index < this.slots) this.counts[this.state(index)]--;
      else this.#addSlot(frame);
      if (this.flags(index) & RAN) this.#ranIn[index] = this.summary.frame;
      if (changes[at + 2] === FREE || changes[at + 2] === RETIRED) this.roster = {};
      for (let i = 0; i < CHANGE_LENGTH; i++)
        this.#rows[index * CHANGE_LENGTH + i] = changes[at + i];
      this.counts[this.state(index)]++;
    }
  }

  #addPhase(count: number, listed: Resume[]): void {
    if (!this.update) return;
    // After resumes that were left out, a place in the list would not be a place in the frame.
    if (this.resumes.length === this.update.resumes) this.resumes = [...this.resumes, ...listed];
    this.update = { ...this.update, resumes: this.update.resumes + count };
  }

  #addSlot(frame: number): void {
    this.slots++;
    this.#ranIn.push(frame);
    this.#starts.push(undefined);
    this.#samples.push(undefined);
    this.#ends.push(undefined);
    this.#reusedIn.push(Number.NEGATIVE_INFINITY);
    if (this.slots * CHANGE_LENGTH <= this.#rows.length) return;
    const rows = new Uint32Array(2 * this.slots * CHANGE_LENGTH);
    rows.set(this.#rows);
    this.#rows = rows;
  }

  #addStart(start: Start): void {
    this.#starts[start.index] = start;
    // After a restore, a generation that has ended may start again.
    this.#ends[start.index] = this.#samples[start.index] = undefined;
    if (start.generation > 1 && start.frame !== undefined)
      this.#reusedIn[start.index] = start.frame;
  }

  #addSkip(skip: Skip): void {
    this.skips.delete(indexOf(skip.id));
    this.skips.set(indexOf(skip.id), skip);
  }

  #addWarning(warning: Warning): void {
    const key = `${warning.kind} ${warning.coroutine}`;
    const count = warning.count + (this.warnings.get(key)?.count ?? 0);
    this.warnings.delete(key);
    this.warnings.set(key, { ...warning, count });
    const [oldest] = this.warnings.keys();
    if (this.warnings.size > KEPT_WARNINGS) this.warnings.delete(oldest);
  }
}
