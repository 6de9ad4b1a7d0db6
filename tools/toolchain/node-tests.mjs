// Makes checks of the files under tests/ that Node's test runner runs.
import { dirname } from "node:path";
import { projectFiles } from "./files.mjs";
import { capture, run } from "./process.mjs";

/** Only there to end a hang: the slowest test file takes a few minutes. */
const FILE_TIMEOUT_MS = 20 * 60_000;
const FILES_AT_ONCE = 2;

/**
 * @param {string[]} files
 * @param {boolean} isAlone
 */
async function runFiles(files, isAlone) {
  const needsSite = files.some((file) => file.includes("/playground/"));
  await run(process.execPath, [needsSite ? "tools/build-site.mjs" : "tools/build-package.mjs"]);
  const flags = [`--test-concurrency=${FILES_AT_ONCE}`, `--test-timeout=${FILE_TIMEOUT_MS}`];
  const args = ["--test", "--test-reporter=spec", ...flags, ...files];
  // Beside other checks the report is printed in one piece, so that no lines are mixed.
  if (isAlone) await run(process.execPath, args);
  else console.log(await capture(process.execPath, args));
}

/**
 * A check for each folder that holds such test files.
 * @param {RegExp} pattern
 * @param {string} within
 * @returns {Promise<import("./checks.mjs").Check[]>}
 */
export async function nodeChecks(pattern, within) {
  const files = await projectFiles(pattern, [within]);
  return [...new Set(files.map(dirname))].map((folder) => {
    const own = files.filter((file) => dirname(file) === folder);
    return { name: folder, run: (isAlone) => runFiles(own, isAlone) };
  });
}
