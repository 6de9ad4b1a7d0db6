// Runs the programs in the last release's README and manual against today's library and package.
// Each must still print what its page says, unless CHANGELOG.md tells its reader what to change.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { codeBlocks, headings, isProgram, readPages } from "../../tools/markdown.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { attempt, capture, ToolError } from "../../tools/toolchain/process.mjs";

const RELEASE = "bd1f098caf789099529faaac6144a9625f9188de";

/**
 * The programs that differ today, by their page and line in the release, each with the headings of
 * its upgrade steps in CHANGELOG.md.
 * @type {Record<string, string[]>}
 */
const UPGRADE_STEPS = {
  "docs/c-reference.md:145": ["A start does not wait for a frame"],
  "docs/c-reference.md:298": ["Timed waits end at their deadlines"],
  "docs/c-reference.md:353": ["A start does not wait for a frame"],
  "docs/c-reference.md:416": ["A start does not wait for a frame"],
  "docs/cpp.md:7": ["A start does not wait for a frame"],
  "docs/debugging.md:15": ["A start does not wait for a frame", "A race's delay is no coroutine"],
  "docs/recipes.md:174": ["`runner.start` starts in the root scope"],
  "docs/time.md:12": ["The exact time setting is gone", "Timed waits end at their deadlines"],
  "docs/time.md:142": ["Updates run the fixed phase"],
};

/** The release's programs, each named by its page and line. */
async function readReleasedPrograms() {
  if ((await attempt("git", ["cat-file", "-e", `${RELEASE}^{commit}`])).code !== 0) {
    throw new ToolError(
      `The released commit ${RELEASE} is not in this repository. ` +
        "If this is a shallow clone, run `git fetch --unshallow`.",
    );
  }
  const listing = await capture("git", ["ls-tree", "--name-only", RELEASE, "README.md", "docs/"]);
  const programs = [];
  for (const path of listing.split("\n").filter((each) => each.endsWith(".md"))) {
    const blocks = codeBlocks(await capture("git", ["show", `${RELEASE}:${path}`]));
    for (const block of blocks.filter(isProgram)) {
      programs.push({ ...block, name: `${path}:${block.line}` });
    }
  }
  return programs;
}

const programs = await readReleasedPrograms();
const essenceOf = ({ language, marker, code, output }) =>
  JSON.stringify([language, marker, code, output]);
/** tests/docs runs these. */
const inTodaysDocs = new Set(
  (await readPages()).flatMap(({ text }) => codeBlocks(text)).map(essenceOf),
);
// Importing this builds the library, which a shallow clone should not have to wait for.
const { checkProgram } = await import("../docs/runners.mjs");

test("each listed program is one of the release's", () => {
  const names = programs.map(({ name }) => name);
  assert.ok(names.length > 0, "The release has no programs.");
  assert.deepEqual(
    Object.keys(UPGRADE_STEPS).filter((name) => !names.includes(name)),
    [],
  );
});

test("each listed upgrade step is a heading in CHANGELOG.md", async () => {
  const present = headings(await readFile(join(root, "CHANGELOG.md"), "utf8"));
  for (const [name, steps] of Object.entries(UPGRADE_STEPS)) {
    assert.ok(steps.length > 0, `${name} is listed with no upgrade step.`);
    for (const step of steps) {
      assert.ok(present.includes(step), `${name}: CHANGELOG.md has no heading "${step}".`);
    }
  }
});

for (const program of programs) {
  const isListed = program.name in UPGRADE_STEPS;
  if (!isListed && inTodaysDocs.has(essenceOf(program))) continue;
  const claim = isListed ? "needs its upgrade step" : "still runs as documented";
  test(`the release's ${program.name} ${claim}`, { timeout: 120_000 }, async (t) => {
    const running = checkProgram(program, t);
    if (isListed) {
      await assert.rejects(running, "It runs as documented, so take it out of UPGRADE_STEPS.");
    } else {
      await running.catch((error) => {
        assert.fail(
          "Mend the library, or give CHANGELOG.md an upgrade step and list it in UPGRADE_STEPS.\n\n" +
            error.message,
        );
      });
    }
  });
}
