// JavaScript's side of a runner's coroutines. C schedules them, but cannot hold a generator, a
// result or an exception, so each has a `CoroutineRecord` for those. The `RecordTable` finds the
// record that C means, by slot or by *key*: the small integer that the frame of a generator or a
// join holds, which lasts as long as the frame does, and so may outlast the slot.

import { StoppedError } from "../base/errors.ts";
import { type Outcome, type Status, unwrap } from "../base/outcome.ts";
import { type Place, placeOf } from "../base/places.ts";
import { FAILED, idOf, NO_KEY, OK, STALE, type Step } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import { receivedError } from "../engine/failures.ts";
import { type ChainLink, chainOf, type Failing, linkFor } from "./chain.ts";
import { Names } from "./names.ts";
import type { Requests } from "./requests.ts";
import { TweenTable } from "./tweens.ts";

/** The JavaScript half of a wait that is under way. A wait that gives nothing back needs none. */
export interface ActiveWait {
  /** Gives the value of the `yield`, or throws what is to be thrown there. */
  finish(status: number, waiter: CoroutineRecord): unknown;
  /** Called in place of `finish` if the coroutine is stopped. */
  cancel?(): void;
  /** For a predicate: whether the wait is over. */
  test?(): boolean;
}

/** A custom frame, as the runner and the waits use it. frame.ts passes these on to the user. */
export interface FrameCallbacks {
  /** The `fw_frame_type`. */
  readonly typePointer: number;
  /** Whether it has ended, and has yet to release its outcome. */
  readonly isHolding: boolean;
  /** What `get` gave for the receiver that is about to resume. `receive` takes it. */
  handedOver: Outcome | undefined;
  /** Gives an `fw_start_policy`. */
  initialSuspend(): number;
  store(outcome: Outcome): void;
  /** Sets `handedOver`, and gives its `fw_status`. */
  get(): number;
  /** Gives an `fw_final_policy`. */
  finalSuspend(): number;
  destroy(): void;
}

/** What is done with a result as it reaches a coroutine that is no form, or with none the host. */
type Receipt = (receiver: CoroutineRecord | undefined) => void;

/** The places that are known of one coroutine. runner/notes.ts keeps them up to date. */
export interface Trail {
  readonly startedAt?: Place;
  /** That of the wait that it is in, or has just left. */
  at?: Place;
  /** The latest that was known. */
  after?: Place;
  /** What a tool has said of the coming `yield`, and of the latest `throw`. */
  next?: Place;
  thrown?: { error: unknown; place: Place };
}

/** What the main entry knows of a saved script's part that is running. See progress/parts.ts. */
export interface InPart {
  /**
   * If the part is a tween that goes on from a save: its start values, by path. It is null for a
   * property that a newer tween has taken.
   */
  readonly starts?: ReadonlyMap<string, unknown>;
}

/** What JavaScript knows of one coroutine, of either language. C does all of the scheduling. */
export class CoroutineRecord implements ActiveWait {
  readonly engine: Engine;
  /** Unset once there is nothing left of it to run. */
  generator: Generator | undefined;
  /** Whether `nativeNext` runs its generator. */
  isNative = false;
  activeWait: ActiveWait | undefined;
  /** What its frame calls it, if it is a generator or a join. */
  key = NO_KEY;
  /** Where C has its name, if it is a call of a generator function with no modifiers. */
  plainName = 0;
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
  frame: FrameCallbacks | undefined;
  /** It is a task form: one library wait, run for a combinator, an await or a fork to pass on. */
  isForm = false;
  /** It was started by `fork`, so its joiners count on its result. */
  isFork = false;
  /** The coroutine that it ends with, while it runs. */
  owner: CoroutineRecord | undefined;
  /** What it has begun by `waitForPromise`, which a stop must abort. */
  requests: Requests | undefined;
  /**
   * For a form: what to do once its result reaches a coroutine that is no form. Until then C may put
   * the items that it took back into their channels.
   */
  whenReceived: Receipt[] | undefined;
  /** The coroutine that it waits for, if it is C's `fw_join_task`. */
  joins: CoroutineRecord | undefined;
  /** The `fw_js_export_` of a C coroutine that JavaScript has started. */
  cExport = 0;
  /** It was started by `fw_js_task`, so C wants its result. */
  returnsToC = false;
  /** Its parent, if that is a C coroutine, which may pass on its failure. */
  parentInC: CoroutineRecord | undefined;
  /** The exception behind a child's `fw_error`, so that it comes out of C as the same object. */
  childFailure: { origin: bigint; outcome: Outcome; failing: Failing | undefined } | undefined;
  /** The latest failure that it has received, and once it has failed, its own. */
  failing: Failing | undefined;
  hasOwnLink = false;
  /** Only under `debug`, or once a tool has noted a place. */
  trail: Trail | undefined;
  /** Where `handleOf` keeps the one handle of this coroutine, once it has been asked for. */
  cachedHandle: object | undefined;
  /** The nearest part, or `withProgress`, among the coroutines that have started it. */
  inPart: InPart | undefined;
  #id: bigint | undefined;

  constructor(
    readonly table: RecordTable,
    readonly name: string,
    generator?: Generator,
    startedAt?: Place,
  ) {
    this.engine = table.engine;
    this.generator = generator;
    if (table.hasTrails === true) this.trail = { startedAt };
    if (table.hasParts === true) this.inPart = table.current?.inPart;
  }

  get id(): bigint {
    if (this.generation === 0) return 0n;
    this.#id ??= idOf(this.index, this.generation);
    return this.#id;
  }

  /** How messages refer to it. */
  get label(): string {
    return `coroutine "${this.name}"`;
  }

  /** The result of a coroutine that has ended. If it has none, this throws the reason. */
  result(): unknown {
    if (this.status === "stopped") throw new StoppedError(`The ${this.label} was stopped`);
    return this.outcome === undefined ? undefined : unwrap(this.outcome);
  }

  /** A record is also the `activeWait` of the one that awaits it. */
  finish(status: number, waiter: CoroutineRecord): unknown {
    return receive(waiter, this, status);
  }

  /** The step for a wait that is over at once. `finish` gives its value, or throws. */
  proceed(finish: () => unknown): Step {
    this.activeWait = { finish };
    return this.engine.wasm.fw_step_ready(OK);
  }

  /** Calls `action` now or, in a form, once its result has been received. */
  onceReceived(action: Receipt): void {
    if (!this.isForm) action(this);
    else if (this.whenReceived) this.whenReceived.push(action);
    else this.whenReceived = [action];
  }

  /** Does what had to wait until its result was received. Later receivers find nothing to do. */
  noteReceived(receiver: CoroutineRecord | undefined): void {
    const actions = this.whenReceived ?? [];
    this.whenReceived = undefined;
    for (const action of actions) action(receiver);
  }

  /** For a form whose result C has dropped, and so given back what it took. */
  lostResult(): StoppedError {
    return new StoppedError(
      `Nobody joined the ${this.label} in time, so what it took has gone back`,
    );
  }

  /** Tells `onError` of an exception that this coroutine cannot fail with. */
  report(error: unknown): void {
    this.table.report(error, this);
  }

  /** Adds its link to the chain of the error that ends it. `at` is where that came from. */
  noteFailure(error: unknown, at: Place | undefined, from = this.failing): void {
    const link = linkFor(this.name, at, this.trail?.after, this.trail?.startedAt);
    this.hasOwnLink = true;
    this.failing = { error, link, from: from?.error === error ? from : undefined };
  }

  /** Calls `listener` when the coroutine ends, which it has not yet. */
  whenEnded(listener: () => void): void {
    this.onEnd ??= new Set();
    this.onEnd.add(listener);
  }

  end(status: Exclude<Status, "running">): void {
    this.status = status;
    this.endOrder = ++this.table.endings;
    if (this.onEnd !== undefined) for (const listener of this.onEnd) listener();
    this.requests?.end(this);
    this.owner = this.requests = undefined;
    this.onEnd = this.parentInC = this.childFailure = undefined;
  }
}

/** For a form that has taken something, which C has now either handed over or given back. */
function receiveLoans(receiver: CoroutineRecord, form: CoroutineRecord, status: number): void {
  if (status === OK) receiver.onceReceived((by) => form.noteReceived(by));
  if (status === STALE && form.status === "done") throw form.lostResult();
}

/** What a wait of `receiver` that ended with `status` gets from `child`: its result, or an exception. */
export function receive(
  receiver: CoroutineRecord,
  child: CoroutineRecord,
  status: number,
): unknown {
  const { frame, whenReceived } = child;
  if (whenReceived !== undefined) receiveLoans(receiver, child, status);
  if (child.status === "failed") receiver.failing = child.failing;
  if (frame?.handedOver) {
    const { handedOver } = frame;
    frame.handedOver = undefined;
    return unwrap(handedOver);
  }
  if (status === FAILED && !hasOwnReason(child)) throw receivedError(child.engine);
  return child.result();
}

/** One that C refused to start is marked as stopped, but the reason is in C's error. */
function hasOwnReason({ status, generation }: CoroutineRecord): boolean {
  return status === "failed" || (status === "stopped" && generation !== 0);
}

/** `receive` for the wait for a handle. A stop is only the end of a coroutine that is no fork. */
export function join(receiver: CoroutineRecord, target: CoroutineRecord, status: number): unknown {
  if (target.status === "stopped" && !target.isFork) return undefined;
  return receive(receiver, target, status);
}

type ErrorListener = (
  error: unknown,
  record: CoroutineRecord | undefined,
  chain: ChainLink[],
) => void;

/** Finds a runner's coroutines: generators by the key that their frames hold, and all by slot. */
export class RecordTable {
  /** By key: each native generator whose next step is just `next()`, as it has no wait to finish. */
  readonly plainGenerators: (Generator | undefined)[] = [];
  /** The C coroutines that the call under way is to start, the next one last. They have no keys. */
  starting: CoroutineRecord[] = [];
  /** That of the latest coroutine to be prepared, by which a refused start is known. */
  preparedKey = NO_KEY;
  /** Whether coroutines may have a `trail`: under `debug`, or once a tool has made a note. */
  hasTrails: boolean;
  /** Whether `withProgress` has run, after which each coroutine inherits `inPart`. */
  hasParts = false;
  /** How many coroutines have ended. */
  endings = 0;
  /** The last custom frame to be destroyed. If that has stopped its receiver, C reports it next. */
  lastDestroyed: CoroutineRecord | undefined;
  readonly names: Names;
  readonly tweenTable = new TweenTable();
  readonly #onError: ErrorListener;
  readonly #byKey: (CoroutineRecord | undefined)[] = [];
  readonly #freeKeys: number[] = [];
  /** A key, or else the record. V8 has to note each new object that is put in an old array. */
  readonly #bySlot: (number | CoroutineRecord | undefined)[] = [];

  constructor(
    readonly engine: Engine,
    readonly isDebugging: boolean,
    onError: ErrorListener,
  ) {
    this.#onError = onError;
    this.names = new Names(engine);
    this.hasTrails = isDebugging;
  }

  /** The coroutine whose body, cleanup or predicate is running. */
  get current(): CoroutineRecord | undefined {
    const { engine } = this;
    const id = engine.call((wasm) => wasm.fw_self());
    if (!id) return undefined;
    const inSlot = this.withId(id);
    // A generator that has stopped itself has lost its slot, but is still running.
    return inSlot || !engine.isInterrupted ? inSlot : this.withKey(engine.stepping);
  }

  /** Gives a generator or a join the key that its frame will hold. */
  assignKey(record: CoroutineRecord): void {
    record.key = this.#freeKeys.pop() ?? this.#byKey.length;
    this.#byKey[record.key] = record;
    this.plainGenerators[record.key] = undefined;
  }

  assignSlot(record: CoroutineRecord, index: number, generation: number): void {
    record.index = index;
    record.generation = generation >>> 0;
    this.#bySlot[index] = record.key === NO_KEY ? record : record.key;
  }

  /** Forgets a coroutine whose frame is gone, or was never made. */
  remove(record: CoroutineRecord): void {
    if (this.inSlot(record.index) === record) this.#bySlot[record.index] = undefined;
    if (record.key === NO_KEY) return;
    this.#byKey[record.key] = this.plainGenerators[record.key] = undefined;
    this.#freeKeys.push(record.key);
    record.key = NO_KEY;
  }

  /** Forgets everyone, and returns them. */
  removeAll(): CoroutineRecord[] {
    const all = this.#bySlot.map((_, index) => this.inSlot(index));
    this.lastDestroyed = undefined;
    this.#byKey.length = this.plainGenerators.length = 0;
    this.#bySlot.length = this.#freeKeys.length = 0;
    return all.filter((record) => record !== undefined);
  }

  withKey(key: number): CoroutineRecord {
    return this.#byKey[key] as CoroutineRecord;
  }

  inSlot(index: number): CoroutineRecord | undefined {
    const found = this.#bySlot[index];
    return typeof found === "number" ? this.#byKey[found] : found;
  }

  withId(id: bigint): CoroutineRecord | undefined {
    const record = this.inSlot(Number(BigInt.asUintN(32, id)));
    return record?.id === BigInt.asUintN(64, id) ? record : undefined;
  }

  /** Runs a user's callback from C, where no exception may pass. One is blamed on `record`. */
  protect<T>(record: CoroutineRecord | undefined, callback: () => T): T | undefined {
    try {
      return callback();
    } catch (error) {
      this.report(error, record);
      return undefined;
    }
  }

  /** Tells `onError`, as a hook. The chain is of those that the error has ended, or of `record`. */
  report(error: unknown, record: CoroutineRecord | undefined, failing?: Failing): void {
    const trail = record?.trail;
    const chain = chainOf(failing);
    if (record && !failing)
      chain.push(linkFor(record.name, trail && placeOf(error), trail?.after, trail?.startedAt));
    this.engine.runAsHook(() => this.#onError(error, record, chain));
  }
}
