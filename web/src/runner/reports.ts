// Where a failure goes that nobody received: to `onError` or the console, and to a test that is
// running frames through `framewise/testing`.
import type { ChainLink } from "../coroutines/chain.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { type RunnerOptions, tellOnError } from "./options.ts";

/** @internal */
export class Reports {
  /** Set while a test runs frames, which will reject with `unheard`. */
  watcher: { awaited?: object } | undefined;
  /** The first failure that has come while a test was watching, or has only been printed. */
  unheard: { error: unknown } | undefined;
  readonly #options: RunnerOptions;

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  tell(error: unknown, record: CoroutineRecord | undefined, chain: ChainLink[]): void {
    const { watcher, unheard } = this;
    const { onError } = this.#options;
    if (watcher || !onError) this.unheard ??= { error };
    const isAwaited = watcher?.awaited && watcher.awaited === record?.cachedHandle;
    // The test shows it, so printing it too would be noise.
    if (watcher && !unheard && (isAwaited || !onError)) return;
    tellOnError(this.#options, error, record, chain);
  }
}
