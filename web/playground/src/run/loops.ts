// Tells an endless loop from the finite loops that it runs. Those are entered again and again, and
// it is not. A program says when it enters each loop, and when it goes round one.

interface Loop {
  entries: number;
  line?: number;
  /** The coroutine in which it was first seen to go round. */
  name?: string;
  turnedAt: number;
}

/** What a program's loops have done since this was made. `id` tells one loop from another. */
export class Loops {
  readonly #loops = new Map<number, Loop>();
  #turns = 0;

  constructor(private readonly currentName: () => string | undefined) {}

  enter(id: number): void {
    this.#get(id).entries++;
  }

  turn(id: number, line: number): void {
    const loop = this.#get(id);
    if (!loop.line) Object.assign(loop, { line, name: this.currentName() });
    loop.turnedAt = ++this.#turns;
  }

  /** The line of the loop that the executing coroutine, or else main, does not get out of. */
  findEndless(): number | undefined {
    const current = this.currentName();
    const loops = [...this.#loops.values()];
    const suspects = loops.filter(({ entries, name }) => entries <= 1 && name === current);
    // Any other that was entered only once has ended, or has this one inside it.
    return suspects.sort((a, b) => b.turnedAt - a.turnedAt)[0]?.line;
  }

  #get(id: number): Loop {
    let loop = this.#loops.get(id);
    if (!loop) {
      loop = { entries: 0, turnedAt: 0 };
      this.#loops.set(id, loop);
    }
    return loop;
  }
}
