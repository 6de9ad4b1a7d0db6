// Events. C keeps and wakes the waiters, and the value that was fired stays in JavaScript.
import { callSite } from "../base/places.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import type { Engine } from "../engine/engine.ts";
import type { Resource } from "./resource.ts";
import { createSignal, type SignalOptions } from "./signal.ts";

/** Something that happens, with a value of type `T`. It has no memory of having been fired. */
export class CoroutineEvent<T = void> {
  readonly #resource: Resource;
  /** Shared by those waiting now, who may not run until after a later firing. */
  #nextFiring: { value?: T } = {};

  /** @internal */
  constructor(engine: Engine, options: SignalOptions) {
    this.#resource = createSignal(engine, "event", options, (wasm) => wasm.fw_event_create());
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "CoroutineEvent";
  }

  /** Waits for the next `fire`, and gives its value. Throws a `ClosedError` if closed. */
  wait(): Wait<T> {
    return new SimpleWait("event.wait", callSite(), (record) => {
      const firing = this.#nextFiring;
      return this.#resource.wait(
        record,
        (wasm, event) => wasm.fw_step_event_wait(event),
        () => firing.value,
      );
    });
  }

  /**
   * Wakes those waiting now. They run later in this update, or in the next update or flush.
   * @returns How many they were.
   */
  fire(value: T): number {
    this.#nextFiring.value = value;
    this.#nextFiring = {};
    return this.#resource.use((wasm, event) => wasm.fw_event_fire(event)) ?? 0;
  }

  /** Throws a `ClosedError` into every wait on it, now and later. */
  close(): void {
    this.#resource.destroy();
  }
}
