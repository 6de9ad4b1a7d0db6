import { readdir, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { UNITY } from "../toolchain/cmake.mjs";
import { root } from "../toolchain/paths.mjs";
import { capture, ToolError } from "../toolchain/process.mjs";
import { buildTests, requireProgram } from "./builds.mjs";

const LEAST_PERCENT = 95;

/** @typedef {{ file: string, lines: { line_number: number, count: number }[] }} GcovFile */

/**
 * @param {string} directory
 * @param {string} extension
 */
async function filesIn(directory, extension) {
  const paths = await readdir(directory, { recursive: true });
  return paths.filter((path) => path.endsWith(extension)).map((path) => join(directory, path));
}

/**
 * Runs the tests, and returns what gcov says of each source and header of each object of lib/.
 * @returns {Promise<GcovFile[]>}
 */
async function measure() {
  const gcov = requireProgram("gcov", "gcc");
  const build = await buildTests("coverage", {
    // This is also the test of a unity build, in which any two static names of a layer meet.
    ...UNITY,
    CMAKE_BUILD_TYPE: "Debug",
    CMAKE_C_COMPILER: requireProgram("gcc", "gcc"),
    CMAKE_C_FLAGS: "--coverage -fprofile-update=atomic",
  });
  for (const counts of await filesIn(build.directory, ".gcda")) await rm(counts);
  await build.ctest();
  // From the notes and not the counts, so that a file that never ran is counted too.
  const notes = await filesIn(join(build.directory, "lib"), ".gcno");
  const reports = await capture(gcov, ["--json-format", "--stdout", ...notes]);
  return reports
    .trim()
    .split("\n")
    .flatMap((report) => JSON.parse(report).files);
}

/** Requires that the tests run enough of lib/'s lines, and lists those that they do not. */
export async function checkCoverage() {
  /** @type {Map<string, Map<number, boolean>>} */
  const files = new Map();
  for (const { file, lines } of await measure()) {
    const path = relative(root, resolve(root, file));
    if (!path.startsWith("lib/")) continue;
    const ran = files.get(path) ?? new Map();
    for (const { line_number: line, count } of lines) ran.set(line, ran.get(line) || count > 0);
    files.set(path, ran);
  }

  let total = 0;
  let covered = 0;
  for (const path of [...files.keys()].sort()) {
    const lines = [...(files.get(path) ?? [])];
    const missed = lines.filter(([, ran]) => !ran).map(([line]) => line);
    if (missed.length > 0) console.error(`  not run: ${path}:${missed.join(",")}`);
    total += lines.length;
    covered += lines.length - missed.length;
  }
  const percent = (100 * covered) / total;
  const summary = `${covered} of lib/'s ${total} lines are covered: ${percent.toFixed(1)}%`;
  if (!(percent >= LEAST_PERCENT)) throw new ToolError(`${summary}, short of ${LEAST_PERCENT}%.`);
  console.error(`  ${summary}`);
}
