// Waits that give nothing back: for a predicate, which C has JavaScript test once per update, and
// for the end of another coroutine.
import { callSite, type Place } from "../base/places.ts";
import {
  describe,
  isAsync,
  isGenerator,
  isGeneratorFunction,
  isThenable,
  wrongType,
} from "../base/values.ts";
import { Handle } from "../coroutines/handle.ts";
import { SimpleWait, Wait } from "../coroutines/wait.ts";

function holds(predicate: () => unknown): boolean {
  const answer = predicate();
  if (typeof answer !== "object" || answer === null) return Boolean(answer);
  // Each of these would count as true at once, with its work undone. A handle's is under way.
  const isWait = answer instanceof Wait && !(answer instanceof Handle);
  if (!isWait && !isGenerator(answer) && !isThenable(answer)) return true;
  throw new TypeError(
    `A predicate returned ${isWait ? `the wait ${answer.name}` : describe(answer)}. ` +
      "To wait for that, write fn() in place of () => fn().",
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
          if (!record.activeWait) record.report(error);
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
 * throws is thrown at the `yield`. Yielding the function itself does the same. If it returns a
 * wait, a promise or a generator, that is a `TypeError`.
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
