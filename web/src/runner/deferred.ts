// The functions that have been deferred on a runner's scopes. C decides when each is due, and knows
// it by a key. If the instance is damaged, those that are left are run from here.
import type { RecordTable } from "../coroutines/records.ts";

const MAX_KEY = 2 ** 31 - 1;

/** @internal */
export class Deferred {
  readonly #records: RecordTable;
  readonly #functions = new Map<number, () => void>();
  #lastKey = 0;

  constructor(records: RecordTable) {
    this.#records = records;
  }

  /** Returns false, and keeps nothing, if C would not take it. */
  add(scope: bigint, fn: () => void): boolean {
    do this.#lastKey = (this.#lastKey % MAX_KEY) + 1;
    while (this.#functions.has(this.#lastKey));
    const key = this.#lastKey;
    if (!this.#records.engine.call((wasm) => wasm.fwjs_scope_defer(scope, key))) return false;
    this.#functions.set(key, fn);
    return true;
  }

  run(key: number): void {
    const fn = this.#functions.get(key);
    this.#functions.delete(key);
    if (fn) this.#records.protect(undefined, fn);
  }

  /** Runs all that are left, newest first. */
  runAll(): void {
    for (const key of [...this.#functions.keys()].reverse()) this.run(key);
  }
}
