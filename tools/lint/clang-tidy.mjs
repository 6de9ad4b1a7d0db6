import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { jobs } from "../toolchain/cmake.mjs";
import { projectFiles } from "../toolchain/files.mjs";
import { findLlvmTool } from "../toolchain/llvm.mjs";
import { root } from "../toolchain/paths.mjs";
import { mapAtOnce } from "../toolchain/pool.mjs";
import { attempt, ToolError } from "../toolchain/process.mjs";
import { writeCompileCommands } from "./compile-commands.mjs";

/** Holds an empty file, named by a digest of its inputs, for each run that found nothing. */
const PASSED = join(root, "build/lint/passed");
/** `npm test` needs no SDL, no MinGW, no benchmark peer, and no C++, whose headers have no suffix. */
const MISSING_OPTIONAL_HEADER =
  /'(SDL.*|windows\.h|boost\/.*|lua.*|tokoro\.h|TaskManager\.h|[a-z_]+)' file not found/;

/** @param {string} path */
const read = (path) => readFileSync(resolve(root, path), "utf8");

/** @param {unknown} inputs */
const digest = (inputs) => createHash("sha256").update(JSON.stringify(inputs)).digest("hex");

/**
 * The analyzer takes most of clang-tidy's time. It does not model C++20 coroutines, and the tests'
 * paths are really run, under the sanitizers.
 * @param {string} file
 */
const isForAnalyzer = (file) => file.endsWith(".c") && !file.startsWith(join(root, "tests/"));

/**
 * Lints one unit, prints what it finds, and returns whether that was nothing.
 * @param {string} tidy
 * @param {string} database
 * @param {import("./compile-commands.mjs").Unit} unit
 * @param {string} stamp
 */
async function lintUnit(tidy, database, { command: { file }, sources }, stamp) {
  if (existsSync(stamp)) return true;
  const args = ["--quiet", "-p", database, "--extra-arg=-Wno-unknown-warning-option", file];
  // A joined unit lies in the build folder, away from the settings of its sources.
  if (file !== sources[0]) args.push(`--config-file=${dirname(sources[0])}/.clang-tidy`);
  if (!isForAnalyzer(sources[0])) args.push("--checks=-clang-analyzer-*");
  const { code, stdout, stderr } = await attempt(tidy, args);
  const missing = stdout.match(MISSING_OPTIONAL_HEADER)?.[1];
  if (code === 0) await writeFile(stamp, "");
  else if (missing) console.error(`Skipped ${relative(root, file)}: ${missing} is not installed.`);
  else console.error(stdout || stderr);
  return code === 0 || missing !== undefined;
}

/**
 * Runs clang-tidy on those sources that have changed since they last passed.
 * @param {string[]} paths
 */
export async function clangTidy(paths) {
  const tidy = await findLlvmTool("clang-tidy");
  const shared = digest([tidy, (await projectFiles(/\.(h|hpp|clang-tidy)$/)).map(read)]);
  await mkdir(PASSED, { recursive: true });
  const database = await mkdtemp(join(root, "build/lint/database-"));
  try {
    const passed = await mapAtOnce(await writeCompileCommands(database, paths), jobs, (unit) => {
      const stamp = join(PASSED, digest([shared, unit.command, unit.sources.map(read)]));
      return lintUnit(tidy, database, unit, stamp);
    });
    const failures = passed.filter((hasPassed) => !hasPassed).length;
    if (failures > 0)
      throw new ToolError(`clang-tidy objects to ${failures} of ${passed.length} units.`);
  } finally {
    await rm(database, { recursive: true });
  }
}
