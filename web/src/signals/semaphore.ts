// Semaphores. C keeps both the permits and the waiters.
import { DISPOSE } from "../base/dispose.ts";
import { callSite } from "../base/places.ts";
import { checkNumber, wholeNumbers } from "../base/values.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { OK } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import type { Resource } from "./resource.ts";
import { createSignal, type SignalOptions } from "./signal.ts";

/** One of a semaphore's permits, from `hold`. */
export interface Permit extends Disposable {
  /** Gives it back before its coroutine ends. Doing so twice is harmless. */
  release(): void;
}

/** Whoever gets a permit as a coroutine's result would go on as if it were still held. */
function reportIfReturned(holder: CoroutineRecord, permit: Permit): void {
  const { outcome } = holder;
  if (!outcome || outcome.failed || outcome.value !== permit) return;
  holder.report(
    new Error(
      `The ${holder.label} returned a permit from hold(), which went back as it ended. ` +
        "Run a helper with yield*, use fork in place of spawn or start, or use acquire().",
    ),
  );
}

/**
 * A count of permits, served in order of arrival. A permit from `hold` goes back by itself:
 *
 *     yield doors.hold();
 *     yield walkThrough();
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

  /**
   * Takes a permit, waiting only if it must, and gives it back when the coroutine ends, however it
   * ends. Throws a `ClosedError` if closed.
   */
  hold(): Wait<Permit> {
    return new SimpleWait("semaphore.hold", callSite(), (record) =>
      this.#resource.wait(
        record,
        (wasm, semaphore) => wasm.fw_step_semaphore_acquire(semaphore),
        () => this.#permitFor(record),
      ),
    );
  }

  /** As `hold`, but the permit stays taken until somebody calls `release`. */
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

  /** A branch or a fork passes its permit on, and until then C sees to giving it back. */
  #permitFor(taker: CoroutineRecord): Permit {
    let holder: CoroutineRecord | undefined;
    let isHeld = false;
    const release = () => {
      holder?.onEnd?.delete(holderEnded);
      if (isHeld) this.release();
      isHeld = false;
    };
    const permit = { release, [DISPOSE]: release };
    const holderEnded = () => {
      release();
      if (holder) reportIfReturned(holder, permit);
    };
    taker.onceReceived((receiver) => {
      holder = receiver;
      isHeld = true;
      if (holder?.status === "running") holder.whenEnded(holderEnded);
      else if (holder) release();
    });
    return permit;
  }
}
