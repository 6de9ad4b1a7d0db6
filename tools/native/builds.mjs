import { join } from "node:path";
import { buildWithCMake, jobs } from "../toolchain/cmake.mjs";
import { capture, findProgram, ToolError } from "../toolchain/process.mjs";

const PROGRAMS = {
  core: "tests/native/core_tests",
  standard: "tests/native/standard_tests",
  model: "tests/model/model_test",
  mishaps: "tests/native/programs/mishaps",
};

/**
 * Returns the path of a program that a check needs, or says how to get it.
 * @param {string} name
 * @param {string} debianPackages
 */
export function requireProgram(name, debianPackages) {
  const path = findProgram(name);
  if (path) return path;
  throw new ToolError(`${name} is not installed. On Debian: apt-get install ${debianPackages}`);
}

/**
 * Builds the C tests in build/check-<name>, optimised and with debugging information.
 * @param {string} name
 * @param {Record<string, string>} define
 * @param {{ source?: string, everything?: boolean, cpp?: boolean }} [options] `everything` adds the
 *   examples and the other programs, and `cpp` only the tests of C++20.
 */
export async function buildTests(name, define, { source, everything, cpp } = {}) {
  const suites = ["core_tests", "standard_tests", "model_test", "mishaps", "deep_O0", "deep_O2"];
  if (cpp) suites.push("cpp_tests");
  const usual = everything ? "." : `^(core|standard|model|${cpp ? "cpp|" : ""}mishaps|deep_O.)/`;
  const directory = await buildWithCMake({
    build: `build/check-${name}`,
    define: { CMAKE_BUILD_TYPE: "RelWithDebInfo", FW_MODEL_SEEDS: "2000", ...define },
    source,
    targets: everything ? undefined : suites,
  });
  return {
    directory,
    /** @param {keyof typeof PROGRAMS} which */
    program: (which) => join(directory, PROGRAMS[which]),
    /** @param {NodeJS.ProcessEnv} [env] */
    async ctest(env, pattern = usual) {
      const tests = ["-R", pattern, "-E", "^compile/", "--no-tests=error"];
      const args = ["--test-dir", directory, "-j", String(jobs), "--output-on-failure", ...tests];
      const output = await capture("ctest", args, { env: { ...process.env, ...env } });
      console.error(`  ${name}: ${output.match(/\d+% tests passed.*/)?.[0]}`);
    },
  };
}
