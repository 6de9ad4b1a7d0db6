import { ToolError } from "./process.mjs";

const HEARTBEAT_MS = 15_000;

/** @type {string[]} */
const underWay = [];

/**
 * Announces a piece of work and shows signs of life until it ends. Progress goes to stderr,
 * because `npm pack --json` and its like own stdout.
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} work
 */
export async function step(label, work) {
  const began = performance.now();
  const elapsed = () => `${Math.round((performance.now() - began) / 1000)} s`;
  const heartbeat = setInterval(() => {
    if (underWay.at(-1) === label) console.error(`  ${label}: still working, ${elapsed()}`);
  }, HEARTBEAT_MS);
  console.error(`> ${label}`);
  underWay.push(label);
  try {
    const result = await work();
    if (performance.now() - began > 2000) console.error(`  ${label}: done in ${elapsed()}`);
    return result;
  } finally {
    clearInterval(heartbeat);
    underWay.splice(underWay.lastIndexOf(label), 1);
  }
}

/**
 * Runs the body of a script, turning a ToolError into its message and a failing exit code.
 * @param {() => Promise<unknown>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
