// The way into one runner's instance, and the end of its life. `call` counts how deep JavaScript is
// inside C, because disposal has to wait until C is off the stack. An exception that unwinds C
// damages the instance for good. That exception may be a stack overflow, after which any call can
// throw another, so the damage is noted by assignments alone, and the clearing up waits until there
// is stack for it.
import { describe } from "../base/values.ts";
import { FIXED_BY_HOST, NO_KEY } from "./abi.ts";
import type { Exports } from "./binding.ts";
import { allocated, type Crossing, type Instance, wrapEach } from "./instance.ts";

/** Words of stack that clearing up may need: for users' `finally` blocks, and to compile them. */
const STACK_TO_RELEASE = 12_000;
const SETTLED = /* @__PURE__ */ Promise.resolve();

/** The options that C enforces. Zero is the default of each. */
interface OptionsInC {
  maxCoroutines?: number;
  maxWakes?: number;
  stackSize?: number;
  fixedSeconds?: number | "host";
}

/** What the runner above the engine wants to be told. */
interface EngineListener {
  /** The runner in C is about to be destroyed. */
  disposing(): void;
  /** The instance is gone, by disposal or by `damage`. */
  released(damage: Error | undefined): void;
}

/**
 * One runner's instance, and the way into it. Everything else reaches the instance through here
 * and keeps no reference to it, so that disposal lets its memory be collected.
 */
export class Engine {
  /** The `fw_frame_type` made for each name of a custom frame. */
  readonly frameTypes = new Map<string, number>();
  /** Wakes that are put off until the next update begins. */
  readonly dueWakes: (() => void)[] = [];
  /** The callback of `runAsHook` that is on its way through C. */
  readonly hookCalls: (() => void)[] = [];
  /** Frees the C side of tickers, channels and the like. */
  readonly garbage = new FinalizationRegistry<(wasm: Exports) => void>((free) => this.call(free));
  /** The `fw_runner`. */
  pointer = 0;
  /** Where a step finds the `fw_status` of its latest wait. */
  statusPointer = 0;
  /** The key of the generator that is in its step. Steps do not nest. */
  stepping = NO_KEY;
  /** That generator has been stopped in the middle of its step, which must now close it. */
  isInterrupted = false;
  /** Whether C may be called: the instance is attached, and neither destroyed nor damaged. */
  isAlive = false;
  listener: EngineListener | undefined;
  /** Whether `play` has been paused, so that an event must not run its waiter. */
  isHalted = () => false;

  #instance: Instance | undefined;
  #guardedExports: Exports | undefined;
  #words = new Int32Array();
  #depth = 0;
  #isDisposing = false;
  #isDamaged = false;
  /** The exception that did the damage. */
  #trap: unknown;
  #damage: Error | undefined;

  attach(instance: Instance, options: OptionsInC, hooksLifetimes: boolean): void {
    const { maxCoroutines = 0, maxWakes = 0, stackSize = 0, fixedSeconds = 0 } = options;
    // Infinity reaches C as 0, which for `maxWakes` would be the default.
    const wakes = Math.min(maxWakes, 2 ** 32 - 1);
    const step = fixedSeconds === "host" ? FIXED_BY_HOST : fixedSeconds;
    this.pointer = allocated(
      instance.exports.fwjs_create(maxCoroutines, wakes, stackSize, step, +hooksLifetimes),
    );
    this.statusPointer = instance.exports.fw_step_status_address();
    this.#instance = instance;
    this.#guardedExports = wrapEach(instance.exports, (enter) => this.#guard(enter));
    this.isAlive = true;
  }

  /** Why the instance cannot be used any more, if an exception has unwound it. */
  get damage(): Error | undefined {
    if (this.#isDamaged && !this.#damage) {
      const cause = this.#trap;
      const reason = this.#instance?.explain?.(cause) ?? describe(cause);
      this.#damage = new Error(`The runner is damaged and cannot be used again: ${reason}`, {
        cause,
      });
    }
    return this.#damage;
  }

  /** Whether the caller is inside one of the runner's own calls. */
  get isBusy(): boolean {
    return this.#depth > 0;
  }

  /** For code that C has called, or that runs inside `call`. */
  get instance(): Instance {
    this.refuseIfDamaged();
    return this.#instance as Instance;
  }

  /** The exports, each of which notes a trap as `call` does, so that no `catch` can hide one. */
  get wasm(): Exports {
    this.refuseIfDamaged();
    return this.#guardedExports as Exports;
  }

  /** An integer in C's memory. Each step reads its key, so this keeps a view of its own. */
  readWord(address: number): number {
    const index = address >>> 2;
    // Growth leaves a view empty. Reading past its end even once would make V8 slow at this for good.
    if (index < this.#words.length) return this.#words[index];
    this.#words = new Int32Array(this.instance.memory.buffer);
    return this.#words[index];
  }

  refuseIfDamaged(): void {
    if (this.#isDamaged === false) return;
    if (!this.isBusy) this.#leave();
    throw this.damage;
  }

  /**
   * Enters the instance, or gives undefined if it is gone. `work` must throw nothing of its own:
   * an exception is taken to have unwound C, and so to have left the runner in an unknown state.
   */
  call<T>(work: (wasm: Exports) => T): T | undefined;
  /** The same, with two numbers for `work`, which so need not be a closure. */
  call<T>(work: (wasm: Exports, a: number, b: number) => T, a: number, b: number): T | undefined;
  call<T>(work: (wasm: Exports, a: number, b: number) => T, a = 0, b = 0): T | undefined {
    this.#depth++;
    try {
      return this.isAlive === true ? work((this.#instance as Instance).exports, a, b) : undefined;
    } catch (trap) {
      if (!this.#isDamaged) this.#trap = trap;
      this.#isDamaged = true;
      this.isAlive = false;
      // A generator in mid-step may catch the error, but must not return to C as if all were well.
      this.isInterrupted = true;
      throw this.damage;
    } finally {
      if (--this.#depth === 0) this.#leave();
    }
  }

  /** Runs `callback` as C runs a hook, so that what it starts belongs to no coroutine or scope. */
  runAsHook(callback: () => void): void {
    if (this.isAlive && this.isBusy) {
      this.hookCalls.push(callback);
      this.call((wasm) => wasm.fwjs_report());
    } else {
      callback();
    }
  }

  dispose(): void {
    this.#isDisposing = true;
    if (!this.isBusy) this.#leave();
  }

  // This could go through `call`, but a closure for each entry would slow every wait.
  #guard(enter: Crossing): Crossing {
    return (...args) => {
      try {
        return enter(...args);
      } catch (trap) {
        if (!this.#isDamaged) this.#trap = trap;
        this.#isDamaged = this.isInterrupted = true;
        this.isAlive = false;
        throw this.damage;
      }
    };
  }

  /** Does what had to wait until C was off the stack. If it cannot, the next `call` tries again. */
  #leave(): void {
    if (this.isAlive) {
      if (this.#isDisposing) this.call(this.#destroy);
    } else if (this.#instance) {
      // There may be no next call, and a microtask has the whole stack.
      SETTLED.then(this.#release);
      try {
        Math.max(...new Array(STACK_TO_RELEASE));
      } catch {
        return;
      }
      this.#release();
    }
  }

  readonly #destroy = (wasm: Exports): void => {
    this.listener?.disposing();
    wasm.fw_runner_destroy(this.pointer);
    this.isAlive = false;
  };

  readonly #release = (): void => {
    if (!this.#instance) return;
    // Read first, since only the instance can explain it.
    const { damage } = this;
    this.#instance = this.#guardedExports = undefined;
    this.#words = new Int32Array();
    this.stepping = NO_KEY;
    this.dueWakes.length = 0;
    this.listener?.released(damage);
  };
}
