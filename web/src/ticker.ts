import type { Engine } from "./engine/engine.ts";
import { Resource } from "./engine/resource.ts";
import { checkNumber, POSITIVE } from "./values.ts";
import { SimpleWait, type Wait } from "./wait.ts";

/** A beat that never drifts, as a loop of timed waits does. See `runner.createTicker`. */
export class Ticker {
  readonly #resource: Resource;

  /** @internal */
  constructor(engine: Engine, period: number) {
    checkNumber("createTicker", period, POSITIVE);
    this.#resource = new Resource(
      engine,
      "ticker",
      (wasm) => wasm.fwjs_ticker_create(period),
      "free",
    );
  }

  /** Waits for the next tick, and gives the periods that have passed: several after a long frame. */
  wait(): Wait<number> {
    return new SimpleWait("ticker.wait", (tenant) =>
      this.#resource.wait(
        tenant,
        (wasm, ticker) => wasm.fwjs_ticker_wait(ticker),
        () => tenant.engine.wasm.fwjs_number(),
      ),
    );
  }
}
