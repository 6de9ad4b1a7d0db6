import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { configureWithCMake } from "../toolchain/cmake.mjs";
import { findEmscripten } from "../toolchain/emscripten.mjs";
import { projectFiles } from "../toolchain/files.mjs";
import { root } from "../toolchain/paths.mjs";
import { capture } from "../toolchain/process.mjs";

/** @typedef {{ directory: string, file: string, command?: string, arguments?: string[] }} Command */
/** @typedef {{ command: Command, sources: string[] }} Unit */

const DEBIAN_LUA_HEADERS = "/usr/include/lua5.4";
const DEBIAN_MINGW_HEADERS = "/usr/x86_64-w64-mingw32/include";
/** They would compile to nothing natively, or not at all. */
const FOR_WINDOWS = /\/(windows|\w+_windows_test|crash_filter|fiber_reuse)\.c$/;

/** @returns {Promise<Command[]>} */
async function commandsOfNativeBuild() {
  const define = { CMAKE_BUILD_TYPE: "Debug", CMAKE_EXPORT_COMPILE_COMMANDS: "ON" };
  const build = await configureWithCMake({ build: "build/lint/cmake", define });
  // Nothing is ever built there, so nothing else would pick up a changed CMakeLists.txt.
  await capture("cmake", [build]);
  return JSON.parse(await readFile(join(build, "compile_commands.json"), "utf8"));
}

/** @type {Promise<string[]> | undefined} */
let wasmFlags;

async function findWasmFlags() {
  const { env, sysroot } = await findEmscripten();
  await capture("embuilder", ["build", "sysroot"], { env });
  const compat = join(sysroot, "include/compat");
  return ["--target=wasm32-unknown-emscripten", `--sysroot=${sysroot}`, "-isystem", compat];
}

/** Lets a file find any header of the project, without letting one of ours shadow libc's. */
async function includeFlags() {
  const headers = (await projectFiles(/\.h(pp)?$/)).filter((path) => !path.includes("/msvc/"));
  const flags = headers.map((header) => {
    const publicRoot = header.match(/^(.*)\/framewise\//)?.[1];
    return publicRoot ? `-I${publicRoot}` : `-idirafter${dirname(header)}`;
  });
  // Programs for the two-file form include "framewise.h" with no folder.
  const others = ["lib/standard/include/framewise", DEBIAN_LUA_HEADERS];
  return [...new Set(flags), ...others.map((folder) => `-idirafter${folder}`)];
}

/**
 * A command for a file that the native build leaves out: Wasm and Windows code, samples and benchmarks.
 * @param {string} file
 * @param {string[]} includes
 * @returns {Promise<Command>}
 */
async function inferCommand(file, includes) {
  const flags = [file.endsWith(".c") ? "-std=gnu11" : "-std=c++20", "-Wall", "-Wextra"];
  if (/#include <emscripten/.test(await readFile(file, "utf8")) || file.includes("/web/binding/")) {
    wasmFlags ??= findWasmFlags();
    flags.push(...(await wasmFlags));
  } else if (FOR_WINDOWS.test(file) && existsSync(DEBIAN_MINGW_HEADERS)) {
    flags.push("--target=x86_64-w64-mingw32", "-isystem", DEBIAN_MINGW_HEADERS);
  }
  return { directory: root, file, arguments: ["clang", ...flags, ...includes, "-c", file] };
}

/**
 * Where CMake joins files into one unit, the command is for a file of its own that includes them.
 * @param {Command} command
 * @returns {Promise<Unit>}
 */
async function unitOf(command) {
  if (!command.file.includes("/Unity/")) return { command, sources: [command.file] };
  const includes = (await readFile(command.file, "utf8")).matchAll(/^#include "(.*)"/gm);
  return { command, sources: [...includes].map(([, path]) => path) };
}

/**
 * Writes a compilation database that covers each of these files once, and returns its units.
 * @param {string} directory
 * @param {string[]} paths From the top of the checkout.
 */
export async function writeCompileCommands(directory, paths) {
  const [known, includes] = await Promise.all([commandsOfNativeBuild(), includeFlags()]);
  const native = await Promise.all(known.filter(({ file }) => !FOR_WINDOWS.test(file)).map(unitOf));
  /** @type {Set<Unit>} */
  const units = new Set();
  for (const file of paths.map((path) => join(root, path))) {
    const unit = native.find(({ sources }) => sources.includes(file));
    units.add(unit ?? { command: await inferCommand(file, includes), sources: [file] });
  }
  await mkdir(directory, { recursive: true });
  const commands = [...units].map(({ command }) => command);
  await writeFile(join(directory, "compile_commands.json"), JSON.stringify(commands));
  return [...units];
}
