// Reads and checks the members of a recording's events, and names the ways in which a file can fail.
import type { Id } from "../model/handle.ts";

/** The version of the format that is written, and the newest that can be read. */
export const VERSION = 2;

/** Why a recording could not be opened. */
export type RecordingProblem =
  "too-large" | "cut-short" | "not-a-trace" | "newer-version" | "damaged";

/** Why a recording cannot be opened. The message is written for the person who chose the file. */
export class RecordingError extends Error {
  override readonly name = "RecordingError";
  /** The cause, for a program to test. The message says it in words. */
  readonly problem: RecordingProblem;

  /** The inspector makes these. Tests may want to as well. */
  constructor(problem: RecordingProblem, message: string) {
    super(message);
    this.problem = problem;
  }
}

/** A member of an event that is missing or wrong. The reader adds which event it was. */
export class BadField extends Error {}

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Makes a getter that returns a member if it passes the test, and otherwise throws. */
function getter<T>(expected: string, test: (value: unknown) => boolean) {
  return (fields: Fields, key: string): T => {
    if (test(fields[key])) return fields[key] as T;
    throw new BadField(`"${key}" should be ${expected}`);
  };
}

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

export const object = getter<Fields>("an object", isFields);
export const text = getter<string>("text", (value) => typeof value === "string");
export const count = getter<number>("a whole number", isCount);
export const amount = getter<number>(
  "a number, zero or more",
  (value) => Number.isFinite(value) && (value as number) >= 0,
);
export const id = getter<Id>(
  'a handle, such as "0x100000002"',
  (value) => typeof value === "string" && /^0x[1-9a-f][\da-f]{8,15}$/.test(value),
);
export const numbers = getter<number[]>(
  "a list of 32-bit numbers",
  (value) => Array.isArray(value) && value.every((item) => isCount(item) && item < 2 ** 32),
);
export const cycles = getter<number[][]>(
  "a list of lists of slots",
  (value) =>
    Array.isArray(value) &&
    value.every((cycle) => Array.isArray(cycle) && cycle.length > 0 && cycle.every(isCount)),
);

export function optional<T>(get: (fields: Fields, key: string) => T, fields: Fields, key: string) {
  return fields[key] === undefined ? undefined : get(fields, key);
}
