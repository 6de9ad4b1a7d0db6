// A program written against a released commit must keep working. This builds and runs the examples
// and the public tests of each commit in releases.mjs against today's library and package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkHeaders, runNativeTests } from "./native.mjs";
import { RELEASES } from "./releases.mjs";
import { runScriptTests } from "./scripts.mjs";
import { graft, installToday, unpack } from "./tree.mjs";
import { problemsWith } from "./verdict.mjs";

/** Says what has not been held against today's library, and why. */
function summarise(t, outcomes, { excused, leftOut }) {
  let passed = 0;
  for (const { name, status, output } of outcomes) {
    if (name in leftOut) t.diagnostic(`left out: ${name}: ${leftOut[name]}`);
    else if (name in excused) t.diagnostic(`excused: ${name}: ${excused[name]}`);
    else if (status === "skipped") t.diagnostic(`skipped: ${name}: ${output}`);
    else if (status === "passed") passed++;
  }
  t.diagnostic(`${passed} of ${outcomes.length} passed`);
}

let installing;

for (const release of RELEASES) {
  test(`what was written against ${release.commit.slice(0, 7)} still works`, async (t) => {
    const tree = await unpack(release.commit);
    installing ??= installToday();
    const today = await installing;
    const outcomes = await checkHeaders(tree, today);
    await graft(tree, today);
    outcomes.push(...(await runNativeTests(tree)));
    outcomes.push(...(await runScriptTests(tree)));

    summarise(t, outcomes, release);
    const problems = problemsWith(outcomes, release);
    if (problems.length > 0)
      assert.fail(`See tests/released/releases.mjs.\n\n${problems.join("\n\n")}`);
  });
}
