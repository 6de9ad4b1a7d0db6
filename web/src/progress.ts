// The entry `framewise/progress`: scripts that go on after a restart. No stack is stored. A script
// names its parts, and runs again past those that a `Progress` says it has finished.
//
// A part is a wait around another wait, in the same coroutine. So it costs no turn, and a combinator
// treats it as it would the wait inside. The folder progress/ has what is remembered. This entry is
// bundled apart, so the classes that it shares with the main entry are lent to it by that.
import { attempt } from "./base/outcome.ts";
import type { Place } from "./base/places.ts";
import { ignoreRejection } from "./base/subscriptions.ts";
import {
  checkString,
  describe,
  isGenerator,
  isGeneratorFunction,
  isMethod,
  isThenable,
  wrongType,
} from "./base/values.ts";
import type { ActiveWait, CoroutineRecord } from "./coroutines/records.ts";
import type { Call } from "./coroutines/starting.ts";
import type { ResultOf, Task, TaskFunction, Wait } from "./coroutines/wait.ts";
import { type Step, TIMEOUT } from "./engine/abi.ts";
import { createRunner, type Lent, TimeoutError, waitForPromise } from "./index.ts";
import { Countdown, kindOf } from "./progress/countdown.ts";
import { load, save } from "./progress/format.ts";
import { type Ending, type Part, type Parts, Run, type Tree } from "./progress/parts.ts";
import { fromText, toText } from "./progress/results.ts";

const [SimpleWait, AnyWait, callSite, toCall]: Lent = Reflect.get(
  createRunner,
  Symbol.for("framewise.lent"),
);

/** A save as plain JSON data. Store all of it as it is, and give it to `new Progress`. */
export interface SavedProgress {
  /** The version of the format. */
  readonly version: number;
}

/** What a part that calls a function gives: what that returns or, if that is a wait, its result. */
export type PartResult<Returned> = 0 extends 1 & Returned
  ? Returned
  : Returned extends Wait<unknown> | Generator<unknown, unknown, never> | PromiseLike<unknown>
    ? ResultOf<Returned>
    : Returned;

/** A function, or an object and one of its methods: `[this, this.intro]`. */
export type PartFunction<Returned = unknown, Args extends unknown[] = [], This = unknown> =
  | ((...args: Args) => Returned)
  | readonly [object: This, method: (this: NoInfer<This>, ...args: Args) => Returned];

/** Which parts of a script have finished, and how far the others have come. */
export class Progress {
  readonly #tree: Tree;

  /**
   * Loads a save, or the JSON text of one. With `undefined` or `null` it is a new game. A save that
   * is damaged, cut short or from a newer Framewise is refused, by an error that gives the cause.
   */
  constructor(saved?: SavedProgress | string | null) {
    this.#tree = load(saved);
  }

  /** @internal */
  static treeOf(progress: Progress): Tree {
    if (progress instanceof Progress) return progress.#tree;
    throw wrongType("withProgress", "a Progress, from new Progress(saved)", progress);
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Progress";
  }

  /**
   * Drops what is known of a part, given by its name after those of the parts around it, so that it
   * starts afresh when it is next reached. With no names it drops everything. A part that is running
   * goes on, and is not saved.
   */
  forget(...path: string[]): void {
    for (const name of path) checkString("forget", name);
    let parts: Parts | undefined = this.#tree.parts;
    for (const name of path.slice(0, -1)) parts = parts?.get(name)?.parts;
    if (path.length === 0) parts?.clear();
    else parts?.delete(path[path.length - 1]);
  }

  /** The save for this moment, which `JSON.stringify` asks for. It works after `dispose` too. */
  toJSON(): SavedProgress {
    return save(this.#tree);
  }
}

/** Calls `begin` with the coroutine inside `run`, so that all that it starts is inside too. */
function inside(run: Run, waiter: CoroutineRecord, begin: () => Step): Step {
  const around = waiter.inPart;
  waiter.inPart = run;
  try {
    return begin();
  } finally {
    waiter.inPart = around;
  }
}

/** The same task, whose parts are remembered in `progress`. So are those of all that it starts. */
export function withProgress<T, This = unknown>(
  task: Task<T> | TaskFunction<T, [], This>,
  progress: Progress,
): Wait<T> {
  const place = callSite();
  const tree = Progress.treeOf(progress);
  const wait = task instanceof AnyWait ? task : toCall("withProgress", place, task);
  return new SimpleWait<T>(wait.name, place, (waiter) => {
    waiter.table.hasParts = true;
    return inside(new Run(tree, tree.parts), waiter, () => wait.begin(waiter));
  });
}

/** The arguments of `once` or `resumable`. */
interface Plan {
  readonly caller: "once" | "resumable";
  readonly place: Place | undefined;
  readonly name: string;
  readonly what: unknown;
  readonly args: unknown[];
}

/** The wait for a task or a promise, or undefined for any other value. */
function waitFrom(value: unknown, { caller, place }: Plan): Wait<unknown> | undefined {
  if (isGenerator(value)) return toCall(caller, place, value);
  if (isThenable(value)) return waitForPromise(() => value);
  if (!(value instanceof AnyWait)) return undefined;
  // `named` would run a timed wait as a child, out of the part's sight.
  const { source, modifiers } = value as Partial<Call>;
  return source instanceof AnyWait && !modifiers?.frameType ? source : value;
}

/** Ends a coroutine's wait for a part that has finished, as that part ended. */
function giveEnding(ending: Ending): unknown {
  if ("timedOut" in ending) throw new TimeoutError(ending.timedOut);
  return fromText(ending.result);
}

/** A part that is under way. It stands in for the `ActiveWait` of the wait inside it. */
class RunningPart implements Required<ActiveWait> {
  #inner: ActiveWait | undefined;
  #countdown: Countdown | undefined;

  constructor(
    readonly plan: Plan,
    readonly around: Run,
    readonly part: Part,
  ) {}

  begin(waiter: CoroutineRecord): Step {
    const run = this.around.open(this.plan.name, this.part);
    try {
      const step = inside(run, waiter, () => this.#beginInner(waiter, run));
      this.#inner = waiter.activeWait;
      waiter.activeWait = this;
      this.#closeOnReturn(this.#inner);
      return step;
    } catch (error) {
      this.#leave();
      throw error;
    }
  }

  test(): boolean {
    return this.#inner?.test?.() ?? true;
  }

  finish(status: number, waiter: CoroutineRecord): unknown {
    this.#leave();
    const outcome = attempt(() => this.#inner?.finish(status, waiter));
    if (outcome.failed) {
      // Running out of time is one of a timeout's two answers.
      if (status === TIMEOUT) this.#pass({ timedOut: (outcome.error as Error).message });
      throw outcome.error;
    }
    const ending = this.part.ending ?? this.#endingWith(outcome.value);
    // What a branch has taken from a channel goes back unless it reaches the script.
    if (waiter.whenReceived) waiter.onceReceived(() => this.#pass(ending));
    else this.#pass(ending);
    return giveEnding(ending);
  }

  cancel(): void {
    this.#leave();
    this.#inner?.cancel?.();
  }

  #beginInner(waiter: CoroutineRecord, run: Run): Step {
    const { plan } = this;
    const [object, method] = isMethod(plan.what) ? plan.what : [undefined, plan.what];
    if (isGeneratorFunction(method))
      return toCall(plan.caller, plan.place, plan.what, plan.args).begin(waiter);
    const value = typeof method === "function" ? method.apply(object, plan.args) : method;
    const wait = waitFrom(value, plan);
    if (wait) return this.#beginWait(wait, waiter, run);
    // Now, since the function may have stopped its own coroutine.
    this.#close(this.#endingWith(value));
    return waiter.proceed(() => value);
  }

  #beginWait(wait: Wait<unknown>, waiter: CoroutineRecord, run: Run): Step {
    const { part } = this;
    const kind = kindOf(wait);
    if (!kind) return wait.begin(waiter);
    const attach = (countdown: Countdown) => {
      // Only for now, since other tweens may be started inside this part.
      run.starts = countdown.starts;
      try {
        const step = countdown.attach(waiter, wait);
        part.countdown = this.#countdown = countdown;
        run.tree.nextAge = Math.max(run.tree.nextAge, countdown.age + 1);
        return step;
      } finally {
        run.starts = undefined;
      }
    };
    try {
      if (part.countdown?.suits(kind)) return attach(part.countdown);
    } catch (error) {
      // After a patch, a tween's end values may not fit the start values that were saved.
      if (kind !== "tween") throw error;
    }
    return attach(Object.assign(new Countdown(kind), { age: run.tree.nextAge }));
  }

  /** A child that returns has finished the part, even if a pause or a stop then holds its awaiter. */
  #closeOnReturn(inner: ActiveWait | undefined): void {
    const child = inner as CoroutineRecord | undefined;
    if (!child?.whenEnded || child.frame || child.isForm) return;
    child.whenEnded(() => {
      // A result that is refused is refused again in `finish`, which can throw.
      if (child.status === "done") attempt(() => this.#close(this.#endingWith(child.result())));
    });
  }

  #endingWith(result: unknown): Ending {
    const subject = () => `The result of the ${this.around.describe(this.plan.name)}`;
    return { result: toText(result, subject) };
  }

  #close(ending: Ending): void {
    this.around.close(this.plan.name, this.part, ending, this.plan.caller === "once");
  }

  #pass(ending: Ending): void {
    this.#close(ending);
    this.part.passedIn = this.around;
  }

  #leave(): void {
    this.part.isRunning = false;
    this.#countdown?.detach();
  }
}

function beginPart(plan: Plan, waiter: CoroutineRecord): Step {
  const { name, caller } = plan;
  const around = waiter.inPart;
  if (!(around instanceof Run)) {
    throw new Error(
      `The part ${describe(name)} is outside any progress. ` +
        "Start its script with withProgress(script, progress).",
    );
  }
  const part = around.reach(name);
  const { ending } = part;
  if (!ending) return new RunningPart(plan, around, part).begin(waiter);
  around.close(name, part, ending, caller === "once");
  part.passedIn = around;
  return waiter.proceed(() => giveEnding(ending));
}

function partWait(plan: Plan): Wait<unknown> {
  const { caller, name, what, args } = plan;
  checkString(`${caller}'s name`, name);
  if (typeof what !== "function" && !isMethod(what)) {
    const subject = `${caller}(${describe(name)})`;
    if (!waitFrom(what, plan)) throw wrongType(subject, "a function or a wait", what);
    if (args.length > 0) throw wrongType(subject, "arguments only after a function", args[0]);
    // A part that has finished never listens to its promise.
    ignoreRejection(what);
  }
  return new SimpleWait(name, plan.place, (waiter) => beginPart(plan, waiter));
}

/**
 * Runs `fn(...args)` as a part of a saved script, and gives a copy of its result, which must be JSON
 * data. If the part has finished before, it gives that result at once and runs nothing. A generator
 * function runs as a child. A plain one is called once, and any wait that it returns is waited for.
 *
 *     const prize = yield* once("roll", () => rollLoot());
 */
export function once<Returned, Args extends unknown[], This = unknown>(
  name: string,
  fn: PartFunction<Returned, Args, This>,
  ...args: Args
): Wait<PartResult<Returned>>;
/** The same for a wait. A timed wait, a timeout or a tween goes on with the time that was left. */
export function once<What extends Task<unknown> | PromiseLike<unknown>>(
  name: string,
  what: What,
): Wait<ResultOf<What>>;
export function once(name: string, what: unknown, ...args: unknown[]): Wait<unknown> {
  return partWait({ caller: "once", place: callSite(), name, what, args });
}

/** As `once`, but the part is forgotten as it finishes, which suits the body of an endless loop. */
export function resumable<Returned, Args extends unknown[], This = unknown>(
  name: string,
  fn: PartFunction<Returned, Args, This>,
  ...args: Args
): Wait<PartResult<Returned>>;
/** The same for a wait. */
export function resumable<What extends Task<unknown> | PromiseLike<unknown>>(
  name: string,
  what: What,
): Wait<ResultOf<What>>;
export function resumable(name: string, what: unknown, ...args: unknown[]): Wait<unknown> {
  return partWait({ caller: "resumable", place: callSite(), name, what, args });
}
