// The errors that the package throws into coroutines. Each class states its own name, which
// consoles print and minifying would otherwise change.

/**
 * Thrown by the wait for a child or a fork that something else has stopped. Left uncaught, it is a
 * failure like any other.
 */
export class StoppedError extends Error {
  /** @internal */
  static override readonly name = "StoppedError";
  override readonly name = "StoppedError";
}

/** Thrown by `timeout` when the time runs out first. */
export class TimeoutError extends Error {
  /** @internal */
  static override readonly name = "TimeoutError";
  override readonly name = "TimeoutError";
}

/** Thrown by a wait on an event, channel or semaphore that is closed. */
export class ClosedError extends Error {
  /** @internal */
  static override readonly name = "ClosedError";
  override readonly name = "ClosedError";
}

/** A failure raised in C: by `fw_fail` in a coroutine, or by a start that could not be served. */
export class CoroutineError extends Error {
  /** @internal */
  static override readonly name = "CoroutineError";
  override readonly name = "CoroutineError";
  /** The code given to `fw_fail`; -1001 for lack of memory, and -1002 for `maxCoroutines`. */
  readonly code: number;
  /** Where it was raised, as "file:line", if that is known. */
  readonly location: string | undefined;

  /** The runner makes these. Tests may want to as well. */
  constructor(message: string, code: number, location?: string) {
    super(message);
    this.code = code;
    this.location = location;
  }
}
