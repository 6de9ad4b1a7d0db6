// Runs a release's node:test files and type checks against today's package, with an outcome for each
// test. Those files also build its Wasm modules, its packaging fixtures and the samples of its docs.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { attempt, ToolError } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { filesIn } from "./tree.mjs";
import { outcomeOfProcess } from "./verdict.mjs";

const timeout = 600_000;

/** The files under tests/ that use Framewise as a program does. Each pattern must match some. */
const PUBLIC_TESTS = [
  /^wasm\/api\/[^/]+\.(test|full)\.mjs$/,
  /^model\/[^/]+\.test\.mjs$/,
  /^docs\/samples\.test\.mjs$/,
  /^packaging\/[^/]+\.test\.mjs$/,
  /^packaging\/compilers\.full\.mjs$/,
];
const TYPED_PROJECTS = [
  "examples/react/tsconfig.json",
  "examples/typescript/tsconfig.json",
  "tests/wasm/api/types/package.tsconfig.json",
];
const UNUSED_EXPECT_ERROR = /^(.+)\((\d+),\d+\): error TS2578.*\n/gm;

/** Throws if the file does not run to its end, since no excuse covers tests that never ran. */
export async function runTestFile(tree, path) {
  const report = join(scratchFolder("report"), "outcomes.json");
  const reporter = new URL("reporter.mjs", import.meta.url);
  const args = [`--test-reporter=${reporter}`, `--test-reporter-destination=${report}`, path];
  // With this variable, the file would report to the test runner above us instead.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const { code, stderr } = await attempt(process.execPath, args, { cwd: tree, env, timeout });

  const outcomes = JSON.parse((await readFile(report, "utf8").catch(() => "")) || "[]");
  const expectedCode = outcomes.some(({ status }) => status === "failed") ? 1 : 0;
  if (outcomes.length === 0 || code !== expectedCode) {
    throw new ToolError(`${path} did not run to its end (${code}):\n${stderr}`);
  }
  return outcomes.map((outcome) => ({ ...outcome, name: `${path} > ${outcome.name}` }));
}

/** Each `@ts-expect-error` that now compiles is a failure of its own, to be excused by itself. */
async function checkTypes(tree, project) {
  const args = ["--project", project, "--pretty", "false"];
  const ending = await attempt(join(tree, "node_modules/.bin/tsc"), args, { cwd: tree, timeout });
  const accepted = [...ending.stdout.matchAll(UNUSED_EXPECT_ERROR)].map(([output, file, line]) => ({
    name: `${file}:${line} is refused`,
    status: "failed",
    output,
  }));
  const stdout = ending.stdout.replace(UNUSED_EXPECT_ERROR, "");
  const code = accepted.length > 0 && stdout === "" ? 0 : ending.code;
  return [...accepted, outcomeOfProcess(`${project} compiles`, { ...ending, code, stdout })];
}

export async function runScriptTests(tree) {
  const outcomes = [];
  for (const project of TYPED_PROJECTS) outcomes.push(...(await checkTypes(tree, project)));
  for (const pattern of PUBLIC_TESTS) {
    const paths = await filesIn(join(tree, "tests"), pattern);
    assert.ok(paths.length > 0, `No test file matches ${pattern}.`);
    for (const path of paths) {
      outcomes.push(...(await runTestFile(tree, `tests/${path}`)));
    }
  }
  // These compare the release's docs with its own files, and run nothing.
  return outcomes.filter(({ name }) => !/\.md:\d+ is an excerpt of /.test(name));
}
