// What a tween writes. `readEnds` checks the end values once, when the tween is described. Each time
// that it begins, `beginTracks` reads the start values and gives one `Track` for each property.
import { describe, isObject } from "../base/values.ts";

type Holder = Record<string, unknown>;

/** Where one property is to go: to a number or a colour, or by way of the properties inside it. */
export interface End {
  readonly key: string;
  /** Such as "scale.x". */
  readonly path: string;
  readonly value: number | string | End[];
}

/** Shared by the tweens that move one property, until a newer one overwrites them. */
interface Lease {
  isRevoked: boolean;
}

/** For all runners, since theirs would fight over a property just as much. */
const leases = new WeakMap<object, Map<string, Lease>>();

let overwrites = 0;

function takeLease(holder: Holder, key: string, overwrite: boolean): Lease {
  const held = leases.get(holder) ?? new Map<string, Lease>();
  if (held.size === 0) leases.set(holder, held);
  const older = held.get(key);
  if (older && !overwrite) return older;
  if (older) {
    older.isRevoked = true;
    overwrites++;
  }
  const lease = { isRevoked: false };
  held.set(key, lease);
  return lease;
}

function cannotTween(which: string, path: string, expected: string, value: unknown): Error {
  const isOutOfRange = typeof value === "number" && !Number.isFinite(value);
  return new (isOutOfRange ? RangeError : TypeError)(
    `tween's ${which} value of ${path}: expected ${expected}, but got ${describe(value)}. ` +
      "To move anything else, use tweenValue.",
  );
}

// Colours

/** "#rrggbb" or "#rgb" as 0xrrggbb, and anything else as NaN. */
function parseHex(text: string): number {
  if (!/^#([\da-f]{3}){1,2}$/i.test(text)) return NaN;
  return parseInt(text.length > 4 ? text.slice(1) : text.slice(1).replace(/./g, "$&$&"), 16);
}

/** The colour that a property holds, or NaN. A style gives "rgb(...)" for what was set as "#...". */
function readColor(value: unknown): number {
  if (typeof value !== "string")
    return typeof value === "number" && value === (value & 0xffffff) ? value : NaN;
  const rgb = /^rgb\((\d+), *(\d+), *(\d+)\)$/.exec(value);
  return rgb ? (+rgb[1] << 16) | (+rgb[2] << 8) | +rgb[3] : parseHex(value);
}

function mixColors(from: number, to: number, amount: number): number {
  let mixed = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    const start = (from >> shift) & 255;
    const channel = Math.round(start + (((to >> shift) & 255) - start) * amount);
    // An easing that overshoots must not spill into the next channel.
    mixed |= Math.min(Math.max(channel, 0), 255) << shift;
  }
  return mixed;
}

// Tracks

/** A store by a name that varies is several times slower, so a position has stores of its own. */
function setNumber(holder: Holder, key: string, value: number): void {
  if (key === "x") holder.x = value;
  else if (key === "y") holder.y = value;
  else holder[key] = value;
}

/** One number on its way. A tween's tracks are linked, which is quicker to walk than an array. */
export class Track {
  // Declared only, since a field that begins as undefined would hold its numbers boxed.
  declare readonly holder: Holder;
  declare readonly key: string;
  declare readonly from: number;
  declare readonly to: number;
  /** The end value as it is to be written. Mixing by 1 could miss it by a rounding error. */
  declare readonly last: number | string;
  declare readonly isColor: boolean;
  declare lease: Lease;
  /** The count of `overwrites` at which its lease was last seen to hold. */
  checkedAt = -1;
  next: Track | undefined;

  constructor(holder: Holder, { key, path, value }: End) {
    const start = holder[key];
    const isColor = typeof value === "string";
    const from = isColor ? readColor(start) : start;
    if (!Number.isFinite(from)) {
      const expected = isColor ? 'a colour, as 0xrrggbb or "#rrggbb"' : "a finite number";
      throw cannotTween("start", path, expected, start);
    }
    this.holder = holder;
    this.key = key;
    this.from = from as number;
    this.to = isColor ? parseHex(value) : (value as number);
    this.last = isColor && typeof start === "string" ? value : this.to;
    this.isColor = isColor;
  }

  write(amount: number, hasEnded: boolean): void {
    const { holder, key, from, to } = this;
    // The lease is one more object to fetch, so it is looked at only after some overwrite.
    if (this.checkedAt !== overwrites) {
      if (this.lease.isRevoked) return;
      this.checkedAt = overwrites;
    }
    if (hasEnded) holder[key] = this.last;
    else if (this.isColor) holder[key] = this.#colorAt(amount);
    else setNumber(holder, key, from + (to - from) * amount);
  }

  #colorAt(amount: number): number | string {
    const color = mixColors(this.from, this.to, amount);
    return typeof this.last === "string" ? `#${color.toString(16).padStart(6, "0")}` : color;
  }
}

/** Copies the end values, and refuses those that cannot be tweened. `around` is what holds `to`. */
export function readEnds(to: object, prefix = "", around: object[] = [to]): End[] {
  return Object.entries(to).map(([key, value]) => {
    const path = prefix + key;
    const isLeaf = Number.isFinite(typeof value === "string" ? parseHex(value) : value);
    if (isLeaf) return { key, path, value };
    // A Date or a Map has no entries, and would silently move nothing.
    const mayNest = typeof value === "object" && value && !around.includes(value);
    const inside = mayNest ? readEnds(value, `${path}.`, [...around, value]) : [];
    if (inside.length > 0) return { key, path, value: inside };
    throw cannotTween("end", path, 'a finite number, "#rrggbb" or an object of those', value);
  });
}

function collectTracks(holder: Holder, ends: End[], tracks: Track[]): Track[] {
  for (const end of ends) {
    if (!Array.isArray(end.value)) {
      tracks.push(new Track(holder, end));
      continue;
    }
    const inner = holder[end.key];
    if (!isObject(inner)) throw cannotTween("start", end.path, "an object", inner);
    collectTracks(inner, end.value, tracks);
  }
  return tracks;
}

/** Gives the first of the tracks. A tween that is refused takes nothing from older ones. */
export function beginTracks(target: object, ends: End[], overwrite: boolean): Track | undefined {
  const tracks = collectTracks(target as Holder, ends, []);
  for (const [index, track] of tracks.entries()) {
    track.lease = takeLease(track.holder, track.key, overwrite);
    track.next = tracks[index + 1];
  }
  return tracks[0];
}
