// What a coroutine can yield. A `Wait` is only a description, until `begin` puts a coroutine into
// it by a call to C. If the wait has a value to give or something to undo, `begin` also leaves an
// `ActiveWait` in the coroutine's record.
import { callSite, type Place } from "../base/places.ts";
import type { Step } from "../engine/abi.ts";
import type { Exports } from "../engine/binding.ts";
import type { CoroutineRecord } from "./records.ts";

/** Anything that a coroutine may yield. */
export type Yieldable =
  undefined | null | Wait<unknown> | Coroutine<unknown> | PromiseLike<unknown> | (() => unknown);

/** What a coroutine's generator function returns. `T` is the coroutine's result. */
export interface Coroutine<T = void> extends Generator<Yieldable, T, unknown> {}

/** What can be started as a coroutine: a generator object, or any wait, such as a `call`. */
export type Task<T = unknown> = Coroutine<T> | Wait<T>;

/** A generator function, or an object and one of its generator methods: `[this, this.live]`. */
export type TaskFunction<T = unknown, Args extends unknown[] = [], This = unknown> =
  | ((...args: Args) => Task<T>)
  | readonly [object: This, method: (this: NoInfer<This>, ...args: Args) => Task<T>];

/** What a coroutine gets back from yielding a `Y`. */
export type ResultOf<Y> =
  Y extends Wait<infer T>
    ? T
    : Y extends Generator<unknown, infer T, never>
      ? T
      : Y extends PromiseLike<unknown>
        ? Awaited<Y>
        : undefined;

/**
 * Something to wait for, which gives a `T`. It does nothing until it is yielded, and may be yielded
 * again. `yield* wait` does the same as `yield wait`, and tells TypeScript the type of the result.
 */
export abstract class Wait<T = void> {
  /** What a coroutine that does nothing but this wait is called. */
  abstract readonly name: string;
  /**
   * Where it was made, under `debug`.
   * @internal
   */
  declare readonly place: Place | undefined;

  /**
   * Puts the coroutine, which is in its step, into the wait. What this throws is thrown at the
   * `yield`.
   * @internal
   */
  abstract begin(record: CoroutineRecord): Step;

  /**
   * Vue puts no proxy around an object that has a tag, and private fields cannot be read through
   * one. So each class that users hold has a tag.
   * @internal
   */
  get [Symbol.toStringTag](): string {
    return "Wait";
  }

  /** Lets `yield*` take the wait. */
  [Symbol.iterator](): Iterator<Wait<T>, T, unknown> {
    const place = callSite();
    return new YieldOnce(place ? placed(this, place) : this);
  }
}

function placed<T>(wait: Wait<T>, place: Place): Wait<T> {
  return new SimpleWait<T>(wait.name, place, (record) => wait.begin(record));
}

/** Does what `return yield wait` would, without the cost of a generator. */
class YieldOnce<T> implements Iterator<Wait<T>, T, unknown> {
  constructor(private wait: Wait<T> | undefined) {}

  next(given?: unknown): IteratorResult<Wait<T>, T> {
    const { wait } = this;
    this.wait = undefined;
    return { value: wait ?? given, done: wait === undefined } as IteratorResult<Wait<T>, T>;
  }

  throw(error: unknown): never {
    throw error;
  }
}

/** @internal */
export class SimpleWait<T> extends Wait<T> {
  constructor(
    readonly name: string,
    override readonly place: Place | undefined,
    readonly begin: (record: CoroutineRecord) => Step,
  ) {
    super();
  }
}

/**
 * A wait that is one call to C with one number, and leaves nothing in the record. So a step can
 * begin it without fetching the record.
 * @internal
 */
export class PlainWait extends Wait {
  // Declared only, since a field that begins as undefined is slower to fill.
  declare readonly name: string;
  declare readonly place: Place | undefined;
  declare readonly enter: (wasm: Exports, amount: number) => Step;
  declare readonly amount: number;

  constructor(name: string, place: Place | undefined, enter: PlainWait["enter"], amount: number) {
    super();
    this.name = name;
    this.place = place;
    this.enter = enter;
    this.amount = amount;
  }

  begin({ engine }: Pick<CoroutineRecord, "engine">): Step {
    return this.enter(engine.wasm, this.amount);
  }
}

/**
 * A wait that starts something to last as long as the coroutine that yields it: a spawn, a fork, a
 * `listen`, or a combinator with one among its items. `startFor` starts it, and gives what is left to
 * wait for.
 * @internal
 */
export class StartingWait<T> extends Wait<T> {
  constructor(
    readonly name: string,
    override readonly place: Place | undefined,
    readonly startFor: (owner: CoroutineRecord) => Wait<T>,
  ) {
    super();
  }

  begin(record: CoroutineRecord): Step {
    return this.startFor(record).begin(record);
  }
}
