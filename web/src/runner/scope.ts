// Scopes. C keeps their members and clocks. JavaScript keeps a tree of `Scope` objects beside C's,
// so that each scope has one object, and so that disposal can drop the abort listeners inside it.
import { DISPOSE } from "../base/dispose.ts";
import { callSite } from "../base/places.ts";
import { onEvent } from "../base/subscriptions.ts";
import {
  checkFunction,
  checkNumber,
  checkSignal,
  checkString,
  FINITE,
  ZERO_OR_MORE,
} from "../base/values.ts";
import type { Handle } from "../coroutines/handle.ts";
import { start, toCall } from "../coroutines/starting.ts";
import type { Task, TaskFunction } from "../coroutines/wait.ts";
import { ROOT_SCOPE } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import { allocated, outOfMemory } from "../engine/instance.ts";
import type { Host } from "./imports.ts";

/** What `createScope` accepts. */
export interface ScopeOptions {
  /** What the inspector calls it. */
  name?: string;
  /** Disposes of the scope when it is aborted, which stops every member. */
  signal?: AbortSignal;
}

const GONE = { time: 0, deltaTime: 0, timeScale: 1, isPaused: false, pausedFor: 0 };

/**
 * The lifetime and the clock of an entity or a level. Whatever a member spawns, forks or awaits
 * joins it, but `runner.start` is always in the root scope. Pausing, scaling, stopping and disposing
 * reach the scopes inside it, and a member may do any of them.
 */
export class Scope<CName extends string = never> {
  readonly #engine: Engine;
  readonly #host: Host;
  readonly #id: bigint;
  /** The runner's scopes, so that there is one object for each. */
  readonly #known: Map<bigint, Scope<CName>>;
  readonly #parent: Scope<CName> | undefined;
  readonly #children = new Set<Scope<CName>>();
  #stopListening: (() => void) | undefined;
  #signal: AbortSignal | undefined;

  /** @internal */
  constructor(host: Host, id = ROOT_SCOPE, parent?: Scope<CName>) {
    this.#engine = host.records.engine;
    this.#host = host;
    this.#id = id;
    this.#parent = parent;
    this.#known = parent ? parent.#known : new Map();
    if (!id) return;
    this.#known.set(id, this);
    if (parent) parent.#children.add(this);
  }

  /**
   * The object for a scope of the same runner, which C may have made.
   * @internal
   */
  find(id: bigint): Scope<CName> {
    return this.#known.get(id) ?? new Scope(this.#host, id, this);
  }

  /**
   * Drops the listeners of this scope and of those inside it, which are gone.
   * @internal
   */
  markGone(): void {
    // A set visits what is added to it meanwhile, which spares deep nesting a recursion.
    const gone = new Set<Scope<CName>>([this]);
    for (const scope of gone) {
      scope.#stopListening?.();
      scope.#known.delete(scope.#id);
      for (const child of scope.#children) gone.add(child);
      scope.#children.clear();
    }
    if (this.#parent) this.#parent.#children.delete(this);
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Scope";
  }

  /** Seconds on its clock, which began at its parent's time. */
  get time(): number {
    return this.#read().time;
  }

  /** What `runner.deltaTime` gives in a member. */
  get deltaTime(): number {
    return this.#read().deltaTime;
  }

  /** How fast its clock runs against its parent's. Pending timers follow. Below 0 counts as 0. */
  get timeScale(): number {
    return this.#read().timeScale;
  }

  set timeScale(scale: number) {
    checkNumber("timeScale", scale, FINITE);
    this.#engine.call((wasm) => wasm.fw_scope_set_time_scale(this.#id, scale));
  }

  /** Whether `pause` has been called on this scope itself. */
  get isPaused(): boolean {
    return this.#read().isPaused;
  }

  /** How many seconds are left of its own `pauseFor`, or 0. */
  get pausedFor(): number {
    return this.#read().pausedFor;
  }

  /** Whether it, a scope around it or its runner has been disposed of. */
  get isDisposed(): boolean {
    return this.#read() === GONE;
  }

  /** Aborted when the scope is disposed of, for a `fetch` or a listener that should end with it. */
  get signal(): AbortSignal {
    if (!this.#signal) {
      const controller = new AbortController();
      this.#signal = controller.signal;
      this.defer(() => controller.abort());
    }
    return this.#signal;
  }

  /** `runner.start` into this scope. Once it is disposed of, the handle is a stopped one. */
  start<T, Args extends unknown[], This = unknown>(
    fn: TaskFunction<T, Args, This>,
    ...args: Args
  ): Handle<T>;
  /** Starts a generator object, or a wait, in this scope. */
  start<T>(task: Task<T>): Handle<T>;
  /** Starts a C coroutine of the runner's module in this scope. */
  start<T extends number | undefined = number>(name: CName, ...args: number[]): Handle<T>;
  start(source: unknown, ...args: unknown[]): Handle {
    const call = toCall("scope.start", callSite(), source, args);
    return start(this.#host.records, call, (wasm, key, name) =>
      wasm.fwjs_start_in(key, name, this.#id),
    );
  }

  /** Makes a scope inside this one. It lasts until it, or one around it, is disposed of. */
  createScope({ name, signal }: ScopeOptions = {}): Scope<CName> {
    const engine = this.#engine;
    engine.refuseIfDamaged();
    if (name !== undefined) checkString("createScope's name", name);
    if (signal !== undefined) checkSignal("createScope's signal", signal);
    if (this.isDisposed || signal?.aborted) return new Scope(this.#host, 0n, this);

    const id = allocated(engine.call((wasm) => wasm.fw_scope_create(this.#id)) ?? 0n);
    if (name) engine.call((wasm) => wasm.fw_scope_set_name(id, engine.instance.writeText(name)));
    const scope = new Scope(this.#host, id, this);
    if (signal) scope.#stopListening = onEvent(signal, "abort", () => scope.dispose());
    return scope;
  }

  /** Stops every member, as `handle.stop` does. The scope can be used again. */
  stop(): void {
    this.#engine.call((wasm) => wasm.fw_scope_stop(this.#id));
  }

  /** Holds back every member and freezes all of their timers, independently of `handle.pause`. */
  pause(): void {
    this.#engine.call((wasm) => wasm.fw_scope_pause(this.#id));
  }

  /** Undoes `pause`. */
  resume(): void {
    this.#engine.call((wasm) => wasm.fw_scope_resume(this.#id));
  }

  /**
   * Pauses it for `seconds` on the clock around it, as for a stun or a hit-stop. Calls that overlap
   * hold it until the latest end. This is independent of `pause` and `resume`.
   */
  pauseFor(seconds: number): void {
    checkNumber("pauseFor", seconds, FINITE);
    this.#engine.call((wasm) => wasm.fw_scope_pause_for(this.#id, seconds));
  }

  /**
   * Runs `fn` once, when the scope is disposed of and its members have ended: inner scopes first,
   * newest first, and the root's with the runner. If that has happened already, it runs now. What it
   * throws goes to `onError`.
   */
  defer(fn: () => void): void {
    checkFunction("scope.defer", fn);
    if (this.#host.deferred.add(this.#id, fn)) return;
    if (!this.isDisposed) throw outOfMemory();
    this.#host.records.protect(undefined, fn);
  }

  /**
   * Skips: plays this scope and those inside it at once, in frames of 1/60 s, while nothing outside
   * it runs. That ends after `seconds`, or once no member waits for time, a frame or a condition,
   * or as soon as one waits for a promise under a timeout or in a race. Called from inside the
   * runner, it happens as that update ends.
   */
  fastForward(seconds = 600): void {
    checkNumber("fastForward", seconds, ZERO_OR_MORE);
    this.#engine.refuseIfDamaged();
    this.#engine.call((wasm) => wasm.fw_scope_fast_forward(this.#id, seconds));
    this.#engine.refuseIfDamaged();
  }

  /** Stops every member and ends the scope. Doing so twice is harmless. The root scope stays. */
  dispose(): void {
    this.#engine.call((wasm) => wasm.fw_scope_destroy(this.#id));
    if (this.#parent) this.markGone();
    else for (const child of this.#children) child.markGone();
  }

  /** `dispose`, for `using`. */
  [DISPOSE](): void {
    this.dispose();
  }

  #read(): typeof GONE {
    const fields = this.#engine.call((wasm) => wasm.fwjs_scope_fields(this.#id));
    if (!fields) return GONE;
    const { instance } = this.#engine;
    const [time, deltaTime, timeScale, paused, pausedFor] = instance.readNumbers(fields, 5);
    return { time, deltaTime, timeScale, isPaused: paused !== 0, pausedFor };
  }
}
