import { mapAtOnce } from "./pool.mjs";
import { ToolError } from "./process.mjs";
import { step } from "./progress.mjs";

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {(isAlone: boolean) => Promise<unknown>} run Is told whether it has the terminal to itself.
 */

/** Each check often waits: for a browser, a link or a folder that it shares. Others fill the gaps. */
const CHECKS_AT_ONCE = 3;

/**
 * @param {Check} check
 * @param {boolean} isAlone
 */
async function outcomeOf({ name, run }, isAlone) {
  const began = performance.now();
  let passed = true;
  try {
    await step(name, () => run(isAlone));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(`${name} failed: ${error.message}`);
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
  const isAlone = checks.length === 1;
  const outcomes = await mapAtOnce(checks, CHECKS_AT_ONCE, (check) => outcomeOf(check, isAlone));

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
