// The way into one runner's instance, and the end of its life. `call` counts how deep JavaScript is
// inside C, because disposal has to wait until C is off the stack. An exception that unwinds C
// damages the instance for good. Nothing here knows of coroutines beyond their keys.
import { describe } from "../base/values.ts";
import { NO_KEY } from "./abi.ts";
import type { Exports } from "./binding.ts";
import { allocated, type Instance } from "./instance.ts";

/** The options that C enforces. Zero is the default of each. */
interface Limits {
  maxCoroutines?: number;
  maxWakes?: number;
  stackSize?: number;
}

/** What the runner above the engine wants to be told. */
interface EngineListener {
  /** The runner in C is about to be destroyed. */
  disposing(): void;
  /** The instance is gone, by disposal or by damage. */
  released(): void;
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
  /** The key of the generator that is in its step. Steps do not nest. */
  stepping = NO_KEY;
  /** That generator has been stopped in the middle of its step, which must now close it. */
  isInterrupted = false;
  /** Why the instance cannot be used any more, if a trap has unwound it. */
  damage: Error | undefined;
  listener: EngineListener | undefined;

  #instance: Instance | undefined;
  #words = new Int32Array();
  #depth = 0;
  #isDisposing = false;

  attach(instance: Instance, { maxCoroutines = 0, maxWakes = 0, stackSize = 0 }: Limits): void {
    // Infinity reaches C as 0, which for `maxWakes` would be the default.
    const wakes = Math.min(maxWakes, 2 ** 32 - 1);
    this.pointer = allocated(instance.exports.fwjs_create(maxCoroutines, wakes, stackSize));
    this.#instance = instance;
  }

  get isAlive(): boolean {
    return this.#instance !== undefined && !this.damage;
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

  get wasm(): Exports {
    return this.instance.exports;
  }

  /** The key in a generator's frame. Each step reads one, so this keeps a view of its own. */
  readKey(state: number): number {
    // Growth detaches the buffer, which leaves its views empty.
    if (this.#words.length === 0) this.#words = new Int32Array(this.instance.memory.buffer);
    return this.#words[state >> 2];
  }

  refuseIfDamaged(): void {
    if (this.damage) throw this.damage;
  }

  /**
   * Enters the instance, or gives undefined if it is gone. `work` must throw nothing of its own:
   * an exception is taken to have unwound C, and so to have left the runner in an unknown state.
   */
  call<T>(work: (wasm: Exports) => T): T | undefined {
    if (!this.isAlive) return undefined;
    this.#depth++;
    try {
      return work(this.wasm);
    } catch (trap) {
      throw this.#noteDamage(trap);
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

  #noteDamage(trap: unknown): Error {
    const reason = this.#instance?.explain?.(trap) ?? describe(trap);
    this.damage ??= new Error(`The runner is damaged and cannot be used again: ${reason}`, {
      cause: trap,
    });
    // A generator in mid-step may catch the error, but must not return to C as if all were well.
    this.isInterrupted = true;
    return this.damage;
  }

  /** Does what had to wait until C was off the stack. */
  #leave(): void {
    if (!this.#instance) return;
    if (this.damage) {
      this.#release();
    } else if (this.#isDisposing) {
      this.#depth++;
      try {
        this.listener?.disposing();
        this.call((wasm) => wasm.fw_runner_destroy(this.pointer));
      } finally {
        this.#depth--;
        this.#release();
      }
    }
  }

  #release(): void {
    this.#instance = undefined;
    this.#words = new Int32Array();
    this.stepping = NO_KEY;
    this.dueWakes.length = 0;
    this.listener?.released();
  }
}
