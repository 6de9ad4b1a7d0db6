// Waits that give nothing back: for a predicate, which C has JavaScript test once per update, and
// for the end of another coroutine.
import { callSite, type Place } from "../base/places.ts";
import { isAsync, isGenerator, isGeneratorFunction, wrongType } from "../base/values.ts";
import { Handle } from "../coroutines/handle.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";

function holds(predicate: () => unknown): boolean {
  const answer = predicate();
  if (!answer || !isGenerator(answer)) return Boolean(answer);
  throw new TypeError(
    "A predicate returned a generator. To run it, write yield fn(), not yield () => fn().",
  );
}

/** @internal */
export function predicateWait(
  name: string,
  place: Place | undefined,
  predicate: () => unknown,
  wanted: boolean,
): Wait {
  // These two return an object whatever they find, which would always count as true.
  if (typeof predicate !== "function" || isAsync(predicate) || isGeneratorFunction(predicate)) {
    throw wrongType(name, "a plain function, such as () => door.isOpen", predicate);
  }
  return new SimpleWait(name, place, (record) => {
    let thrown: { error: unknown } | undefined;
    const activeWait = {
      test() {
        try {
          return holds(predicate) === wanted;
        } catch (error) {
          // A predicate that has stopped its own coroutine has nobody left to throw to.
          if (record.activeWait !== activeWait) record.report(error);
          else thrown = { error };
          return true;
        }
      },
      finish() {
        if (thrown) throw thrown.error;
      },
    };
    record.activeWait = activeWait;
    return record.engine.wasm.fwjs_until();
  });
}

/**
 * Waits until `predicate` holds. It is tested once per update, from the next one, and what it
 * throws is thrown at the `yield`. Yielding the function itself does the same.
 */
export function waitUntil(predicate: () => unknown): Wait {
  return predicateWait("waitUntil", callSite(), predicate, true);
}

/** Waits while `predicate` holds: `waitUntil` with the opposite test. */
export function waitWhile(predicate: () => unknown): Wait {
  return predicateWait("waitWhile", callSite(), predicate, false);
}

/**
 * Waits until a coroutine ends, however it ends, and not at all if it has. Unlike yielding the
 * handle, this receives nothing and never throws the other's error.
 */
export function waitFor(handle: Handle): Wait {
  if (!(handle instanceof Handle)) throw wrongType("waitFor", "a coroutine's handle", handle);
  return new SimpleWait("waitFor", callSite(), (record) =>
    record.engine.wasm.fw_step_handle(Handle.awaitedBy(record, handle).id),
  );
}
