// Shows that the check of the released commits can fail, and that an excuse covers one test only.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/outside.mjs";
import { runTestFile } from "./scripts.mjs";
import { unpack } from "./tree.mjs";
import { problemsWith } from "./verdict.mjs";

const good = { name: "good", status: "passed", output: "" };
const bad = { name: "bad", status: "failed", output: "1 is not 2" };
const judge = (outcomes, lists) => problemsWith(outcomes, { excused: {}, leftOut: {}, ...lists });

test("a failure is a problem unless it is listed", () => {
  assert.deepEqual(judge([good, bad]), ['"bad" fails, and is not excused:\n1 is not 2']);
  assert.deepEqual(judge([good, bad], { excused: { bad: "It pinned a wrong order." } }), []);
  assert.deepEqual(judge([good, bad], { leftOut: { good: "Style.", bad: "Style." } }), []);
});

test("an excuse needs a reason, and exactly one test, which fails", () => {
  assert.deepEqual(judge([good, bad], { excused: { good: "Old.", gone: "Old.", bad: "" } }), [
    '"good" is listed, but it passes.',
    '"gone" is listed, but 0 tests have that name.',
    '"bad" is listed, but with no reason.',
  ]);
  assert.deepEqual(judge([bad, bad], { excused: { bad: "Old." } }), [
    '"bad" is listed, but 2 tests have that name.',
  ]);
});

async function outcomesOf(code) {
  const folder = scratchFolder("tests");
  const imports = 'import { describe, test } from "node:test";';
  await writeFile(join(folder, "a.mjs"), `${imports} const fail = () => { throw 1; }; ${code}`);
  return (await runTestFile(folder, "a.mjs")).map(({ name, status }) => `${name}: ${status}`);
}

test("each test of a file has its own name and outcome", async () => {
  const code = 'describe("s", () => { test("x", fail); test("y", () => {}); }); test.skip("z");';
  assert.deepEqual(await outcomesOf(code), [
    "a.mjs > s > x: failed",
    "a.mjs > s > y: passed",
    "a.mjs > z: skipped",
  ]);
});

for (const [how, code] of Object.entries({
  "imports a missing export": 'import { gone } from "node:os";',
  "exits after a failure": 'test("x", fail); test("y", () => process.exit(1));',
  "throws after a failure": 'await test("x", fail); fail(); test("y", () => {});',
})) {
  test(`a file that ${how} is beyond excuse`, () =>
    assert.rejects(outcomesOf(code), /did not run to its end/));
}

test("a commit that is missing from the history is explained", () =>
  assert.rejects(unpack("1".repeat(40)), /git fetch --unshallow/));
