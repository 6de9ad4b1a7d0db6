// What the inspector needs of a runner: the probe's exports, word of each update and outcome, and
// control of the playback.
import type { Place } from "../base/places.ts";
import type { CoroutineRecord, RecordTable } from "../coroutines/records.ts";
import { FAILED } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import type { Instance } from "../engine/instance.ts";
import type { Playback } from "./playback.ts";

type Export = (...args: number[]) => number;
type OutcomeListener = (id: bigint, value: unknown) => void;

function subscribe<T>(listeners: Set<T>, listener: T): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * A runner as `framewise/inspector` needs it: the `Engine` of web/inspector/types.ts. That entry is
 * bundled apart, so it finds this under `Symbol.for("framewise.engine")`. It is not public.
 */
export class Inspection {
  readonly #engine: Engine;
  readonly #records: RecordTable;
  readonly #playback: Playback;
  readonly #updateListeners = new Set<() => void>();
  readonly #outcomeListeners = new Set<OutcomeListener>();
  /** Kept a moment longer than the engine keeps it, so that the last records can be collected. */
  #instance: Instance | undefined;

  constructor(records: RecordTable, playback: Playback) {
    this.#engine = records.engine;
    this.#records = records;
    this.#playback = playback;
    this.#instance = records.engine.instance;
  }

  /** The probe's functions, which hold no reference to the instance. Null once that is gone. */
  get exports(): Record<string, Export> | null {
    if (!this.#instance) return null;
    const names = Object.keys(this.#instance.exports).filter((name) =>
      name.startsWith("fw_probe_"),
    );
    return Object.fromEntries(names.map((name) => [name, (...args) => this.#probe(name, args)]));
  }

  /**
   * Adds the trace recorder to the built-in WebAssembly, which comes without it: see
   * tools/package/wasm.mjs. A user's module has its own, and exports no `memory`.
   */
  addRecorder(compile: () => WebAssembly.Module): void {
    const runner = this.#instance?.exports as WebAssembly.Exports | undefined;
    if (runner?.memory) new WebAssembly.Instance(compile(), { runner });
  }

  get memory(): Instance["memory"] | null {
    return this.#instance?.memory ?? null;
  }

  get runner(): number {
    return this.#engine.pointer;
  }

  /** Calls `listener` after each update and late phase, and when the runner is gone. */
  afterUpdate(listener: () => void): () => void {
    return subscribe(this.#updateListeners, listener);
  }

  onOutcome(listener: OutcomeListener): () => void {
    return subscribe(this.#outcomeListeners, listener);
  }

  get isDebugging(): boolean {
    return this.#records.isDebugging;
  }

  startedAt(id: bigint): Place | undefined {
    return this.#records.withId(id)?.trail?.startedAt;
  }

  get isPlayedUpdate(): boolean {
    return this.#playback.isInFrame;
  }

  get isPlayed(): boolean {
    return this.#playback.isDriver;
  }

  get isPaused(): boolean {
    return this.#playback.isHalted;
  }

  get speed(): number {
    return this.#playback.speed;
  }

  set speed(speed: number) {
    this.#playback.speed = speed;
  }

  steer(runs: boolean | undefined): void {
    this.#playback.steer(runs);
  }

  step(dt: number): void {
    this.#playback.step(dt);
  }

  noteEnded(record: CoroutineRecord): void {
    const { outcome, status } = record;
    if (this.#outcomeListeners.size === 0 || !outcome || status === "stopped") return;
    for (const listener of this.#outcomeListeners) {
      this.#records.protect(record, () =>
        listener(record.id, outcome.failed ? outcome.error : outcome.value),
      );
    }
  }

  noteUpdate(): void {
    for (const listener of this.#updateListeners) this.#records.protect(undefined, listener);
  }

  noteReleased(): void {
    if (this.#engine.damage) this.#instance = undefined;
    this.noteUpdate();
    this.#instance = undefined;
  }

  #probe(name: string, args: number[]): number {
    const exports = this.#instance?.exports as Record<string, Export> | undefined;
    if (!exports) return FAILED;
    const call = () => exports[name](...args);
    // A command may stop a coroutine, whose `finally` block may do anything to the runner.
    return this.#engine.isAlive ? (this.#engine.call(call) as number) : call();
  }
}
