import { FAILED, OK } from "./engine/abi.ts";
import { allocated } from "./engine/instance.ts";
import { attempt, type Outcome, type Tenant, unwrap } from "./engine/tenant.ts";
import type { Handle } from "./handle.ts";
import { wrongType } from "./values.ts";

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

function createFrame(tenant: Tenant, state: unknown): Frame<unknown, unknown> {
  const { engine } = tenant;
  const handleOf = (id = 0n) => engine.tenants.withId(id)?.handle ?? null;
  return {
    handle: tenant.handle,
    state,
    get awaiter() {
      return handleOf(engine.call((wasm) => wasm.fwjs_frame_awaiter(tenant.id)));
    },
    get child() {
      return handleOf(engine.call((wasm) => wasm.fwjs_frame_child(tenant.id)));
    },
    outcome() {
      if (tenant.outcome) return unwrap(tenant.outcome);
      if (tenant.status === "running") throw new Error(`The ${tenant.label} has no outcome yet`);
      return tenant.result();
    },
    wake: () => Boolean(engine.call((wasm) => wasm.fwjs_frame_wake(tenant.id))),
    release: () => Boolean(engine.call((wasm) => wasm.fw_frame_release(tenant.id))),
  };
}

function typePointerFor({ engine }: Tenant, name: string): number {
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
export class CustomFrame {
  /** The `fw_frame_type`. */
  readonly typePointer: number;
  readonly #tenant: Tenant;
  readonly #type: FrameType<unknown, unknown>;
  readonly #frame: Frame<unknown, unknown>;
  /** What `get` gave for the receiver that is about to resume. */
  handedOver: Outcome | undefined;

  constructor(tenant: Tenant, type: FrameType<unknown, unknown>) {
    this.typePointer = typePointerFor(tenant, type.name);
    this.#tenant = tenant;
    this.#type = type;
    this.#frame = createFrame(tenant, type.createState?.());
  }

  /** Whether it has ended, and has yet to release its outcome. */
  get isHolding(): boolean {
    return this.#tenant.engine.wasm.fwjs_frame_is_holding(this.#tenant.id) !== 0;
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

  takeHandedOver(): Outcome | undefined {
    const { handedOver } = this;
    this.handedOver = undefined;
    return handedOver;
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
    return this.#tenant.engine.protect(this.#tenant, callback);
  }
}
