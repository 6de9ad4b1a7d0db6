import { FAILED } from "./abi.ts";
import type { Engine } from "./engine.ts";
import type { Instance } from "./instance.ts";
import type { Player } from "./player.ts";
import type { Tenant } from "./tenant.ts";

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
  readonly #player: Player;
  readonly #updateListeners = new Set<() => void>();
  readonly #outcomeListeners = new Set<OutcomeListener>();
  /** Kept a moment longer than the engine keeps it, so that the last records can be collected. */
  #instance: Instance | undefined;

  constructor(engine: Engine, player: Player) {
    this.#engine = engine;
    this.#player = player;
    this.#instance = engine.instance;
  }

  /** The probe's functions, which hold no reference to the instance. Null once that is gone. */
  get exports(): Record<string, Export> | null {
    if (!this.#instance) return null;
    const names = Object.keys(this.#instance.exports).filter((name) =>
      name.startsWith("fw_probe_"),
    );
    return Object.fromEntries(names.map((name) => [name, (...args) => this.#probe(name, args)]));
  }

  get memory(): Instance["memory"] | null {
    return this.#instance?.memory ?? null;
  }

  get runner(): number {
    return this.#engine.pointer;
  }

  /** Calls `listener` after each update, and when the runner is gone. */
  afterUpdate(listener: () => void): () => void {
    return subscribe(this.#updateListeners, listener);
  }

  onOutcome(listener: OutcomeListener): () => void {
    return subscribe(this.#outcomeListeners, listener);
  }

  setSpeed(speed: number): void {
    this.#player.speed = speed;
  }

  noteEnded(tenant: Tenant): void {
    const { outcome, status } = tenant;
    if (this.#outcomeListeners.size === 0 || !outcome || status === "stopped") return;
    for (const listener of this.#outcomeListeners) {
      this.#engine.protect(tenant, () =>
        listener(tenant.id, outcome.failed ? outcome.error : outcome.value),
      );
    }
  }

  noteUpdate(): void {
    for (const listener of this.#updateListeners) this.#engine.protect(undefined, listener);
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
