// Tickers. C keeps the time of the next beat, and counts the periods that have passed.
import { callSite } from "../base/places.ts";
import { checkNumber, FINITE } from "../base/values.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import type { Engine } from "../engine/engine.ts";
import { Resource } from "./resource.ts";

/** A steady beat, however long the work between two waits takes. See `runner.createTicker`. */
export class Ticker {
  readonly #resource: Resource;

  /** @internal */
  constructor(engine: Engine, period: number) {
    checkNumber("createTicker", period, FINITE);
    this.#resource = new Resource(engine, "ticker", (wasm) => wasm.fwjs_ticker_create(period));
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Ticker";
  }

  /** Waits for the next tick, and gives 1; or at once, how many have passed while nobody waited. */
  wait(): Wait<number> {
    return new SimpleWait("ticker.wait", callSite(), (record) =>
      this.#resource.wait(
        record,
        (wasm, ticker) => wasm.fwjs_ticker_wait(ticker),
        () => record.engine.wasm.fwjs_number(),
      ),
    );
  }
}
