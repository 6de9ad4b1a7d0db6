// The nearest thing to MSVC that runs on Linux. CMake is made to take clang for Microsoft's compiler,
// and each file is then parsed with the flags that CMake gives it, in clang's Microsoft mode and with
// Wine's copy of Microsoft's headers. Clang would still accept GNU C, so that is forbidden.
import { existsSync, readFileSync } from "node:fs";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeTwoFiles } from "../package/amalgamate.mjs";
import { configureWithCMake } from "../toolchain/cmake.mjs";
import { root } from "../toolchain/paths.mjs";
import { attempt, capture, ToolError } from "../toolchain/process.mjs";
import { requireProgram } from "./builds.mjs";

/** @typedef {{ file: string, flags: string[] }} Command */

const WINE_HEADERS = "/usr/include/wine/wine";
const FOLDER = join(root, "build/check-msvc");
const STAND_INS = join(root, "tests/native/compile/msvc");
const FIXTURES = join(root, "tests/packaging/fixtures");

/** Each must be refused, or the check has gone blind. */
const GNU_SAMPLES = [
  "__attribute__((unused)) int a;",
  "int f(int a) { return __builtin_expect(a, 0); }",
  "int f(int a) { int b[a]; return b[0]; }",
  "int f(void) { return ({ 1; }); }",
  "void *f(void *a) { return a + 1; }",
  "#include <pthread.h>",
  "#include <stdatomic.h>",
  "#include <unistd.h>",
  '#pragma GCC diagnostic ignored "-Wall"\nint a;',
];

const FOR_WINDOWS = ["--driver-mode=cl", "--target=x86_64-pc-windows-msvc"];
const WARNINGS = [
  ...["/Zs", "/WX", "-Wpedantic", "-Wno-language-extension-token"],
  // Clang knows some of MSVC's flags, and has nothing to do for them.
  "-Wno-unused-command-line-argument",
];

const C_STAND_IN = [
  ...FOR_WINDOWS,
  ...WARNINGS,
  // MSVC warns of narrowing, where clang's /W3 does not.
  ...["-Wvla", "-Wpointer-arith", "-Wshorten-64-to-32", "-D_UCRT"],
  ...[STAND_INS, `${WINE_HEADERS}/msvcrt`, `${WINE_HEADERS}/windows`].map(
    (path) => `/imsvc${path}`,
  ),
];

/** For C++ the headers are MinGW's: see prelude.hpp. */
async function cppStandIn() {
  const mingw = requireProgram("x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64-win32");
  const library = (await capture(mingw, ["-print-file-name=include/c++"])).trim();
  return [
    ...["--driver-mode=cl", "--target=x86_64-w64-windows-gnu", "-fms-extensions", ...WARNINGS],
    ...["/clang:-Wall", "-Wextra", "-Wconversion", `/FI${STAND_INS}/prelude.hpp`],
    ...[library, `${library}/x86_64-w64-mingw32`].map((path) => `/clang:-isystem${path}`),
  ];
}

/**
 * Makes clang read the flags as MSVC would, which unless asked has neither C11, nor C++17, nor a
 * standard preprocessor.
 * @param {Command} command
 */
function defaultsFor({ file, flags }) {
  const standard = flags.find((flag) => flag.startsWith("-std:"))?.slice("-std:".length);
  return [
    `-D_MSVC_TRADITIONAL=${flags.includes("/Zc:preprocessor") ? 0 : 1}`,
    `/clang:-std=${standard ?? (file.endsWith(".c") ? "c99" : "c++14")}`,
  ];
}

/** @param {string[]} args */
const clang = (args) => capture(requireProgram("clang", "clang"), args);

/**
 * Configures a project as for MSVC. Returns its build folder, and the flags of each of its files.
 * @param {string} name
 * @param {string} source
 * @param {Record<string, string>} [define]
 */
async function configure(name, source, define) {
  // CMake knows a compiler and its default standard by their macros.
  const disguise = ["-fms-compatibility-version=19.30", "-U__clang__", "-U__STDC_VERSION__"];
  const compiler = [requireProgram("clang", "clang"), ...FOR_WINDOWS, ...disguise].join(";");
  const languages = ["C", "CXX"].flatMap((language) => [
    [`CMAKE_${language}_COMPILER`, compiler],
    // Nothing can be linked without Microsoft's libraries.
    [`CMAKE_${language}_COMPILER_WORKS`, "ON"],
    [`CMAKE_${language}_ABI_COMPILED`, "ON"],
  ]);
  const build = await configureWithCMake({
    build: join(FOLDER, name),
    source,
    define: {
      ...Object.fromEntries(languages),
      CMAKE_SYSTEM_NAME: "Windows",
      CMAKE_RC_COMPILER: requireProgram("true", "coreutils"),
      CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
      ...define,
    },
  });
  /** @type {{ file: string, command: string }[]} */
  const entries = JSON.parse(await readFile(join(build, "compile_commands.json"), "utf8"));
  const commands = entries.map(({ file, command }) => {
    // What lies between these two is all but the compiler and the names of its outputs.
    const words = command.match(/ \/nologo (.*?) \/Fo/)?.[1].match(/(?:"[^"]*"|\S)+/g);
    if (!words) throw new ToolError(`CMake did not take clang for MSVC: ${command}`);
    return { file, flags: words.map((word) => word.replaceAll('"', "")) };
  });
  return { build, commands };
}

/**
 * The commands of users' projects, in C and in C++ alone, with Framewise installed and inside them.
 * @param {string} build A configured build of Framewise.
 */
async function commandsOfUsers(build) {
  const prefix = join(FOLDER, "prefix");
  for (const library of ["lib/framewise_core.lib", "lib/standard/framewise_standard.lib"]) {
    await writeFile(join(build, library), "");
  }
  await capture("cmake", ["--install", build, "--prefix", prefix]);
  const installed = { CMAKE_PREFIX_PATH: prefix };
  const inside = { FRAMEWISE_DIR: root };
  const projects = Object.entries({
    "c-installed": { fixture: "installed", define: installed },
    "c-inside": { fixture: "vendored", define: inside },
    "cpp-installed": { fixture: "cpp", define: installed },
    "cpp-inside": { fixture: "cpp", define: inside },
  });
  const commands = [];
  for (const [name, { fixture, define }] of projects) {
    const source = join(FOLDER, "users", name);
    for (const part of ["c", `cmake/${fixture}`]) {
      await cp(join(FIXTURES, part), source, { recursive: true });
    }
    commands.push(...(await configure(name, source, define)).commands);
  }
  return commands.filter(({ file }) => file.startsWith(FOLDER));
}

/** @param {Command} command */
function argumentsForC(command) {
  const usesWindows = readFileSync(command.file, "utf8").includes("<windows.h>");
  const prelude = ["/FIprelude.h", ...(usesWindows ? ["-DWITH_WINDOWS_H"] : [])];
  return [...C_STAND_IN, ...prelude, ...defaultsFor(command), ...command.flags, "--"];
}

/** @param {Command[]} commands */
async function parseC(commands) {
  // Files that have the same flags share one start of the compiler.
  /** @type {Map<string, string[]>} */
  const batches = new Map();
  for (const command of commands) {
    const args = argumentsForC(command);
    batches.set(args.join(), [...(batches.get(args.join()) ?? args), command.file]);
  }
  for (const args of batches.values()) await clang(args);
}

/** @param {Command[]} commands */
async function parseCpp(commands) {
  const standIn = await cppStandIn();
  for (const command of commands) {
    await clang([...standIn, ...defaultsFor(command), ...command.flags, "--", command.file]);
  }
}

/**
 * Shows that the check can fail: for GNU C, and for a user's file that lacks either flag.
 * @param {Command} user
 */
async function requireRefusals(user) {
  /** @param {string} what @param {Command} command */
  async function requireRefusal(what, command) {
    const args = [...argumentsForC(command), command.file];
    const { code } = await attempt(requireProgram("clang", "clang"), args);
    if (code === 0) throw new ToolError(`The MSVC check accepts ${what}`);
  }
  const file = join(FOLDER, "sample.c");
  for (const code of GNU_SAMPLES) {
    await writeFile(file, `${code}\n`);
    await requireRefusal(code, { ...user, file });
  }
  for (const needed of ["-std:c11", "/Zc:preprocessor"]) {
    const flags = user.flags.filter((flag) => flag !== needed);
    await requireRefusal(`a program with no ${needed}`, { ...user, flags });
  }
}

/** The two files have no CMake, so they get the flags that the docs give. */
async function parseTwoFiles() {
  const [, joined] = await writeTwoFiles(FOLDER);
  await clang([...C_STAND_IN, "/W3", "/std:c11", "/Zc:preprocessor", "--", joined]);
}

export async function checkMsvc() {
  if (!existsSync(WINE_HEADERS)) throw new ToolError("On Debian: apt-get install libwine-dev");
  // Nothing is built there, so nothing else would pick up a changed CMakeLists.txt.
  await rm(FOLDER, { recursive: true, force: true });
  const { build, commands } = await configure("framewise", root);
  const users = await commandsOfUsers(build);
  const everyMacro = { ...users[0], file: join(root, "tests/native/compile/uses_every_macro.c") };
  // C++ is slow to parse, so one file stands for its tests, which CMake joins into one unit.
  const unit = commands.find(({ file }) => file.includes("/cpp_tests.dir/"));
  if (!unit) throw new ToolError("With MSVC, CMake leaves out the tests of C++.");
  const cppTest = { ...unit, file: join(root, "tests/cpp/stop_test.cpp") };
  await Promise.all([
    parseC([...users, everyMacro, ...commands].filter(({ file }) => file.endsWith(".c"))),
    parseCpp([...users, cppTest].filter(({ file }) => file.endsWith(".cpp"))),
  ]);
  await parseTwoFiles();
  await requireRefusals(users[0]);
}
