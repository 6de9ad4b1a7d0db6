import { STATUS_NAMES, type Step } from "./engine/abi.ts";
import { receive } from "./engine/starting.ts";
import type { Tenant } from "./engine/tenant.ts";
import { checkSignal, ignoreRejection } from "./values.ts";
import { Wait } from "./wait.ts";

/** How a coroutine stands. A paused one is "running". */
export type Status = "running" | "done" | "failed" | "stopped";

/**
 * One coroutine, whose result is a `T`. There is one such object for each, so it can key a `Map`,
 * and it stays safe to use after the end. Yield it to receive the coroutine's outcome.
 */
export class Handle<T = unknown> extends Wait<T> {
  readonly #tenant: Tenant;
  #result: Promise<T> | undefined;

  /** @internal */
  constructor(tenant: Tenant) {
    super();
    this.#tenant = tenant;
  }

  /**
   * The coroutine behind a handle that `waiter` is about to wait for.
   * @internal
   */
  static awaitedBy(waiter: Tenant, handle: Handle): Tenant {
    const target = handle.#tenant;
    if (target === waiter) throw new TypeError(`The ${waiter.label} cannot wait for itself`);
    if (target.engine === waiter.engine) return target;
    throw new TypeError(
      `The ${waiter.label} cannot wait for "${target.name}", which belongs to another runner. ` +
        "Yield handle.result instead.",
    );
  }

  /** The name of its function, or the one given by `named`. */
  get name(): string {
    return this.#tenant.name;
  }

  /** Its slot. */
  get index(): number {
    return this.#tenant.index;
  }

  /** Which of that slot's tenants it is, from 1. It is 0 if the start was refused. */
  get generation(): number {
    return this.#tenant.generation;
  }

  /** The `fw_handle`: the generation in the high 32 bits, and the index in the low. */
  get id(): bigint {
    return this.#tenant.id;
  }

  /** "running" until it begins to end, and then how it ended. */
  get status(): Status {
    const { engine, status, id } = this.#tenant;
    if (status !== "running") return status;
    // C knows first: cleanups run before JavaScript is told of the end.
    return STATUS_NAMES[engine.call((wasm) => wasm.fwjs_status(id)) ?? -1] ?? "failed";
  }

  /** Whether it has yet to end. */
  get isRunning(): boolean {
    return this.status === "running";
  }

  /** Whether it is held back: by its own pause, an owner's or its scope's. */
  get isPaused(): boolean {
    return this.#ask("fw_is_paused");
  }

  /**
   * Its result, also after the end. The promise rejects with its error or with a `StoppedError`.
   * Once this has been read, a failure counts as received and does not go to `onError`. A stop
   * never causes an unhandled rejection.
   */
  get result(): Promise<T> {
    const tenant = this.#tenant;
    tenant.isReceived = true;
    this.#result ??= new Promise<void>((resolve) => {
      if (tenant.status === "running") tenant.whenEnded(resolve);
      else resolve();
    }).then(() => {
      // Being stopped is not an error, so it must not end a process that is not listening yet.
      if (tenant.status === "stopped") ignoreRejection(this.#result);
      return tenant.result() as T;
    });
    return this.#result;
  }

  /**
   * Stops it and all that it owns. Their `finally` blocks have run when this returns, except in a
   * generator that is executing, where they run at its next `yield`.
   * @returns Whether anything was stopped.
   */
  stop(): boolean {
    return this.#ask("fw_stop");
  }

  /**
   * Holds back it and all that it owns, from their next wait. Wake-ups are kept, and timers run on:
   * to freeze those, pause a scope.
   * @returns Whether it is running.
   */
  pause(): boolean {
    return this.#ask("fw_pause");
  }

  /**
   * Undoes `pause`.
   * @returns Whether it is running.
   */
  resume(): boolean {
    return this.#ask("fw_resume");
  }

  /** Stops it when `signal` is aborted, or now if it has been. The listener ends with it. */
  stopOn(signal: AbortSignal): this {
    checkSignal("stopOn", signal);
    const stop = () => this.stop();
    if (signal.aborted) stop();
    if (this.#tenant.status !== "running") return this;
    signal.addEventListener("abort", stop);
    this.#tenant.whenEnded(() => signal.removeEventListener("abort", stop));
    return this;
  }

  /** Such as `Handle(blink, slot 3, generation 2, running)`. */
  override toString(): string {
    return `Handle(${this.name}, slot ${this.index}, generation ${this.generation}, ${this.status})`;
  }

  /**
   * What Node's console prints, which would otherwise be an empty object.
   * @internal
   */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** @internal */
  begin(waiter: Tenant): Step {
    const target = Handle.awaitedBy(waiter, this);
    waiter.pending = { finish: (status) => receive(target, status) };
    return waiter.engine.wasm.fwjs_join(target.id);
  }

  #ask(call: "fw_stop" | "fw_pause" | "fw_resume" | "fw_is_paused"): boolean {
    return Boolean(this.#tenant.engine.call((wasm) => wasm[call](this.id)));
  }
}
