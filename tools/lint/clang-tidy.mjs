import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { jobs } from "../toolchain/cmake.mjs";
import { projectFiles } from "../toolchain/files.mjs";
import { findLlvmTool } from "../toolchain/llvm.mjs";
import { root } from "../toolchain/paths.mjs";
import { attempt, ToolError } from "../toolchain/process.mjs";
import { writeCompileCommands } from "./compile-commands.mjs";

/** Holds an empty file, named by a digest of its inputs, for each run that found nothing. */
const PASSED = join(root, "build/lint/passed");
/** `npm test` needs no SDL, no MinGW, no benchmark peer, and no C++, whose headers have no suffix. */
const MISSING_OPTIONAL_HEADER = /'(SDL.*|windows\.h|boost\/.*|lua.*|[a-z_]+)' file not found/;

/** @param {string} path */
const read = (path) => readFileSync(resolve(root, path), "utf8");

/** @param {unknown} inputs */
const digest = (inputs) => createHash("sha256").update(JSON.stringify(inputs)).digest("hex");

/**
 * Lints one file, prints what it finds, and returns whether that was nothing.
 * @param {string} tidy
 * @param {string} database
 * @param {string} file
 * @param {string} stamp
 */
async function lintFile(tidy, database, file, stamp) {
  if (existsSync(stamp)) return true;
  const args = ["--quiet", "-p", database, "--extra-arg=-Wno-unknown-warning-option", file];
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
  let failures = 0;
  try {
    // The workers share one iterator, so each file goes to whichever is free.
    const queue = (await writeCompileCommands(database, paths)).values();
    const work = async () => {
      for (const command of queue) {
        const stamp = join(PASSED, digest([shared, command, read(command.file)]));
        if (!(await lintFile(tidy, database, command.file, stamp))) failures++;
      }
    };
    await Promise.all(Array.from({ length: jobs }, work));
  } finally {
    await rm(database, { recursive: true });
  }
  if (failures > 0)
    throw new ToolError(`clang-tidy objects to ${failures} of ${paths.length} files.`);
}
