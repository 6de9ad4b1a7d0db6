// Compares how a release's tests ended with what releases.mjs says of them. An entry that is no
// longer true is a problem just as a failure is, so that the list cannot go stale.

/** @typedef {{ name: string, status: "passed" | "failed" | "skipped", output: string }} Outcome */

/**
 * Returns a message for each thing that is wrong.
 * @param {Outcome[]} outcomes
 * @param {{ excused: Record<string, string>, leftOut: Record<string, string> }} release
 */
export function problemsWith(outcomes, { excused, leftOut }) {
  const listed = { ...excused, ...leftOut };
  const problems = outcomes
    .filter(({ name, status }) => status === "failed" && !Object.hasOwn(listed, name))
    .map(({ name, output }) => `${JSON.stringify(name)} fails, and is not excused:\n${output}`);

  for (const [name, reason] of Object.entries(listed)) {
    const matches = outcomes.filter((outcome) => outcome.name === name);
    const complain = (what) => problems.push(`${JSON.stringify(name)} is listed, but ${what}.`);
    if (!reason.trim()) complain("with no reason");
    if (matches.length !== 1) complain(`${matches.length} tests have that name`);
    else if (Object.hasOwn(excused, name) && matches[0].status === "passed") complain("it passes");
  }
  return problems;
}

/**
 * The outcome of a test that is a whole process.
 * @param {string} name
 * @param {import("../../tools/toolchain/process.mjs").Outcome} ending
 * @returns {Outcome}
 */
export function outcomeOfProcess(name, { code, stdout, stderr }) {
  const output = `${stdout}${stderr}ended with ${code}`;
  return { name, status: code === 0 ? "passed" : "failed", output };
}
