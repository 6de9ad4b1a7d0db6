// Turns whatever a coroutine has yielded into a `Wait`, or into an error that says what to write
// instead.
import {
  describe,
  functionName,
  isAsync,
  isGenerator,
  isGeneratorFunction,
  isMethod,
  isThenable,
} from "../base/values.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { Call } from "../coroutines/starting.ts";
import { SimpleWait, Wait } from "../coroutines/wait.ts";
import { STEP_YIELD } from "../engine/abi.ts";
import { predicateWait } from "./conditions.ts";
import { awaitPromise } from "./outside.ts";

/** What to write in place of a value that cannot be yielded. */
function adviceFor(value: unknown): string {
  const name = functionName(value) || "fn";
  if (isGeneratorFunction(value)) return `Call it: write yield ${name}() or yield call(${name}).`;
  if (isAsync(value) && typeof value === "function") {
    return `It is async: write yield ${name}() or yield waitForPromise(${name}).`;
  }
  if (isAsync(value)) return "Write function* for async function*, and yield for await.";
  if (typeof value === "number")
    return `Write yield waitForSeconds(${value}) or yield waitForFrames(${value}).`;
  if (typeof value === "boolean") return "To wait for a condition, write yield () => condition.";
  if (isMethod(value)) return "To run a method, write yield call([object, method]).";
  if (Array.isArray(value)) return "Write yield all([...]) or yield race([...]).";
  return "Yield nothing, a generator, a handle, a predicate, a promise or a wait.";
}

/** The wait that a yielded value stands for. */
export function toWait(value: unknown, record: CoroutineRecord): Wait<unknown> {
  if (value instanceof Wait) return value;
  if (value === undefined || value === null)
    return new SimpleWait("yield", undefined, () => STEP_YIELD);
  if (isGenerator(value)) return new Call(value, [], undefined);
  if (isThenable(value))
    return new SimpleWait("promise", undefined, (waiter) => awaitPromise(waiter, value));
  if (typeof value === "function" && !isGeneratorFunction(value) && !isAsync(value)) {
    return predicateWait("waitUntil", undefined, value as () => unknown, true);
  }
  const mistake = `The ${record.label} yielded ${describe(value)}`;
  throw new TypeError(`${mistake}, which is not something to wait for. ${adviceFor(value)}`);
}
