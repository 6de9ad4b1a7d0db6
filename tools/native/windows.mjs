// The C tests and the examples on Windows x64: built with MinGW, static and as DLLs, and run under
// Wine in a prefix of their own.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { writeTwoFiles } from "../package/amalgamate.mjs";
import { projectFiles } from "../toolchain/files.mjs";
import { root } from "../toolchain/paths.mjs";
import { capture, ToolError } from "../toolchain/process.mjs";
import { buildTests, HEADER_WARNINGS, requireProgram } from "./builds.mjs";
import { namesDeclaredIn } from "./declarations.mjs";
import { FURTHER } from "./platforms.mjs";

// Without the preloader, about one start in 5,000 fails to map a page that Windows has at a fixed
// address, and exits with 1.
const PACKAGES = "--no-install-recommends g++-mingw-w64-x86-64-win32 wine wine64 wine64-preloader";
const PREFIX = join(root, "build/check-wine");
const env = {
  ...process.env,
  WINEPREFIX: PREFIX,
  // Wine is silent, but for its failures to map memory, which would look like the program's own.
  WINEDEBUG: "-all,err+virtual",
  // No downloads, no debugger on a crash, and no entries in the user's menus.
  WINEDLLOVERRIDES: "mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d",
};

/** @param {string} name */
const mingw = (name) => requireProgram(`x86_64-w64-mingw32-${name}`, PACKAGES);
const wine = () => requireProgram("wine", PACKAGES);

/**
 * Keeps the prefix's server running meanwhile, which saves seconds on each program.
 * @param {() => Promise<void>} work
 */
async function withWine(work) {
  const server = requireProgram("wineserver", PACKAGES);
  // What these start lives on, and would hold a pipe open.
  const options = /** @type {const} */ ({ env, stdio: "ignore" });
  await mkdir(PREFIX, { recursive: true });
  spawnSync(server, ["--persistent=600"], options);
  try {
    spawnSync(wine(), ["wineboot"], options);
    if (!existsSync(join(PREFIX, "drive_c")))
      throw new ToolError(`Wine could not set up ${PREFIX}.`);
    await work();
  } finally {
    spawnSync(server, ["--kill"], options);
  }
}

/** @param {"static" | "dll"} kind */
function buildForWindows(kind) {
  const define = {
    ...FURTHER,
    CMAKE_SYSTEM_NAME: "Windows",
    CMAKE_C_COMPILER: mingw("gcc"),
    CMAKE_CXX_COMPILER: mingw("g++"),
    CMAKE_CROSSCOMPILING_EMULATOR: wine(),
    // MinGW's own DLLs are not where Wine looks.
    CMAKE_EXE_LINKER_FLAGS: "-static",
    CMAKE_SHARED_LINKER_FLAGS: "-static",
    // One is optimised and one is not, which is much quicker to build.
    ...(kind === "dll" && { BUILD_SHARED_LIBS: "ON", CMAKE_BUILD_TYPE: "Debug" }),
  };
  return buildTests(`windows-${kind}`, define, { everything: true });
}

/** @param {string} folder */
async function requireOnlyPublicExports(folder) {
  const libraries = (await readdir(folder)).filter((name) => name.endsWith(".dll"));
  const listing = await capture(mingw("objdump"), ["-p", ...libraries], { cwd: folder });
  const exported = [...listing.matchAll(/^\t\[ *\d+\] (\w+)$/gm)].map(([, name]) => name);
  const headers = await projectFiles(/^lib\/(.*\/)?include\/.*\.h$/);
  const declared = await namesDeclaredIn(headers);
  const wrong = [...exported, ...declared].filter(
    (name) => exported.includes(name) !== declared.includes(name),
  );
  if (wrong.length === 0 && exported.includes("fw_yield")) return;
  throw new ToolError(`The DLLs' exports differ from the headers: ${wrong.join(", ")}`);
}

/** @param {string} cwd */
async function requireTwoFilesToRun(cwd) {
  await writeTwoFiles(cwd);
  const game = join(root, "tests/packaging/fixtures/two-files/game.c");
  await capture(mingw("gcc"), ["-Wall", "-Werror", "-I.", game, "framewise.c", "-lm"], { cwd });
  const output = await capture(wine(), ["a.exe"], { cwd, env });
  if (output.trim() !== "knock knock") throw new ToolError(`The two files printed "${output}".`);
}

/** CTest builds the tests of C++ with exceptions and RTTI. This compiles one of them with neither. */
function requireBareCppToCompile() {
  const layers = ["lib", "lib/standard", "lib/cpp"].map((layer) => `-I${layer}/include`);
  return capture(mingw("g++"), [
    ...[
      "-std=c++20",
      "-fsyntax-only",
      "-fno-exceptions",
      "-fno-rtti",
      ...HEADER_WARNINGS,
      ...layers,
    ],
    ...["-Itests/native/harness", "-iquote", "lib/core", "tests/cpp/stop_test.cpp"],
  ]);
}

export function checkWindows() {
  return withWine(async () => {
    await (await buildForWindows("static")).ctest(env);
    const dll = await buildForWindows("dll");
    await dll.ctest(env);
    await requireOnlyPublicExports(join(dll.directory, "bin"));
    await requireTwoFilesToRun(join(dll.directory, "two-files"));
    await requireBareCppToCompile();
  });
}
