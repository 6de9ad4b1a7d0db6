// Runs the usual tests or, with --full, the slow ones: all of them, or the parts named.
import { dirname } from "node:path";
import { checksOf, LINTERS } from "./lint/linters.mjs";
import { runChecks } from "./toolchain/checks.mjs";
import { buildWithCMake, jobs } from "./toolchain/cmake.mjs";
import { projectFiles } from "./toolchain/files.mjs";
import { run, ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

/** @typedef {import("./toolchain/checks.mjs").Check} Check */
/** @typedef {import("./toolchain/cmake.mjs").CMakeBuild} CMakeBuild */

/** Only there to end a hang: the slowest test file takes a few minutes. */
const FILE_TIMEOUT_MS = 20 * 60_000;
const FILES_AT_ONCE = 2;
const STRICT = { CMAKE_BUILD_TYPE: "RelWithDebInfo", CMAKE_COMPILE_WARNING_AS_ERROR: "ON" };

/** @type {Record<string, CMakeBuild>} */
const BACK_ENDS = {
  native: { build: "build/test-native", define: STRICT },
  portable: { build: "build/test-portable", define: { ...STRICT, FW_PORTABLE_SWITCH: "ON" } },
  emscripten: { build: "build/test-emscripten", define: STRICT, emscripten: true },
};

/** @param {string[]} args */
const node = (...args) => run(process.execPath, args);

/** @param {CMakeBuild} options */
async function ctest(options) {
  const flags = ["--output-on-failure", "--no-tests=error", "--progress", "--timeout", "600"];
  await run("ctest", ["--test-dir", await buildWithCMake(options), "-j", String(jobs), ...flags]);
}

/** @param {string[]} files */
async function nodeTest(files) {
  await node("tools/build-package.mjs");
  if (files.some((file) => file.includes("/playground/"))) await node("tools/build-site.mjs");
  // The files under tests/wasm spend much of their time waiting. The others share build folders.
  const together = files[0].startsWith("tests/wasm/") ? FILES_AT_ONCE : 1;
  const flags = [`--test-concurrency=${together}`, `--test-timeout=${FILE_TIMEOUT_MS}`];
  await node("--test", "--test-reporter=spec", ...flags, ...files);
}

/**
 * A check for each folder that holds such test files.
 * @param {RegExp} pattern
 * @param {string} within
 */
async function nodeChecks(pattern, within) {
  const files = await projectFiles(pattern, [within]);
  return [...new Set(files.map(dirname))].map((folder) => ({
    name: folder,
    run: () => nodeTest(files.filter((file) => dirname(file) === folder)),
  }));
}

/**
 * @param {string} part
 * @param {RegExp} pattern
 * @returns {Promise<Check[]>}
 */
async function checksFor(part, pattern) {
  if (part === "lint") return checksOf(LINTERS.filter(({ isSlow }) => !isSlow));
  if (part === "lint-full") return checksOf(LINTERS.filter(({ isSlow }) => isSlow));
  if (part === "native-full") return [{ name: part, run: () => node("tools/check-native.mjs") }];
  if (Object.hasOwn(BACK_ENDS, part)) return [{ name: part, run: () => ctest(BACK_ENDS[part]) }];

  const checks = await nodeChecks(pattern, part);
  if (checks.length > 0) return checks;
  throw new ToolError(
    `No tests match "${part}". Name any of: ${Object.keys(BACK_ENDS).join(", ")}, native-full, ` +
      "lint, lint-full, or a file or folder under tests/ (*.full.mjs files need `npm run test:full`).",
  );
}

await main(async () => {
  const args = process.argv.slice(2);
  const named = args.filter((arg) => arg !== "--full");
  const { pattern, parts } = args.includes("--full")
    ? { pattern: /\.full\.mjs$/, parts: ["lint-full", "native-full", "tests"] }
    : { pattern: /\.test\.mjs$/, parts: [...Object.keys(BACK_ENDS), "tests", "lint"] };
  const checks = (named.length > 0 ? named : parts).map((part) => checksFor(part, pattern));
  await runChecks((await Promise.all(checks)).flat());
});
