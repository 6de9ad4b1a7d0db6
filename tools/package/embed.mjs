// Puts the WebAssembly into the JavaScript, as base 64. With the bytes there, no file has to be
// found, so one build serves Node, browsers, workers and bundlers.
import zopfli from "@gfx/zopfli";
import { transform } from "esbuild";
import { versionOf } from "./binding.mjs";
import { readWasm } from "./wasm.mjs";

/** For web/src/engine/load.ts: the function `deflatedWasm`, and `WASM_VERSION`. */
export async function embeddedRunner() {
  const wasm = await readWasm("runner");
  // Zopfli compresses as gzip does, but about 5% better.
  const bytes = await zopfli.deflateAsync(wasm, { numiterations: 50, blocksplittingmax: 0 });
  // esbuild writes a decoder too. Some hosts have no `atob`.
  const { code } = await transform(bytes, { loader: "binary", target: "es2022", minify: true });
  return {
    // In the middle of the bundle, it would keep the two halves of the code from compressing together.
    footer: `function deflatedWasm(){let module={};${code}return module.exports}`,
    define: { WASM_VERSION: String(versionOf(wasm)) },
  };
}

/** A bundler's `define` for web/inspector/live/probe.ts. It is too small to pay for an inflater. */
export async function recorderDefinition() {
  return { RECORDER_WASM: JSON.stringify((await readWasm("recorder")).toString("base64")) };
}
