// Tells values apart, describes them in messages, and refuses the wrong ones. Every check of a
// user's argument is made of these, so that all of the messages read alike.

type Members = Partial<Record<PropertyKey, unknown>> | null | undefined;

const LONGEST_TEXT = 60;

const tagOf = (value: unknown) => (value as Members)?.[Symbol.toStringTag];

/** Whether it can have properties of its own, as a function can too. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return Object(value) === value;
}

const NATIVE_NEXT = /* @__PURE__ */ (function* () {})().next;

/** Whether it has the language's own `next`. One that a compiler or a user has made may not. */
export function hasNativeNext(generator: Generator): boolean {
  return generator.next === NATIVE_NEXT;
}

/**
 * Calls that `next` without looking it up. Each evaluation of `function* () {}` makes a new
 * prototype, so looking it up on many generators takes several times as long as running them.
 */
export const nativeNext: (generator: Generator, given?: unknown) => IteratorResult<unknown> =
  /* @__PURE__ */ Function.prototype.call.bind(NATIVE_NEXT);

/** By shape, so that generators from a transpiler or from another realm count too. */
export function isGenerator(value: unknown): value is Generator {
  const members = value as Members;
  return typeof members?.throw === "function" && typeof members[Symbol.iterator] === "function";
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Members)?.then === "function";
}

export function isGeneratorFunction(value: unknown): boolean {
  return tagOf(value) === "GeneratorFunction";
}

/** Whether it has the form `[object, method]`. */
export function isMethod(value: unknown): value is [object, (...args: never[]) => unknown] {
  return (
    Array.isArray(value) &&
    value.length === 2 &&
    isObject(value[0]) &&
    typeof value[1] === "function"
  );
}

/** An `async function`, an `async function*`, or what the latter returns. */
export function isAsync(value: unknown): boolean {
  const tag = tagOf(value);
  return typeof tag === "string" && tag.startsWith("Async");
}

/** A function's name as it was written, without what `bind` puts before it. */
export function functionName(value: unknown): string {
  const name = typeof value === "function" && value.name;
  if (typeof name !== "string") return "";
  return name.startsWith("bound ") ? name.replace(/^(bound )+/, "") : name;
}

function shortened(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

function describeObject(value: object): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (isThenable(value)) return "a promise";
  if (isAsync(value)) return "an async generator";
  if (isGenerator(value)) return "a generator";
  return shortened(JSON.stringify(value));
}

/** A short text for any value. It never throws. */
export function describe(value: unknown): string {
  try {
    if (typeof value === "string") return shortened(JSON.stringify(value));
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `the function ${value.name || "(anonymous)"}`;
    return typeof value === "object" && value !== null ? describeObject(value) : String(value);
  } catch {
    return "an object";
  }
}

/** Writes control characters as \x1b, so that the text cannot command a terminal. */
export function printable(text: string, spared = ""): string {
  return text.replace(/\p{Cc}/gu, (found) =>
    spared.includes(found) ? found : `\\x${found.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** The error for an argument that is not what `call` needs. */
export function wrongType(call: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${call}: expected ${expected}, but got ${describe(value)}`);
}

export function checkFunction(call: string, value: unknown): void {
  if (typeof value !== "function") throw wrongType(call, "a function", value);
}

export function checkString(call: string, value: unknown): void {
  if (typeof value !== "string") throw wrongType(call, "a string", value);
}

export function checkBoolean(call: string, value: unknown): void {
  if (typeof value !== "boolean") throw wrongType(call, "true or false", value);
}

/** Refuses what is no object of options, and a misspelt option, which would do nothing. */
export function checkOptionNames(call: string, options: unknown, names: string[]): void {
  if (typeof options !== "object" || !options) throw wrongType(call, "options", options);
  for (const name in options) {
    if (!names.includes(name)) throw wrongType(call, `an option among ${names.join(", ")}`, name);
  }
}

export function checkSignal(call: string, value: unknown): void {
  if (typeof (value as Members)?.aborted !== "boolean")
    throw wrongType(call, "an AbortSignal", value);
}

/** A set of numbers, and its name in messages. */
export interface Range {
  readonly text: string;
  holds(value: number): boolean;
}

export const ANY_NUMBER: Range = { text: "a number", holds: (value) => !Number.isNaN(value) };

export const FINITE: Range = { text: "a finite number", holds: Number.isFinite };

export const ZERO_OR_MORE: Range = {
  text: "a finite number, zero or more",
  holds: (value) => value >= 0 && value < Infinity,
};

export const POSITIVE: Range = {
  text: "a finite number above zero",
  holds: (value) => value > 0 && value < Infinity,
};

export function wholeNumbers(least: number, most = 2 ** 31 - 1): Range {
  return {
    text: `a whole number from ${least} to ${most}`,
    holds: (value) => Number.isInteger(value) && value >= least && value <= most,
  };
}

/** Returns `value` if it is a number in the range. */
export function checkNumber(call: string, value: unknown, range: Range): number {
  if (typeof value !== "number") throw wrongType(call, range.text, value);
  if (range.holds(value)) return value;
  throw new RangeError(`${call}: expected ${range.text}, but got ${value}`);
}
