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
