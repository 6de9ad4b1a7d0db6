// Semaphores. C keeps both the permits and the waiters.
import { callSite } from "../base/places.ts";
import { checkNumber, wholeNumbers } from "../base/values.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { OK } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import type { Resource } from "./resource.ts";
import { createSignal, type SignalOptions } from "./signal.ts";

/**
 * A count of permits, served in order of arrival. Release in a `finally` block, so that a stop
 * gives the permit back:
 *
 *     yield doors.acquire();
 *     try { yield walkThrough(); } finally { doors.release(); }
 */
export class Semaphore {
  readonly #resource: Resource;

  /** @internal */
  constructor(engine: Engine, permits: number, options: SignalOptions) {
    checkNumber("createSemaphore", permits, wholeNumbers(0));
    this.#resource = createSignal(engine, "semaphore", options, (wasm) =>
      wasm.fw_semaphore_create(permits),
    );
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Semaphore";
  }

  /** Takes a permit, waiting only if it must. Throws a `ClosedError` if closed. */
  acquire(): Wait {
    return new SimpleWait("semaphore.acquire", callSite(), (record) =>
      this.#resource.wait(record, (wasm, semaphore) => wasm.fw_step_semaphore_acquire(semaphore)),
    );
  }

  /** Takes a permit if that needs no waiting, and returns whether it did. */
  tryAcquire(): boolean {
    return this.#resource.use((wasm, semaphore) => wasm.fw_semaphore_try_acquire(semaphore)) === OK;
  }

  /** Adds a permit. */
  release(): void {
    this.#resource.use((wasm, semaphore) => wasm.fw_semaphore_release(semaphore));
  }

  /** Throws a `ClosedError` into every wait on it, now and later. */
  close(): void {
    this.#resource.destroy();
  }
}
