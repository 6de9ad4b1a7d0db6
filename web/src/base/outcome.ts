// How a coroutine stands, and what it ends with. `attempt` turns a call's return or exception into
// an `Outcome` that can be kept, and `unwrap` turns it back.

/** How a coroutine stands. A paused one is "running". */
export type Status = "running" | "done" | "failed" | "stopped";

/**
 * A result or an error. It is boxed because `undefined` can be either.
 * @internal
 */
export type Outcome = { failed: false; value: unknown } | { failed: true; error: unknown };

/** @internal */
export function unwrap(outcome: Outcome): unknown {
  if (outcome.failed === true) throw outcome.error;
  return outcome.value;
}

/** @internal */
export function attempt(work: () => unknown): Outcome {
  try {
    return { failed: false, value: work() };
  } catch (error) {
    return { failed: true, error };
  }
}
