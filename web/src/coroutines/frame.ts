// Custom frames. A user writes a `FrameType`, whose callbacks are given a `Frame`. `CustomFrame`
// joins the two to the frame in C, and keeps the callbacks' exceptions out of C.
import { attempt, type Outcome, unwrap } from "../base/outcome.ts";
import { wrongType } from "../base/values.ts";
import { FAILED, OK } from "../engine/abi.ts";
import { allocated } from "../engine/instance.ts";
import { type Handle, handleOf, handleOrNull } from "./handle.ts";
import type { CoroutineRecord, FrameCallbacks } from "./records.ts";

/** One started task, as the callbacks of its `FrameType` see it. */
export interface Frame<T = unknown, State = undefined> {
  /** The frame's coroutine. */
  readonly handle: Handle<T>;
  /** What `createState` made. It is the frame type's to use. */
  state: State;
  /** The coroutine that started this one by yielding it and is still waiting for it. */
  readonly awaiter: Handle | null;
  /** The child that this coroutine has yielded and is waiting for. */
  readonly child: Handle | null;
  /** Once the body has ended: returns its result, or throws its error. */
  outcome(): T;
  /** Lets a frame that began "parked" run. Returns false if it is not waiting for that. */
  wake(): boolean;
  /** Lets go the receivers that "later" has held back. Returns false if it is holding nothing. */
  release(): boolean;
}

/**
 * Decides how a coroutine starts, stores its outcome, hands it over and ends: see `withFrame`.
 * The callbacks may start, stop and wake. An exception from any but `get` goes to `onError`.
 */
export interface FrameType<T = unknown, State = undefined> {
  /** What snapshots and the inspector call frames of this type. */
  readonly name: string;
  /** Makes the `state` of each frame. */
  createState?(): State;
  /** Inside the start call: start on schedule, at once, or when `frame.wake` is called. */
  initialSuspend?(frame: Frame<T, State>): "scheduled" | "eager" | "parked";
  /** Sees the body's result. */
  returnValue?(frame: Frame<T, State>, value: T): void;
  /** Sees the exception that ends the body. */
  unhandledError?(frame: Frame<T, State>, error: unknown): void;
  /**
   * Called once for each coroutine that receives the outcome of a return or a failure, which gets
   * what this returns or throws. A failure for which it does not throw is reported as unhandled.
   */
  get?(frame: Frame<T, State>): T;
  /** After a return or a failure: let receivers resume now, or when `frame.release` is called. */
  finalSuspend?(frame: Frame<T, State>): "now" | "later";
  /** Disposes of what was stored. It runs exactly once, on every path. */
  destroy?(frame: Frame<T, State>): void;
}

// In the order of `fw_start_policy` and `fw_final_policy`.
const START_POLICIES = ["scheduled", "eager", "parked"];
const FINAL_POLICIES = ["now", "later"];

function createFrame(record: CoroutineRecord, state: unknown): Frame<unknown, unknown> {
  const { engine, table } = record;
  const handleWithId = (id = 0n) => handleOrNull(table.withId(id));
  return {
    handle: handleOf(record),
    state,
    get awaiter() {
      return handleWithId(engine.call((wasm) => wasm.fwjs_frame_awaiter(record.id)));
    },
    get child() {
      return handleWithId(engine.call((wasm) => wasm.fwjs_frame_child(record.id)));
    },
    outcome() {
      if (record.outcome) return unwrap(record.outcome);
      if (record.status === "running") throw new Error(`The ${record.label} has no outcome yet`);
      return record.result();
    },
    wake: () => Boolean(engine.call((wasm) => wasm.fwjs_frame_wake(record.id))),
    release: () => Boolean(engine.call((wasm) => wasm.fw_frame_release(record.id))),
  };
}

function typePointerFor({ engine }: CoroutineRecord, name: string): number {
  let pointer = engine.frameTypes.get(name);
  if (pointer === undefined && engine.isAlive) {
    engine.instance.writeText(name);
    pointer = allocated(engine.wasm.fwjs_frame_type_create());
    engine.frameTypes.set(name, pointer);
  }
  return pointer ?? 0;
}

/**
 * Passes the callbacks of one C frame on to its `FrameType`.
 * @internal
 */
export class CustomFrame implements FrameCallbacks {
  readonly typePointer: number;
  readonly #record: CoroutineRecord;
  readonly #type: FrameType<unknown, unknown>;
  readonly #frame: Frame<unknown, unknown>;
  handedOver: Outcome | undefined;

  constructor(record: CoroutineRecord, type: FrameType<unknown, unknown>) {
    this.typePointer = typePointerFor(record, type.name);
    this.#record = record;
    this.#type = type;
    this.#frame = createFrame(record, type.createState?.());
  }

  get isHolding(): boolean {
    return this.#record.engine.wasm.fwjs_frame_is_holding(this.#record.id) !== 0;
  }

  initialSuspend(): number {
    return this.#choose("initialSuspend", START_POLICIES);
  }

  store(outcome: Outcome): void {
    this.#protect(() => {
      if (outcome.failed) this.#type.unhandledError?.(this.#frame, outcome.error);
      else this.#type.returnValue?.(this.#frame, outcome.value);
    });
  }

  get(): number {
    const frame = this.#frame;
    this.handedOver = attempt(() => (this.#type.get ? this.#type.get(frame) : frame.outcome()));
    return this.handedOver.failed ? FAILED : OK;
  }

  finalSuspend(): number {
    return this.#choose("finalSuspend", FINAL_POLICIES);
  }

  destroy(): void {
    this.#protect(() => this.#type.destroy?.(this.#frame));
  }

  /** Asks a callback for one of `policies`. The first stands in for a missing or faulty answer. */
  #choose(callback: "initialSuspend" | "finalSuspend", policies: string[]): number {
    const choice = this.#protect(() => {
      const answer = this.#type[callback] ? this.#type[callback](this.#frame) : policies[0];
      if (policies.includes(answer)) return policies.indexOf(answer);
      const call = `The result of ${callback} in frame type "${this.#type.name}"`;
      throw wrongType(call, `"${policies.join('" or "')}"`, answer);
    });
    return choice ?? 0;
  }

  #protect<T>(callback: () => T): T | undefined {
    return this.#record.table.protect(this.#record, callback);
  }
}
