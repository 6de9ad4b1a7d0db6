import { StoppedError } from "../errors.ts";
import type { CustomFrame } from "../frame.ts";
import { Handle, type Status } from "../handle.ts";
import { idOf, NO_KEY, OK, type Step } from "./abi.ts";
import type { Engine } from "./engine.ts";

/** The JavaScript half of a wait that is under way. A wait that gives nothing back needs none. */
export interface Pending {
  /** Gives the value of the `yield`, or throws what is to be thrown there. */
  finish(status: number): unknown;
  /** Called in place of `finish` if the coroutine is stopped. */
  cancel?(): void;
  /** For a wait of several steps: called before `finish`, and returns a step to go on waiting. */
  poll?(): Step | undefined;
  /** For a predicate: whether the wait is over. */
  test?(): boolean;
}

/** A result or an error. It is boxed because `undefined` can be either. */
export type Outcome = { failed: false; value: unknown } | { failed: true; error: unknown };

export function unwrap(outcome: Outcome): unknown {
  if (outcome.failed) throw outcome.error;
  return outcome.value;
}

export function attempt(work: () => unknown): Outcome {
  try {
    return { failed: false, value: work() };
  } catch (error) {
    return { failed: true, error };
  }
}

/** What JavaScript knows of one coroutine, of either language. C does all of the scheduling. */
export class Tenant {
  /** Unset once there is nothing left of it to run. */
  generator: Generator | undefined;
  pending: Pending | undefined;
  /** What its frame calls it, if it is a generator. */
  key = NO_KEY;
  index = 0;
  /** Zero until it has a slot. */
  generation = 0;
  status: Status = "running";
  outcome: Outcome | undefined;
  /** Larger for one that ended later. */
  endOrder = 0;
  /** `handle.result` has been asked for, which counts as receiving a failure. */
  isReceived = false;
  onEnd: Set<() => void> | undefined;
  frame: CustomFrame | undefined;
  /** The `fw_js_export_` of a C coroutine that JavaScript has started. */
  exported = 0;
  /** It was started by `fw_js_task`, so C wants its result. */
  returnsToC = false;
  /** Its parent, if that is a C coroutine, which may pass on its failure. */
  carrier: Tenant | undefined;
  /** The exception behind a child's `fw_error`, so that it comes out of C as the same object. */
  carried: { origin: bigint; outcome: Outcome } | undefined;
  #id: bigint | undefined;
  #handle: Handle | undefined;

  constructor(
    readonly engine: Engine,
    readonly name: string,
    generator?: Generator,
  ) {
    this.generator = generator;
  }

  get id(): bigint {
    if (this.generation === 0) return 0n;
    this.#id ??= idOf(this.index, this.generation);
    return this.#id;
  }

  get handle(): Handle {
    this.#handle ??= new Handle(this);
    return this.#handle;
  }

  /** How messages refer to it. */
  get label(): string {
    return `coroutine "${this.name}"`;
  }

  /** The result of a coroutine that has ended. If it has none, this throws the reason. */
  result(): unknown {
    if (this.status === "stopped") throw new StoppedError(`The ${this.label} was stopped`);
    return this.outcome && unwrap(this.outcome);
  }

  /** The step for a wait that is over at once. `finish` gives its value, or throws. */
  proceed(finish: () => unknown): Step {
    this.pending = { finish };
    return this.engine.wasm.fw_step_ready(OK);
  }

  /** Calls `listener` when the coroutine ends, which it has not yet. */
  whenEnded(listener: () => void): void {
    this.onEnd ??= new Set();
    this.onEnd.add(listener);
  }

  end(status: Exclude<Status, "running">): void {
    this.status = status;
    this.endOrder = ++this.engine.endings;
    for (const listener of this.onEnd ?? []) listener();
    this.onEnd = this.carrier = this.carried = undefined;
  }
}
