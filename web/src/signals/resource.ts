// What events, channels, semaphores, tickers and budgets share: an object in C that coroutines wait
// on, which is freed when it is closed or its JavaScript side is collected.
import { ClosedError } from "../base/errors.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { CLOSED, OK, type Step } from "../engine/abi.ts";
import type { Exports } from "../engine/binding.ts";
import type { Engine } from "../engine/engine.ts";
import { allocated, outOfMemory } from "../engine/instance.ts";

/** Picks the export that frees the object. */
type Destructor = (wasm: Exports) => (pointer: number) => void;

// Made out here, since a closure made in a constructor would keep its object alive.
const FREE: Destructor = (wasm) => wasm.free;

/** An object in C that is freed once its JavaScript side has been collected. */
export class Resource {
  #pointer: number;
  readonly #free: (wasm: Exports) => void;

  constructor(
    readonly engine: Engine,
    /** How messages refer to it. */
    readonly label: string,
    create: (wasm: Exports) => number,
    destructor = FREE,
  ) {
    engine.refuseIfDamaged();
    const pointer = engine.call(create);
    this.#pointer = pointer === undefined ? 0 : allocated(pointer);
    this.#free = freeing(destructor, this.#pointer);
    if (this.#pointer) engine.garbage.register(this, this.#free, this);
  }

  get exists(): boolean {
    return this.#pointer !== 0 && this.engine.isAlive;
  }

  /** Calls C with the object, or gives undefined if it is gone. */
  use<T>(work: (wasm: Exports, pointer: number) => T): T | undefined {
    return this.#pointer ? this.engine.call((wasm) => work(wasm, this.#pointer)) : undefined;
  }

  /** Puts `record` into a wait on the object, which keeps it from being collected meanwhile. */
  wait(
    record: CoroutineRecord,
    begin: (wasm: Exports, pointer: number) => Step,
    value?: () => unknown,
    undo?: () => void,
  ): Step {
    // In another runner's memory the pointer would mean something else.
    if (record.engine !== this.engine) {
      throw new TypeError(
        `The ${record.label} cannot wait for the ${this.label} of another runner`,
      );
    }
    const step = this.use(begin);
    if (step === undefined) throw this.closedError();
    record.activeWait = {
      cancel: undo,
      finish: (status) => {
        if (status === OK) return value?.();
        undo?.();
        throw status === CLOSED ? this.closedError() : outOfMemory();
      },
    };
    return step;
  }

  closedError(): ClosedError {
    return new ClosedError(`The ${this.label} is closed`);
  }

  destroy(): void {
    if (!this.#pointer) return;
    this.#pointer = 0;
    this.engine.garbage.unregister(this);
    this.engine.call(this.#free);
  }
}

// Made out here for the same reason as `FREE`.
function freeing(destructor: Destructor, pointer: number): (wasm: Exports) => void {
  return (wasm) => destructor(wasm)(pointer);
}
