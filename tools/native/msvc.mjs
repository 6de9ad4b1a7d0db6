// The nearest thing to MSVC that runs on Linux: clang in its Microsoft mode, with Wine's copy of
// Microsoft's headers. Clang would still accept GNU C, so the words of that are forbidden.
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { writeTwoFiles } from "../package/amalgamate.mjs";
import { root } from "../toolchain/paths.mjs";
import { attempt, capture, ToolError } from "../toolchain/process.mjs";
import { requireProgram } from "./builds.mjs";

const WINE_HEADERS = "/usr/include/wine/wine";
const FOLDER = join(root, "build/check-msvc");
const STAND_INS = "tests/native/compile/msvc";
const LEFT_OUT = /_posix_test|poll_loop|web_host|faults\.c|boss_fight|wasm_module|compile\//;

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

const FLAGS = [
  ...["--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/std:c11", "/Zs", "/W3", "/WX"],
  ...["-Wpedantic", "-Wvla", "-Wpointer-arith", "-Wno-language-extension-token"],
  // MSVC warns of narrowing, where clang's /W3 does not.
  ...["-Wshorten-64-to-32", "-D_CRT_SECURE_NO_WARNINGS", "-D_UCRT"],
  ...[STAND_INS, `${WINE_HEADERS}/msvcrt`, `${WINE_HEADERS}/windows`].map(
    (path) => `/imsvc${path}`,
  ),
  ...["lib/include", "lib/standard/include", "tests/native/harness"].map((path) => `/I${path}`),
  ...["lib/base", "lib/core"].map((path) => `/clang:-iquote${path}`),
];
const STRICT = [...FLAGS, "/FIprelude.h"];

/** For C++ the headers are MinGW's: see prelude.hpp. */
const CPP_FLAGS = [
  ...["--target=x86_64-w64-windows-gnu", "-fms-extensions", "-std=c++20", "-fsyntax-only"],
  ...["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Wno-language-extension-token", "-Werror"],
  ...["-include", `${STAND_INS}/prelude.hpp`, "-Itests/native/harness", "-iquote", "lib/core"],
  ...["lib", "lib/standard", "lib/cpp"].map((layer) => `-I${layer}/include`),
];

/** @param {string} clang */
async function checkCpp(clang) {
  const mingw = requireProgram("x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64-win32");
  const library = (await capture(mingw, ["-print-file-name=include/c++"])).trim();
  const headers = [library, `${library}/x86_64-w64-mingw32`].map((path) => `-isystem${path}`);
  await capture(clang, [...CPP_FLAGS, ...headers, "tests/cpp/stop_test.cpp"]);
}

async function sources() {
  const folders = ["lib", "examples", "tests/native", "tests/model"];
  const listings = folders.map(async (folder) =>
    (await readdir(join(root, folder), { recursive: true })).map((path) => `${folder}/${path}`),
  );
  const paths = (await Promise.all(listings)).flat();
  return paths.filter((path) => path.endsWith(".c") && !LEFT_OUT.test(path));
}

export async function checkMsvc() {
  const clang = requireProgram("clang", "clang");
  if (!existsSync(WINE_HEADERS)) throw new ToolError("On Debian: apt-get install libwine-dev");
  await mkdir(FOLDER, { recursive: true });
  const [, joined] = await writeTwoFiles(FOLDER);
  const everyMacro = "tests/native/compile/uses_every_macro.c";
  const files = [everyMacro, ...(await sources())];
  const usesWindows = (/** @type {string} */ path) =>
    readFileSync(resolve(root, path), "utf8").includes("<windows.h>");
  await Promise.all([
    capture(clang, [...STRICT, "--", ...files.filter((path) => !usesWindows(path))]),
    capture(clang, [...STRICT, "-DWITH_WINDOWS_H", "--", ...files.filter(usesWindows)]),
    capture(clang, [...FLAGS, "--", joined]),
    checkCpp(clang),
  ]);

  const sample = join(FOLDER, "sample.c");
  for (const code of GNU_SAMPLES) {
    await writeFile(sample, `${code}\n`);
    const outcome = await attempt(clang, [...STRICT, "--", sample]);
    if (outcome.code === 0) throw new ToolError(`The MSVC check accepts: ${code}`);
  }
}
