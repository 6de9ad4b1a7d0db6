/** The shortest interval that browsers keep to. Without one, a frame's timers might never end. */
const MIN_MILLISECONDS = 4;

interface Timer {
  due: number;
  /** Absent for a timeout. */
  interval?: number;
  call(): void;
}

/** A program's setTimeout and setInterval, on its own clock: Pause holds them, and Step feeds them. */
export class Timers {
  readonly #timers = new Map<number, Timer>();
  #lastId = 0;
  #time = 0;

  readonly functions = {
    setTimeout: this.#setter(false),
    setInterval: this.#setter(true),
    clearTimeout: (id: number) => void this.#timers.delete(id),
    clearInterval: (id: number) => void this.#timers.delete(id),
  };

  get count(): number {
    return this.#timers.size;
  }

  /** Calls those that fall due, in order. Returns whether there were any. */
  advance(milliseconds: number, call: (callback: () => void) => void): boolean {
    const end = this.#time + milliseconds;
    let hasCalled = false;
    for (let batch = this.#dueBy(end); batch.length > 0; batch = this.#dueBy(end)) {
      // What these set falls due at least the shortest interval after the first of them.
      const horizon = batch[0][1].due + MIN_MILLISECONDS;
      for (const [id, timer] of batch) {
        if (timer.due > horizon || !this.#timers.has(id)) continue;
        this.#time = timer.due;
        if (timer.interval) timer.due += timer.interval;
        else this.#timers.delete(id);
        call(timer.call);
        hasCalled = true;
      }
    }
    this.#time = end;
    return hasCalled;
  }

  #dueBy(time: number): [number, Timer][] {
    const due = [...this.#timers].filter(([, timer]) => timer.due <= time);
    return due.sort(([, a], [, b]) => a.due - b.due);
  }

  #setter(repeats: boolean) {
    return (callback: (...values: unknown[]) => void, delay = 0, ...values: unknown[]) => {
      if (typeof callback !== "function") throw new TypeError("A timer needs a function to call.");
      const length = Math.max(Number(delay) || 0, MIN_MILLISECONDS);
      const interval = repeats ? length : undefined;
      const call = () => callback(...values);
      this.#timers.set(++this.#lastId, { due: this.#time + length, interval, call });
      return this.#lastId;
    };
  }
}
