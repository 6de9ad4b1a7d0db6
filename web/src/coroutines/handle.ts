// The user's view of one coroutine. A `Handle` reads its record and passes commands on to C. It is
// also a wait, for that coroutine's outcome.
import type { Status } from "../base/outcome.ts";
import { ignoreRejection, onEvent } from "../base/subscriptions.ts";
import { checkSignal } from "../base/values.ts";
import { STATUS_NAMES, type Step } from "../engine/abi.ts";
import type { Exports } from "../engine/binding.ts";
import { type CoroutineRecord, join } from "./records.ts";
import { Wait } from "./wait.ts";

/**
 * One coroutine, whose result is a `T`. There is one such object for each, so it can key a `Map`,
 * and it stays safe to use after the end. Yield it to wait for its result, or its error.
 *
 * If it is stopped, the yield gives `Stopped`: `undefined` for a start or a spawn, where `status`
 * tells which it was. A fork's handle is a `Handle<T, never>`, and throws a `StoppedError`.
 */
export class Handle<T = unknown, Stopped extends undefined = undefined> extends Wait<T | Stopped> {
  readonly #record: CoroutineRecord;
  #result: Promise<T> | undefined;

  /** @internal */
  constructor(record: CoroutineRecord) {
    super();
    this.#record = record;
  }

  /**
   * The coroutine behind a handle that `waiter` is about to wait for.
   * @internal
   */
  static awaitedBy(waiter: CoroutineRecord, handle: Handle): CoroutineRecord {
    const target = handle.#record;
    if (target === waiter) throw new TypeError(`The ${waiter.label} cannot wait for itself`);
    if (target.engine === waiter.engine) return target;
    throw new TypeError(
      `The ${waiter.label} cannot wait for "${target.name}", which belongs to another runner. ` +
        "Yield handle.result instead.",
    );
  }

  /** @internal */
  override get [Symbol.toStringTag](): string {
    return "Handle";
  }

  /** The name of its function, or the one given by `named`. */
  get name(): string {
    return this.#record.name;
  }

  /** Its slot. */
  get index(): number {
    return this.#record.index;
  }

  /** Which of that slot's coroutines it is, from 1. It is 0 if the start was refused. */
  get generation(): number {
    return this.#record.generation;
  }

  /** The `fw_handle`: the generation in the high 32 bits, and the index in the low. */
  get id(): bigint {
    return this.#record.id;
  }

  /** "running" until it begins to end, and then how it ended. */
  get status(): Status {
    const { engine, status, id } = this.#record;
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
    return this.#ask((wasm) => wasm.fw_is_paused);
  }

  /**
   * Its result, also after the end. The promise rejects with its error or with a `StoppedError`.
   * Once this has been read, a failure counts as received and does not go to `onError`. A stop
   * never causes an unhandled rejection.
   */
  get result(): Promise<T> {
    const record = this.#record;
    // What a forked wait has taken is received here, or else C would give it back.
    const isLost =
      !record.isReceived &&
      record.isForm &&
      record.isFork &&
      !record.engine.call((wasm) => wasm.fwjs_receive(record.id));
    record.isReceived = true;
    this.#result ??= new Promise<void>((resolve) => {
      if (record.status === "running") record.whenEnded(resolve);
      else resolve();
    }).then(() => {
      // Being stopped is not an error, so it must not end a process that is not listening yet.
      if (record.status === "stopped") ignoreRejection(this.#result);
      if (isLost && record.whenReceived) throw record.lostResult();
      // C must hear of it too, or a recording would warn that nobody has seen the failure.
      if (record.isFork && record.status === "failed" && !record.frame)
        record.engine.call((wasm) => wasm.fwjs_receive(record.id));
      record.noteReceived(undefined);
      return record.result() as T;
    });
    return this.#result;
  }

  /**
   * Stops it and all that it owns. Their `finally` blocks have run when this returns, except in a
   * generator that is executing, where they run at its next `yield`.
   * @returns Whether anything was stopped.
   */
  stop(): boolean {
    return this.#ask((wasm) => wasm.fw_stop);
  }

  /**
   * Holds back it and all that it owns, from their next wait. Wake-ups are kept, and timed waits
   * and tweens stand still.
   * @returns Whether it is running.
   */
  pause(): boolean {
    return this.#ask((wasm) => wasm.fw_pause);
  }

  /**
   * Undoes `pause`.
   * @returns Whether it is running.
   */
  resume(): boolean {
    return this.#ask((wasm) => wasm.fw_resume);
  }

  /** Stops it when `signal` is aborted, or now if it has been. The listener ends with it. */
  stopOn(signal: AbortSignal): this {
    checkSignal("stopOn", signal);
    const stop = () => this.stop();
    if (signal.aborted) stop();
    if (this.#record.status !== "running") return this;
    this.#record.whenEnded(onEvent(signal, "abort", stop));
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
  begin(waiter: CoroutineRecord): Step {
    const target = Handle.awaitedBy(waiter, this);
    waiter.activeWait = { finish: (status) => join(waiter, target, status) };
    return waiter.engine.wasm.fwjs_join(target.id);
  }

  #ask(pick: (wasm: Exports) => (handle: bigint) => number): boolean {
    return Boolean(this.#record.engine.call((wasm) => pick(wasm)(this.id)));
  }
}

/**
 * The one handle of a coroutine, which is made on first use.
 * @internal
 */
export function handleOf(record: CoroutineRecord): Handle {
  if (record.cachedHandle instanceof Handle) return record.cachedHandle;
  const handle = new Handle(record);
  record.cachedHandle = handle;
  return handle;
}

/** @internal */
export function handleOrNull(record: CoroutineRecord | undefined): Handle | null {
  return record ? handleOf(record) : null;
}
