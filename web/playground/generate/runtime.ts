// The main module into which every C program is loaded: Framewise, libc and ../runtime.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { findEmscripten } from "../../../tools/toolchain/emscripten.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { type Header, INCLUDE_FOLDERS, isLinked } from "./c-api.ts";
import { emit, GENERATED, inCheckout, listFiles, readText } from "./files.ts";

const RUNTIME = "web/playground/runtime";

export const RUNTIME_SOURCES = ["lib", "web/binding/probe.c", RUNTIME];

const SETTINGS = {
  MAIN_MODULE: 2,
  ASYNCIFY: 1,
  ASYNCIFY_STACK_SIZE: "256KB",
  // These call through pointers, but only to libc's own streams, so no wait can unwind them.
  ASYNCIFY_REMOVE:
    "printf_core,fmt_fp,pad,out,*printf,*printf_internal,*scanf,__floatscan,__shgetc,strto*,strftime*,__strftime*",
  STACK_SIZE: "8MB",
  STACK_OVERFLOW_CHECK: 2,
  ALLOW_MEMORY_GROWTH: 1,
  EXIT_RUNTIME: 1,
  ENVIRONMENT: "worker",
  EXPORT_ES6: 1,
  DYNAMIC_EXECUTION: 0,
  // Each of these would be one more system library to build on a new machine.
  AUTO_NATIVE_LIBRARIES: 0,
  DEFAULT_TO_CXX: 0,
  EXPORTED_RUNTIME_METHODS: "HEAPU8,UTF8ToString,loadDynamicLibrary,setDylinkStackLimits",
};

/** What a program may call or read. */
export async function listSymbols(headers: Header[]): Promise<string[]> {
  const libc = (await readText(RUNTIME, "libc.txt")).replace(/#.*/g, "").trim().split(/\s+/);
  const own = headers.flatMap(({ entries }) => entries.filter(isLinked).map(({ name }) => name));
  return [...libc, ...own];
}

async function cFilesIn(folder: string): Promise<string[]> {
  return (await listFiles(folder, /\.c$/)).map((path) => join(folder, path));
}

/** The optimiser drops a function that is written in JavaScript, and a call of it would crash. */
async function checkExports(symbols: string[]): Promise<void> {
  const module = await WebAssembly.compile(await readFile(inCheckout(GENERATED, "runtime.wasm")));
  const exported = new Set(WebAssembly.Module.exports(module).map(({ name }) => name));
  const missing = symbols.filter((name) => !exported.has(name));
  if (missing.length > 0) throw new Error(`The C runtime does not export ${missing.join(", ")}`);
}

export async function buildRuntime(symbols: string[]): Promise<void> {
  await emit("exports.txt", symbols.map((name) => `_${name}\n`).join(""));
  const sources = [...(await cFilesIn("lib")), "web/binding/probe.c", ...(await cFilesIn(RUNTIME))];
  const args = [
    ...["-Oz", "-DFW_SWAP_CALLBACK", "--no-entry", "--js-library", join(RUNTIME, "worker.js")],
    ...INCLUDE_FOLDERS.map((folder) => `-I${folder}`),
    ...Object.entries(SETTINGS).map(([name, value]) => `-s${name}=${value}`),
    `-sEXPORTED_FUNCTIONS=@${join(GENERATED, "exports.txt")}`,
    ...[...sources, "-o", join(GENERATED, "runtime.js")],
  ];
  await capture("emcc", args, { env: (await findEmscripten()).env });
  await checkExports(symbols);
}
