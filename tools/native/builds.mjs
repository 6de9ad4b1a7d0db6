// The builds of the C tests, and how CTest is run on them.
import { basename, join } from "node:path";
import { buildWithCMake, jobs, UNITY } from "../toolchain/cmake.mjs";
import { capture, findProgram, ToolError } from "../toolchain/process.mjs";

/** @typedef {import("../toolchain/cmake.mjs").CMakeBuild} CMakeBuild */

/** The library and the docs' samples compile with these. */
export const WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror"];
/** The headers give a user's program no warning even with these. */
export const HEADER_WARNINGS = [...WARNINGS, "-Wconversion"];

const STRICT = { CMAKE_BUILD_TYPE: "RelWithDebInfo", CMAKE_COMPILE_WARNING_AS_ERROR: "ON" };
/** The order of events is the same on every back end, so only one plays all the model's seeds. */
const FEWER_SEEDS = { FW_MODEL_SEEDS: "1000" };
/** Many distributions turn these on, and they object to some ways of switching stacks. */
const FORTIFIED = {
  ...STRICT,
  CMAKE_C_FLAGS: "-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong",
};
/** Compiles in half the time, for a check that is not about the optimiser. */
export const QUICK = { CMAKE_C_FLAGS_RELWITHDEBINFO: "-Og -g1" };

/**
 * The builds of `npm test`. Any other check that needs one of their programs takes it from here.
 * @satisfies {Record<string, CMakeBuild>}
 */
export const BACK_ENDS = {
  native: { build: "build/test-native", define: FORTIFIED },
  portable: {
    build: "build/test-portable",
    define: { ...FORTIFIED, ...QUICK, ...FEWER_SEEDS, FW_PORTABLE_SWITCH: "ON" },
  },
  emscripten: {
    build: "build/test-emscripten",
    // To be installed, the library would be compiled again for programs without stacks.
    define: { ...STRICT, ...FEWER_SEEDS, ...UNITY, FW_INSTALL: "OFF" },
    emscripten: true,
  },
};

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
 * Runs CTest quietly, unless a test fails.
 * @param {string} name
 * @param {string} directory
 * @param {string[]} filters
 * @param {NodeJS.ProcessEnv} [env]
 */
async function runCTest(name, directory, filters, env) {
  const flags = ["-j", String(jobs), "--output-on-failure", "--no-tests=error", "--timeout", "600"];
  const options = { env: { ...process.env, ...env } };
  const output = await capture("ctest", ["--test-dir", directory, ...flags, ...filters], options);
  console.error(`  ${name}: ${output.match(/\d+% tests passed.*/)?.[0]}`);
}

/**
 * Builds everything for one back end, and runs every test.
 * @param {string} name
 * @param {CMakeBuild} build
 */
export async function checkBackEnd(name, build) {
  await runCTest(name, await buildWithCMake(build), []);
}

/**
 * Brings one program of a native build up to date, and returns its path.
 * @param {CMakeBuild} build
 * @param {keyof typeof PROGRAMS} which
 */
export async function buildProgram(build, which) {
  const path = PROGRAMS[which];
  return join(await buildWithCMake({ ...build, targets: [basename(path)] }), path);
}

/**
 * Builds the C tests in build/check-<name>, optimised and with debugging information.
 * @param {string} name
 * @param {Record<string, string>} define
 * @param {object} [options]
 * @param {string} [options.source]
 * @param {string[]} [options.only] The programs to build, in place of the usual ones.
 * @param {boolean} [options.everything] Adds the examples and the other programs.
 * @param {boolean} [options.cpp] Adds only the tests of C++20.
 */
export async function buildTests(name, define, { source, only, everything, cpp } = {}) {
  const suites = ["core_tests", "standard_tests", "model_test", "mishaps", "deep_O0", "deep_O2"];
  if (cpp) suites.push("cpp_tests");
  const usual = everything ? "." : `^(core|standard|model|${cpp ? "cpp|" : ""}mishaps|deep_O.)/`;
  const directory = await buildWithCMake({
    build: `build/check-${name}`,
    define: { CMAKE_BUILD_TYPE: "RelWithDebInfo", ...FEWER_SEEDS, ...define },
    source,
    targets: everything ? undefined : (only ?? suites),
  });
  return {
    directory,
    /** @param {keyof typeof PROGRAMS} which */
    program: (which) => join(directory, PROGRAMS[which]),
    /** @param {NodeJS.ProcessEnv} [env] */
    ctest: (env, pattern = usual) =>
      runCTest(name, directory, ["-R", pattern, "-E", "^compile/"], env),
  };
}
