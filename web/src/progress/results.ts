// A part's result as text. The text is JSON, so nothing that the game does to a result later can
// change what was recorded. JSON has no `undefined`, so that is written as the string "~", and a
// string that begins with "~" gets a second one.
import { describe, functionName } from "../base/values.ts";

/** How many arrays and objects of a result may lie one inside another. */
const MAX_DEPTH = 100;

type Holder = Record<string, unknown>;

/** By shape, so that those from another realm count too, as they are under Jest. */
function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (Array.isArray(value)) return Array.isArray(prototype);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** What keeps an object from coming back equal, leaving aside the values in it. */
function faultOf(value: object, around: object[]): string | undefined {
  if (!isPlain(value)) {
    const name = functionName(value.constructor);
    return name ? `an object of class ${name}` : "an object of a class";
  }
  if (around.includes(value)) return "an object that contains itself";
  if (around.length >= MAX_DEPTH) return `nested more than ${MAX_DEPTH} deep`;
  const isListed = (key: symbol) => Object.prototype.propertyIsEnumerable.call(value, key);
  if (Object.getOwnPropertySymbols(value).some(isListed)) return "an object with a symbol as a key";
  if (!Array.isArray(value)) return undefined;
  // Indices come first among the keys.
  const keys = Object.keys(value);
  const isDense = keys.length === value.length && (keys.at(-1) ?? "-1") === `${value.length - 1}`;
  return isDense ? undefined : "an array with holes or with named properties";
}

/** The text for `root`. It throws if that would not come back equal, and calls it `subject`. */
export function toText(root: unknown, subject: () => string): string {
  const around: object[] = [];
  const keys: string[] = [];

  function refuse(fault: string): never {
    const path = keys.slice(0, 8).join(".") + (keys.length > 8 ? "…" : "");
    throw new TypeError(
      `${subject()} would not come back equal from JSON: ${path ? describe(path) : "it"} is ` +
        `${fault}. Use finite numbers, strings, booleans, null, undefined, arrays and plain objects.`,
    );
  }

  function writeObject(value: object): string {
    const fault = faultOf(value, around);
    if (fault) refuse(fault);
    const isArray = Array.isArray(value);
    around.push(value);
    const members = Object.entries(value).map(([key, member]) => {
      keys.push(key);
      const text = write(member);
      keys.pop();
      return isArray ? text : `${JSON.stringify(key)}:${text}`;
    });
    around.pop();
    return isArray ? `[${members}]` : `{${members}}`;
  }

  function write(value: unknown): string {
    if (value === undefined) return '"~"';
    if (typeof value === "string") return JSON.stringify(value[0] === "~" ? `~${value}` : value);
    // Rounding a small negative number gives this, which `JSON.stringify` would write as 0.
    if (Object.is(value, -0)) return "-0";
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return `${value}`;
    return typeof value === "object" ? writeObject(value) : refuse(describe(value));
  }

  return write(root);
}

function unescaped(value: unknown, depth: number): unknown {
  if (typeof value === "string" && value[0] === "~") return value.slice(1) || undefined;
  if (typeof value !== "object" || value === null) return value;
  if (depth >= MAX_DEPTH) throw new RangeError(`it is nested more than ${MAX_DEPTH} deep`);
  // `JSON.parse` has made each key an own property, so assigning to "__proto__" is safe too.
  for (const [key, member] of Object.entries(value))
    (value as Holder)[key] = unescaped(member, depth + 1);
  return value;
}

/** A new copy of the value that `toText` was given. */
export function fromText(text: string): unknown {
  return unescaped(JSON.parse(text), 0);
}
