// Builds the package's WebAssembly, and splits it in two. Only the inspector uses the trace
// recorder, so that part goes into the inspector's entry, and a game that ships without the
// inspector does not download it. The two parts share one memory and one table of functions.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildWithCMake } from "../toolchain/cmake.mjs";
import { findEmscripten } from "../toolchain/emscripten.mjs";
import { root } from "../toolchain/paths.mjs";
import { capture } from "../toolchain/process.mjs";
import { shortExportNames } from "./internal-names.mjs";

/** Where the parts are left, from the top of the checkout. */
export const WASM_FILES = {
  runner: "build/package/runner.wasm",
  recorder: "build/package/recorder.wasm",
};

/** @param {keyof typeof WASM_FILES} part */
export const readWasm = (part) => readFile(join(root, WASM_FILES[part]));

/** The object files of the recorder: those of lib/trace, and the inspector's way into it. */
const RECORDER_OBJECT = /\/(trace\/\w+|probe)\.c\.o$/;

/**
 * Binaryen's passes for each part. None may assume that it sees the whole program, as `--gufa` does.
 * A later round finds more once the code has been flattened and rebuilt.
 */
const SHRINK = [
  ...["--low-memory-unused", "--zero-filled-memory", "--traps-never-happen", "-Oz", "--flatten"],
  ...["--rereloop", "--generate-global-effects", "-Oz", "-Oz", "--converge", "--dealign"],
  "--strip-target-features",
];

/**
 * Runs one of the tools that Emscripten works with.
 * @param {"LLVM_ROOT" | "BINARYEN_ROOT"} setting Where Emscripten has it.
 * @param {string} program
 * @param {string[]} args
 */
async function runTool(setting, program, args) {
  const { env } = await findEmscripten();
  const folder = (await capture("em-config", [setting], { env })).trim();
  return capture(join(folder, program), args, { env });
}

/** @param {string[]} objects */
async function symbolsOf(objects) {
  const list = await runTool("LLVM_ROOT", "llvm-nm", ["--defined-only", ...objects]);
  return new Set([...list.matchAll(/ [tT] (\w+)$/gm)].map(([, name]) => name));
}

/**
 * The functions that only the recorder defines. A static name that another file has too is left
 * out, because it may mean the other file's function.
 * @param {string} build
 */
async function recorderFunctions(build) {
  const objects = (await readFile(join(build, "web/objects.txt"), "utf8")).split("\n");
  const own = await symbolsOf(objects.filter((path) => RECORDER_OBJECT.test(path)));
  const others = await symbolsOf(objects.filter((path) => !RECORDER_OBJECT.test(path)));
  return [...own].filter((name) => !others.has(name));
}

/** @param {Uint8Array} wasm */
async function withShortExports(wasm) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(wasm);
  for (const [name, short] of Object.entries(await shortExportNames())) {
    const { value } = binaryen.getExportInfo(module.getExport(name));
    module.removeExport(name);
    module.addFunctionExport(value, short);
  }
  // These serve Emscripten's JavaScript, which the package does not have.
  module.removeExport("_emscripten_stack_restore");
  module.removeExport("emscripten_stack_get_current");
  // This keeps the names of the functions.
  binaryen.setDebugInfo(true);
  return module.emitBinary();
}

/** Writes the files of `WASM_FILES`. */
export async function buildWasm() {
  const build = await buildWithCMake({
    build: "build/package/wasm",
    define: { FW_BUILD_WEB: "ON", BUILD_TESTING: "OFF" },
    targets: ["framewise_web"],
    emscripten: true,
  });
  const whole = await withShortExports(await readFile(join(build, "web/framewise.wasm")));
  const { runner, recorder } = WASM_FILES;
  await writeFile(join(root, runner), whole);
  // With this in the names that join the parts, a recorder cannot link to another build's runner.
  const hash = createHash("sha256").update(whole);
  await runTool("BINARYEN_ROOT", "bin/wasm-split", [
    ...[runner, "-o1", runner, "-o2", recorder, "--no-placeholders", "--import-namespace=runner"],
    `--export-prefix=_${hash.digest("hex").slice(0, 6)}`,
    `--split-funcs=${await recorderFunctions(build)}`,
  ]);
  for (const part of [runner, recorder]) {
    await runTool("BINARYEN_ROOT", "bin/wasm-opt", [part, ...SHRINK, "-o", part]);
  }
}
