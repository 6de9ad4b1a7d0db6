import { ToolError } from "./process.mjs";
import { step } from "./progress.mjs";

/** @typedef {{ name: string, run: () => Promise<unknown> }} Check */

/** @param {Check} check */
async function outcomeOf({ name, run }) {
  const began = performance.now();
  let passed = true;
  try {
    await step(name, run);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(error.message);
    passed = false;
  }
  return { name, passed, seconds: Math.round((performance.now() - began) / 1000) };
}

/**
 * Runs every check, so that one failure does not hide the next, and prints a summary.
 * Throws if any failed.
 * @param {Check[]} checks
 */
export async function runChecks(checks) {
  const outcomes = [];
  for (const check of checks) outcomes.push(await outcomeOf(check));

  console.error();
  for (const { name, passed, seconds } of outcomes) {
    console.error(`${passed ? "ok    " : "FAILED"} ${String(seconds).padStart(4)} s  ${name}`);
  }
  const failed = outcomes.filter(({ passed }) => !passed).map(({ name }) => name);
  if (failed.length > 0) throw new ToolError(`Failed: ${failed.join(", ")}`);
}

/**
 * The checks that a command's arguments name, or all of them if it has none.
 * @template {{ name: string }} T
 * @param {T[]} checks
 * @param {string[]} wanted
 */
export function checksNamed(checks, wanted) {
  const names = checks.map(({ name }) => name);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown) {
    throw new ToolError(`There is no check "${unknown}". Name any of: ${names.join(", ")}.`);
  }
  return checks.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}
