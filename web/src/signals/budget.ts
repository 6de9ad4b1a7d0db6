// Budgets. C measures the time spent, on the clock that the runner's `now` option gives it.
import { callSite } from "../base/places.ts";
import { checkNumber, ZERO_OR_MORE } from "../base/values.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import type { Engine } from "../engine/engine.ts";
import { Resource } from "./resource.ts";

/**
 * Real time that long work may take in each frame, counted from the frame's first use of the
 * budget. Coroutines that share one share the time. See `runner.createBudget`.
 */
export class Budget {
  readonly #resource: Resource;

  /** @internal */
  constructor(engine: Engine, seconds: number) {
    checkNumber("createBudget", seconds, ZERO_OR_MORE);
    this.#resource = new Resource(engine, "budget", (wasm) => wasm.fwjs_budget_create(seconds));
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Budget";
  }

  /** Whether this frame's time is used up. */
  get isSpent(): boolean {
    return this.#resource.use((wasm, budget) => wasm.fw_budget_spent(budget)) !== 0;
  }

  /** Waits for the next update if the budget is spent. Yield it between pieces of work. */
  wait(): Wait {
    return new SimpleWait("budget.wait", callSite(), (record) =>
      this.#resource.wait(record, (wasm, budget) => wasm.fw_step_budget(budget)),
    );
  }
}
