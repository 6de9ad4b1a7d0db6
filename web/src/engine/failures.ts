// Copies an `fw_error` out of the instance. Its memory is reused by the next failure, so it is read
// at once, and made into an `Error` only if no JavaScript exception stands behind it.

import { ClosedError, CoroutineError, StoppedError } from "../base/errors.ts";
import type { Place } from "../base/places.ts";
import { ERROR_CLOSED, ERROR_LIMIT, ERROR_STOPPED, idOf } from "./abi.ts";
import type { Engine } from "./engine.ts";

/** An `fw_error`, copied out of the instance. */
export interface Failure {
  readonly origin: bigint;
  readonly chain: string;
  readonly place: Place | undefined;
  toError(): Error;
}

export function readFailure({ instance, wasm }: Engine, pointer: number): Failure {
  const fields = instance.readNumbers(wasm.fwjs_error_fields(pointer), 7);
  const [code, line, file, originIndex, originGeneration, message, chain] = fields;
  const written = instance.readText(message);
  // C spells the option its own way.
  const text = code === ERROR_LIMIT ? written.replace("max_coroutines", "maxCoroutines") : written;
  const place = file ? { file: instance.readText(file), line } : undefined;
  return {
    origin: idOf(originIndex, originGeneration),
    chain: instance.readText(chain),
    place,
    toError() {
      if (code === ERROR_STOPPED) return new StoppedError(text);
      if (code === ERROR_CLOSED) return new ClosedError(text);
      return new CoroutineError(text, code, place && `${place.file}:${line}`);
    },
  };
}

/** In a step: the failure of the wait before it, for when no child stands behind that. */
export function receivedError(engine: Engine): Error {
  return readFailure(engine, engine.wasm.fwjs_received_error()).toError();
}
