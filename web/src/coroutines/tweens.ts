// What a runner's tweens write in each update. C passes over all of them, and calls `write` for
// each. Following a chain of objects for each tween would spend most of that time waiting for
// memory, so all that a write needs lies side by side in two arrays, which share their indices.
// A tween has a *block* of those: one pair of cells for itself, and one for each value that it moves.
//
//     index      block      block + 1   block + 2   block + 3   ...
//     #things    tween      ease        holder      key
//     #numbers   amount     end         from        to

type Holder = Record<string, unknown>;

/** Gives how far a tween's values have come, from how far its time has. */
export type Ease = (progress: number) => number;

/** Moves anything but a plain number in a property. */
export interface Mover {
  write(amount: number): void;
}

interface Tween {
  /** Takes an exception of its curve, of a mover or of a setter. */
  fail(error: unknown): void;
}

/** Mixing by 1 could miss the end value by a rounding error. */
export function between(from: number, to: number, amount: number): number {
  return amount === 1 ? to : from + (to - from) * amount;
}

export class TweenTable {
  readonly #things: unknown[] = [];
  readonly #numbers: number[] = [];
  /** The blocks that are free, by their count of values. */
  readonly #free: number[][] = [];

  /** Gives a block for `count` values, of which none is written until it is set. */
  open(tween: Tween, ease: Ease | undefined, count: number): number {
    const block = this.#free[count]?.pop() ?? this.#things.length;
    const end = block + 2 + 2 * count;
    while (this.#things.length < end) {
      this.#things.push(undefined);
      this.#numbers.push(0);
    }
    this.#setPair(block, tween, ease, NaN, end);
    return block;
  }

  /** The tween may be in the middle of a write, which then touches nothing more. */
  close(block: number): void {
    const end = this.#numbers[block + 1];
    for (let at = block; at < end; at++) this.#things[at] = undefined;
    const count = (end - block) / 2 - 1;
    this.#free[count] ??= [];
    this.#free[count].push(block);
  }

  setNumber(block: number, index: number, holder: Holder, key: string, from: number, to: number) {
    this.#setPair(block + 2 + 2 * index, holder, key, from, to);
  }

  /** With no mover, the value is no longer written. */
  setMover(block: number, index: number, mover?: Mover): void {
    this.#setPair(block + 2 + 2 * index, mover, undefined, 0, 0);
  }

  /** How far on its way the tween was when it last wrote, or NaN if it has yet to write. */
  amountOf(block: number): number {
    return this.#numbers[block];
  }

  /** Gives whether the tween is to go on. */
  write(block: number, progress: number): boolean {
    const things = this.#things;
    const numbers = this.#numbers;
    const tween = things[block] as Tween;
    const ease = things[block + 1] as Ease | undefined;
    try {
      const amount = ease === undefined ? progress : ease(progress);
      numbers[block] = amount;
      for (let at = block + 2; at < numbers[block + 1]; at += 2) {
        const holder = things[at] as Holder;
        const key = things[at + 1] as string | undefined;
        const value = between(numbers[at], numbers[at + 1], amount);
        if (key === undefined) (things[at] as Mover | undefined)?.write(amount);
        // A store by a name that varies is several times slower, so a position has its own.
        else if (key === "x") holder.x = value;
        else if (key === "y") holder.y = value;
        else holder[key] = value;
      }
      return true;
    } catch (error) {
      tween.fail(error);
      return false;
    }
  }

  #setPair(at: number, first: unknown, second: unknown, from: number, to: number): void {
    this.#things[at] = first;
    this.#things[at + 1] = second;
    this.#numbers[at] = from;
    this.#numbers[at + 1] = to;
  }
}
