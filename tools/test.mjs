// Runs the usual tests or, with --full, the slow ones too: all of them, or the parts named.
import { checksOf, LINTERS } from "./lint/linters.mjs";
import { BACK_ENDS, checkBackEnd } from "./native/builds.mjs";
import {
  checkAddresses,
  checkBacktraces,
  checkMixedAddresses,
  checkThreads,
} from "./native/checkers.mjs";
import { runChecks } from "./toolchain/checks.mjs";
import { nodeChecks } from "./toolchain/node-tests.mjs";
import { ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

/** @typedef {import("./toolchain/checks.mjs").Check} Check */

/** @type {Check[]} */
const USUAL_C_CHECKS = Object.entries(BACK_ENDS).map(([name, build]) => ({
  name,
  run: () => checkBackEnd(name, build),
}));

/** @type {Check[]} */
const SLOW_C_CHECKS = [
  { name: "asan", run: checkAddresses },
  { name: "tsan", run: checkThreads },
  { name: "asan-mixed", run: checkMixedAddresses },
  { name: "gdb", run: checkBacktraces },
];

const C_CHECKS = [...USUAL_C_CHECKS, ...SLOW_C_CHECKS];

// The longest parts start first, so that no core is left idle at the end. Browsers often wait, so
// compilers run beside them.
const USUAL = {
  pattern: /\.test\.mjs$/,
  parts: [
    ...["tests/wasm/api", "emscripten", "native", "tests/wasm/inspector", "tests/docs", "portable"],
    ...["tests/model", "tests/examples", "tests/layers", "lint"],
  ],
};
const FULL = {
  pattern: /\.(test|full)\.mjs$/,
  parts: [
    ...["tests/wasm/playground", "asan", "lint-full", "tests/packaging"],
    ...USUAL.parts,
    ...["tests", "native-full"],
  ],
};

/**
 * @param {string} part
 * @param {RegExp} pattern
 * @returns {Promise<Check[]>}
 */
async function checksFor(part, pattern) {
  if (part === "lint") return checksOf(LINTERS.filter(({ isSlow }) => !isSlow));
  if (part === "lint-full") return checksOf(LINTERS.filter(({ isSlow }) => isSlow));
  if (part === "native-full") return SLOW_C_CHECKS;
  const named = C_CHECKS.find(({ name }) => name === part);
  const checks = named ? [named] : await nodeChecks(pattern, part);
  if (checks.length > 0) return checks;
  throw new ToolError(
    `No tests match "${part}". Name any of: ${C_CHECKS.map(({ name }) => name).join(", ")}, ` +
      "native-full, lint, lint-full, or a file or folder under tests/ " +
      "(*.full.mjs files need `npm run test:full`).",
  );
}

/** @param {string[]} parts @param {RegExp} pattern */
const checksForAll = async (parts, pattern) =>
  (await Promise.all(parts.map((part) => checksFor(part, pattern)))).flat();

await main(async () => {
  const args = process.argv.slice(2);
  const named = args.filter((arg) => arg !== "--full");
  const { pattern, parts } = args.includes("--full") ? FULL : USUAL;
  if (named.length > 0) return runChecks(await checksForAll(named, pattern));
  // A check that two parts have in common runs once, at the place of the first.
  const all = await checksForAll(parts, pattern);
  return runChecks([...new Map(all.map((check) => [check.name, check])).values()]);
});
