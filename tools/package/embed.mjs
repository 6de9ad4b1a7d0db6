// Puts the WebAssembly into the JavaScript, as text. With the bytes there, no file has to be
// found, so one build serves Node, browsers, workers and bundlers.
import zopfli from "@gfx/zopfli";
import { versionOf } from "./binding.mjs";
import { readWasm } from "./wasm.mjs";

const BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * An expression that gives the bytes. It is base 64 whose digits are the characters from ":" to "z",
 * in order and less the backslash. Some hosts have no `atob`, and these need no table to decode.
 * @param {Uint8Array} bytes
 */
function expressionFor(bytes) {
  const codes = [...Buffer.from(bytes).toString("base64").replaceAll("=", "")]
    .map((digit) => BASE_64.indexOf(digit) + 58)
    .map((code) => (code < 92 ? code : code + 1));
  const digitAt = "n=>(n=e.charCodeAt(n))-58-(n>92)";
  const byteAt = "(e,n)=>(t(e=4*n/3|0)<<6|t(e+1))>>4-n%3*2";
  const decode = `(e,t=${digitAt})=>new Uint8Array(${bytes.length}).map(${byteAt})`;
  return `(${decode})("${Buffer.from(codes)}")`;
}

/** For web/src/engine/load.ts: the function `deflatedWasm`, and `WASM_VERSION`. */
export async function embeddedRunner() {
  const wasm = await readWasm("runner");
  // Zopfli compresses as gzip does, but about 5% better.
  const bytes = await zopfli.deflateAsync(wasm, { numiterations: 50, blocksplittingmax: 0 });
  return {
    // In the middle of the bundle, it would keep the two halves of the code from compressing together.
    footer: `function deflatedWasm(){return${expressionFor(bytes)}}`,
    define: { WASM_VERSION: String(versionOf(wasm)) },
  };
}

/** A bundler's `define` for web/inspector/live/probe.ts. It is too small to pay for an inflater. */
export async function recorderDefinition() {
  return { RECORDER_WASM: JSON.stringify((await readWasm("recorder")).toString("base64")) };
}
