// Puts the built-in WebAssembly into the JavaScript. With the bytes there, no file has to be found,
// which is what lets one build serve Node, browsers, workers and bundlers.
//
// Base 64 would hide repeats from gzip and Brotli, and deflating first would need an inflater, which
// Jest's jsdom lacks. So each byte is written by its rank in frequency: the commonest as one
// printable character, and the rest behind an escape. The index after a `local.get`, `local.set` or
// `local.tee` goes into a text of its own, since code repeats far more without those.
import { versionOf } from "./binding.mjs";

// web/src/engine/packing.ts has these too.
const FIRST_ESCAPE = 32;
const FIRST_DIGIT = 35;
const DIGITS = 92;
const LOCAL_OPCODES = [0x20, 0x21, 0x22];

/** @param {number} rank */
function textOf(rank) {
  const digit = String.fromCharCode(FIRST_DIGIT + (rank % DIGITS));
  if (rank < DIGITS) return digit;
  return String.fromCharCode(FIRST_ESCAPE + Math.floor(rank / DIGITS) - 1) + digit;
}

/** @param {Uint8Array} wasm */
function pack(wasm) {
  const counts = new Uint32Array(256);
  for (const byte of wasm) counts[byte]++;
  const bytesByRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const texts = { main: "", locals: "" };
  let isIndex = false;
  for (const byte of wasm) {
    texts[isIndex ? "locals" : "main"] += textOf(bytesByRank.indexOf(byte));
    isIndex = !isIndex && LOCAL_OPCODES.includes(byte);
  }
  return { ...texts, bytesByRank };
}

/**
 * The function `builtInWasm`, for the end of the bundle. In the middle it would keep the two halves
 * of the code from compressing together, and would be broken into lines.
 * @param {Uint8Array} wasm
 */
export function embed(wasm) {
  const members = JSON.stringify({ ...pack(wasm), version: versionOf(wasm) });
  return `function builtInWasm(){return${members}}`;
}
