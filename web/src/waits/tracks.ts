// What a tween writes. `readEnds` checks the end values once, when the tween is described. Each time
// that it begins, `beginTracks` reads the start values and gives one `Track` for each property.
import { describe, isObject } from "../base/values.ts";
import { between, type TweenTable } from "../coroutines/tweens.ts";
import { isEndValue, type Mixer, mixerFor, readsBackAs } from "./mixing.ts";

type Holder = Record<PropertyKey, unknown>;

/** Where one property is to go: to a value, or by way of the properties inside it. */
export interface End {
  readonly key: string;
  /** Such as "scale.x". */
  readonly path: string;
  readonly value: number | string | End[];
}

/** What a track needs of its tween. */
export interface Progress {
  readonly tweenTable: TweenTable;
  /** Its block in that table, or -1 until it has one and once it is over. */
  readonly block: number;
  /** How far it is at this moment, or NaN if it is over. */
  amountNow(): number;
  /** As it begins: the start values that a save has given it. See `InPart`. */
  readonly starts: ReadonlyMap<string, unknown> | undefined;
}

/** Shared by the tweens that move one property, until a newer one takes that over. */
interface Lease {
  isRevoked: boolean;
  /** The tracks whose tweens are running, oldest first. */
  readonly tracks: Track[];
}

/** For all runners, since theirs would fight over a property just as much. */
const leases = new WeakMap<object, Map<string, Lease>>();

function cannotTween(which: string, path: string, expected: string, value: unknown): Error {
  const isOutOfRange = typeof value === "number" && !Number.isFinite(value);
  const cure =
    which === "start" && value === ""
      ? "An element's style holds only what was set on it, so set a start value first."
      : "To move anything else, use tweenValue.";
  return new (isOutOfRange ? RangeError : TypeError)(
    `tween's ${which} value of ${path}: expected ${expected}, but got ${describe(value)}. ${cure}`,
  );
}

/** One value on its way. */
export class Track {
  // Declared only, since a field that begins as undefined would hold its numbers boxed.
  declare readonly holder: Holder;
  declare readonly key: string;
  declare from: number;
  declare to: number;
  /** Undefined for a plain number, which `from` and `to` are enough for. */
  declare mix: Mixer | undefined;
  declare lease: Lease;
  /** What the property held as the tween began. */
  declare start: unknown;
  /** Its position among the values of its tween. */
  index = 0;
  next: Track | undefined;
  /** Whether it moves the time scale of a runner or a scope. */
  readonly movesTime: boolean;

  constructor(
    holder: Holder,
    readonly end: End,
    readonly progress: Progress,
  ) {
    const tag = end.key === "timeScale" && holder[Symbol.toStringTag];
    this.movesTime = tag === "Runner" || tag === "Scope";
    // A runner's scale is that of its root scope.
    this.holder = tag === "Runner" ? (holder.rootScope as Holder) : holder;
    this.key = end.key;
    this.#readStart();
  }

  write(amount: number): void {
    this.holder[this.key] = this.#valueAt(amount);
  }

  /** Has the table write it from now on, for as long as it has its lease. */
  enlist(index = this.index): void {
    const { tweenTable, block } = this.progress;
    this.index = index;
    if (block < 0) return;
    if (this.lease.isRevoked) tweenTable.setMover(block, index);
    else if (this.mix) tweenTable.setMover(block, index, this);
    else tweenTable.setNumber(block, index, this.holder, this.key, this.from, this.to);
  }

  /** Joins the tweens that move its property or, with `overwrite`, takes that over from them. */
  takeLease(overwrite: boolean): void {
    const held = leases.get(this.holder) ?? new Map<string, Lease>();
    if (held.size === 0) leases.set(this.holder, held);
    const older = held.get(this.key);
    if (older && overwrite) {
      if (older.tracks.at(-1)?.catchUp()) this.#readStart();
      older.isRevoked = true;
      for (const track of older.tracks) track.enlist();
    }
    this.lease = older && !overwrite ? older : { isRevoked: false, tracks: [this] };
    if (this.lease === older) older.tracks.push(this);
    held.set(this.key, this.lease);
  }

  /** The target may outlive the runner, and so must not keep hold of a tween that is over. */
  release(): void {
    const { tracks } = this.lease;
    if (tracks.at(-1) === this) tracks.pop();
    else tracks.splice(tracks.indexOf(this), 1);
  }

  #readStart(): void {
    this.start = this.holder[this.key];
    const start = this.progress.starts?.get(this.end.path) ?? this.start;
    const end = this.end.value as number | string;
    const isPlain = Number.isFinite(start) && typeof end === "number";
    const mix = isPlain ? undefined : mixerFor(start, end);
    if (typeof mix === "string") throw cannotTween("start", this.end.path, mix, start);
    this.from = isPlain ? (start as number) : 0;
    this.to = isPlain ? end : 0;
    // An easing that overshoots must not take a time scale below zero.
    this.mix = this.movesTime ? (amount) => Math.max(between(this.from, this.to, amount), 0) : mix;
  }

  #valueAt(amount: number): number | string {
    return this.mix ? this.mix(amount) : between(this.from, this.to, amount);
  }

  /** Whether the property holds what the tween last wrote or, before that, what it found. */
  #isLeftAlone(): boolean {
    const { tweenTable, block } = this.progress;
    const amount = block < 0 ? NaN : tweenTable.amountOf(block);
    const value = this.holder[this.key];
    if (Number.isNaN(amount)) return value === this.start;
    return readsBackAs(this.#valueAt(amount), value);
  }

  /** Writes its value for this moment, unless something else has changed the property. */
  catchUp(): boolean {
    const now = this.#isLeftAlone() ? this.progress.amountNow() : NaN;
    if (Number.isNaN(now)) return false;
    this.write(now);
    return true;
  }
}

/** Copies the end values, and refuses those that cannot be tweened. `around` is what holds `to`. */
export function readEnds(to: object, prefix = "", around: object[] = [to]): End[] {
  return Object.entries(to).map(([key, value]) => {
    const path = prefix + key;
    if (isEndValue(value)) return { key, path, value };
    // A Date or a Map has no entries, and would silently move nothing.
    const mayNest = typeof value === "object" && value && !around.includes(value);
    const inside = mayNest ? readEnds(value, `${path}.`, [...around, value]) : [];
    if (inside.length > 0) return { key, path, value: inside };
    const expected = 'a finite number, a string such as "8px" or "#rrggbb", or an object of those';
    throw cannotTween("end", path, expected, value);
  });
}

function collectTracks(holder: Holder, ends: End[], progress: Progress, tracks: Track[]): Track[] {
  for (const end of ends) {
    if (!Array.isArray(end.value)) {
      if (progress.starts?.get(end.path) !== null) tracks.push(new Track(holder, end, progress));
      continue;
    }
    const inner = holder[end.key];
    if (!isObject(inner)) throw cannotTween("start", end.path, "an object", inner);
    collectTracks(inner, end.value, progress, tracks);
  }
  return tracks;
}

/** Gives the first of the tracks. A tween that is refused takes nothing from older ones. */
export function beginTracks(
  target: object,
  ends: End[],
  progress: Progress,
  overwrite: boolean,
): Track | undefined {
  const tracks = collectTracks(target as Holder, ends, progress, []);
  for (const [index, track] of tracks.entries()) {
    track.takeLease(overwrite);
    track.next = tracks[index + 1];
  }
  return tracks[0];
}
