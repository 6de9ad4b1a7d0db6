// As much of node:assert/strict as the package's tests use, for an engine that has no Node.

class AssertionError extends Error {
  name = "AssertionError";
}

function show(value) {
  try {
    return value instanceof Error ? String(value) : JSON.stringify(value);
  } catch {
    return String(value);
  }
}

function fail(message) {
  throw new AssertionError(message);
}

function ok(holds, message = "expected a truthy value") {
  if (!holds) fail(message);
}

/** What two objects must share, beside their prototype and their enumerable properties. */
function innerParts(object) {
  if (object instanceof Error) return [object.name, object.message];
  if (object instanceof Map || object instanceof Set) return [...object];
  return Array.isArray(object) ? [object.length] : [];
}

function isDeepEqual(a, b) {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const [keys, parts, otherParts] = [Object.keys(a), innerParts(a), innerParts(b)];
  return (
    Object.getPrototypeOf(a) === Object.getPrototypeOf(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isDeepEqual(a[key], b[key])) &&
    parts.length === otherParts.length &&
    parts.every((part, i) => isDeepEqual(part, otherParts[i]))
  );
}

/** Whether `error` is as `expected` describes: by a pattern, a class, a test or its properties. */
function fits(error, expected) {
  if (expected === undefined) return true;
  if (expected instanceof RegExp) return expected.test(String(error));
  if (expected === Error || expected.prototype instanceof Error) return error instanceof expected;
  if (typeof expected === "function") return expected(error) === true;
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ["name", "message"] : []),
  ];
  return keys.every((key) =>
    expected[key] instanceof RegExp
      ? expected[key].test(error[key])
      : isDeepEqual(error[key], expected[key]),
  );
}

const comparing = (holds, words) => (actual, expected) => {
  if (!holds(actual, expected)) fail(`${show(actual)} ${words} ${show(expected)}`);
};
const requireToFit = comparing(fits, "does not fit");

function throws(act, expected) {
  try {
    act();
  } catch (error) {
    return requireToFit(error, expected);
  }
  fail("nothing was thrown");
}

const rejects = (work, expected) =>
  (typeof work === "function" ? work() : work).then(
    () => fail("the promise was fulfilled"),
    (error) => requireToFit(error, expected),
  );

export default {
  AssertionError,
  fail,
  ok,
  throws,
  rejects,
  equal: comparing(Object.is, "is not"),
  deepEqual: comparing(isDeepEqual, "differs from"),
  match: comparing((text, pattern) => pattern.test(text), "does not match"),
  doesNotMatch: comparing((text, pattern) => !pattern.test(text), "matches"),
};
