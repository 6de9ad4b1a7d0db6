import { CoroutineError } from "../errors.ts";
import type { RunnerOptions } from "../options.ts";
import { ERROR_LIMIT, idOf } from "./abi.ts";
import type { Engine } from "./engine.ts";
import type { Tenant } from "./tenant.ts";

/** An `fw_error`, copied out of the instance. */
export interface Failure {
  readonly origin: bigint;
  readonly chain: string;
  toError(): CoroutineError;
}

export function readFailure({ instance }: Engine, pointer: number): Failure {
  const fields = instance.readNumbers(instance.exports.fwjs_error_fields(pointer), 7);
  const [code, line, file, originIndex, originGeneration, message, chain] = fields;
  const written = instance.readText(message);
  // C spells the option its own way.
  const text = code === ERROR_LIMIT ? written.replace("max_coroutines", "maxCoroutines") : written;
  const location = file ? `${instance.readText(file)}:${line}` : undefined;
  return {
    origin: idOf(originIndex, originGeneration),
    chain: instance.readText(chain),
    toError: () => new CoroutineError(text, code, location),
  };
}

/** In a step: the failure of the wait before it, for when no child stands behind that. */
export function receivedError(engine: Engine): CoroutineError {
  return readFailure(engine, engine.wasm.fwjs_received_error()).toError();
}

/** An `onError` that causes an error each time would otherwise overflow the stack, through C. */
const MAX_NESTED_REPORTS = 8;
let nestedReports = 0;

/** Calls `onError`. The error is printed if there is none, or if that throws in its turn. */
export function tellOnError(
  options: RunnerOptions,
  error: unknown,
  tenant: Tenant | undefined,
  chain: string | undefined,
): void {
  const print = () =>
    console.error(`framewise: unhandled error${chain ? ` in ${chain}` : ""}:`, error);
  try {
    if (++nestedReports <= MAX_NESTED_REPORTS && options.onError)
      options.onError(error, tenant?.handle ?? null);
    else print();
  } catch (thrown) {
    print();
    if (thrown !== error) console.error("framewise: onError threw:", thrown);
  } finally {
    nestedReports--;
  }
}
