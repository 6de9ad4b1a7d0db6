import { describe } from "../values.ts";
import type { Engine } from "./engine.ts";
import type { Player } from "./player.ts";
import type { Tenant } from "./tenant.ts";

/**
 * What `framewise/inspector` needs of a runner. That entry is bundled apart, so it finds this under
 * `Symbol.for("framewise.engine")`. It is not public.
 */
export class Inspection {
  readonly #engine: Engine;
  readonly #player: Player;
  readonly #listeners = new Set<() => void>();
  /** Those that have ended since the listeners were last called. Their slots may be reused by now. */
  readonly #ended = new Map<bigint, Tenant>();

  constructor(engine: Engine, player: Player) {
    this.#engine = engine;
    this.#player = player;
  }

  get exports() {
    return this.#engine.isAlive ? this.#engine.wasm : null;
  }

  get memory() {
    return this.#engine.isAlive ? this.#engine.instance.memory : null;
  }

  get runner(): number {
    return this.#engine.pointer;
  }

  /** Wraps a call to an export that may run cleanups. */
  enter<T>(work: () => T): T | undefined {
    return this.#engine.call(work);
  }

  /** Calls `listener` after each update, flush and phase, and once the instance is gone. */
  afterUpdate(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  describeOutcome(id: bigint): string | undefined {
    const tenant = this.#ended.get(id) ?? this.#engine.tenants.withId(id);
    const outcome = tenant?.status === "stopped" ? undefined : tenant?.outcome;
    if (outcome?.failed) return describe(outcome.error);
    return outcome?.value === undefined ? undefined : describe(outcome.value);
  }

  setSpeed(speed: number): void {
    this.#player.speed = speed;
  }

  noteEnded(tenant: Tenant): void {
    if (this.#listeners.size > 0) this.#ended.set(tenant.id, tenant);
  }

  notify(): void {
    if (this.#listeners.size === 0 && this.#ended.size === 0) return;
    for (const listener of this.#listeners) this.#engine.protect(undefined, listener);
    this.#ended.clear();
  }
}
