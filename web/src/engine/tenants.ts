import { NO_KEY } from "./abi.ts";
import type { Tenant } from "./tenant.ts";

/** Finds a runner's coroutines: generators by the key that their frames hold, and all by slot. */
export class Tenants {
  /** By key: each generator whose next step is just `next()`, as it has no wait to finish. */
  readonly plainGenerators: (Generator | undefined)[] = [];
  readonly #byKey: (Tenant | undefined)[] = [];
  readonly #freeKeys: number[] = [];
  readonly #bySlot: (Tenant | undefined)[] = [];

  /** Gives a generator the key that its frame will hold. */
  enrol(tenant: Tenant): void {
    tenant.key = this.#freeKeys.pop() ?? this.#byKey.length;
    this.#byKey[tenant.key] = tenant;
    this.plainGenerators[tenant.key] = tenant.generator;
  }

  seat(tenant: Tenant, index: number, generation: number): void {
    tenant.index = index;
    tenant.generation = generation >>> 0;
    this.#bySlot[index] = tenant;
  }

  /** Forgets a generator whose frame is gone, or was never made. */
  remove(tenant: Tenant): void {
    if (this.#bySlot[tenant.index] === tenant) this.#bySlot[tenant.index] = undefined;
    if (tenant.key === NO_KEY) return;
    this.#byKey[tenant.key] = this.plainGenerators[tenant.key] = undefined;
    this.#freeKeys.push(tenant.key);
    tenant.key = NO_KEY;
  }

  /** Forgets everyone, and returns them. */
  removeAll(): Tenant[] {
    this.#byKey.length = this.plainGenerators.length = this.#freeKeys.length = 0;
    return this.#bySlot.splice(0).filter((tenant) => tenant !== undefined);
  }

  withKey(key: number): Tenant {
    return this.#byKey[key] as Tenant;
  }

  inSlot(index: number): Tenant | undefined {
    return this.#bySlot[index];
  }

  withId(id: bigint): Tenant | undefined {
    const tenant = this.#bySlot[Number(BigInt.asUintN(32, id))];
    return tenant?.id === BigInt.asUintN(64, id) ? tenant : undefined;
  }
}
