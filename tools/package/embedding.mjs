// Puts the built-in WebAssembly into the JavaScript. With the bytes there, no file has to be found,
// which is what lets one build serve Node, browsers, workers and bundlers.
//
// Base 64 would hide repeats from gzip and Brotli, and deflating first would need an inflater, which
// Jest's jsdom lacks. So each byte is written as its place in a table: the first places as one
// printable character, and the rest behind an escape.
//
// The code has a table with its commonest bytes first. It is split into three texts, since it repeats
// far more without its locals' indices, its constants and its offsets. The sections before and after
// the code are mostly names and messages. Their table leaves text as it is, so that gzip can match
// it with the same words in the JavaScript.
import { versionOf } from "./binding.mjs";

// web/src/engine/packing.ts has these too, and `roleAfter`.
const FIRST_DIGIT = 32;
const DIGITS = 92;
const [OPCODE, LOCAL, NUMBER, ALIGNMENT, CALLEE] = [0, 1, 2, 3, 4];
const PLAIN_TABLE = Array.from({ length: 256 }, (_, place) => (place + FIRST_DIGIT) % 256);

const HEADER_SIZE = 8;
const CODE_SECTION = 10;

/**
 * Guesses what the next byte of code is. A wrong guess only compresses less well.
 * @param {number} role
 * @param {number} byte
 */
function roleAfter(role, byte) {
  if (role === ALIGNMENT) return NUMBER;
  if (role !== OPCODE) return role !== LOCAL && byte >= 0x80 ? role : OPCODE;
  if (byte >= 0x20 && byte <= 0x22) return LOCAL; // local.get, local.set and local.tee
  if (byte >= 0x28 && byte <= 0x3e) return ALIGNMENT; // loads and stores
  if (byte === 0x41) return NUMBER; // i32.const
  return byte === 0x10 ? CALLEE : OPCODE; // call
}

/**
 * @param {Iterable<number>} bytes
 * @param {number[]} table
 */
function textOf(bytes, table) {
  const places = Array.from(bytes, (byte) => table.indexOf(byte));
  const texts = places.map((place) => {
    const digit = String.fromCharCode(FIRST_DIGIT + (place % DIGITS));
    if (place < DIGITS) return digit;
    return String.fromCharCode(FIRST_DIGIT + DIGITS + Math.floor(place / DIGITS) - 1) + digit;
  });
  return texts.join("");
}

/**
 * Where the contents of the code section begin and end.
 * @param {Uint8Array} wasm
 */
function findCode(wasm) {
  for (let at = HEADER_SIZE; at < wasm.length; ) {
    const section = wasm[at++];
    let size = 0;
    for (let shift = 0, hasMore = true; hasMore; shift += 7) {
      hasMore = wasm[at] >= 0x80;
      size |= (wasm[at++] & 0x7f) << shift;
    }
    if (section === CODE_SECTION) return [at, at + size];
    at += size;
  }
  throw new Error("The WebAssembly has no code section");
}

/** @param {Uint8Array} code */
function tableFor(code) {
  const counts = new Uint32Array(256);
  for (const byte of code) counts[byte]++;
  const table = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  // A string has to escape these two digits, so rarer bytes get them.
  for (const digit of '"\\') {
    table.splice(digit.charCodeAt(0) - FIRST_DIGIT, 0, ...table.splice(DIGITS - 1, 1));
  }
  return table;
}

/** @param {Uint8Array} code */
function split(code) {
  /** @type {number[][]} */
  const [main, locals, numbers] = [[], [], []];
  const partsByRole = [main, locals, numbers, main, main];
  let role = OPCODE;
  for (const byte of code) {
    partsByRole[role].push(byte);
    role = roleAfter(role, byte);
  }
  return { main, locals, numbers };
}

/** @param {Uint8Array} wasm */
function pack(wasm) {
  const [begin, end] = findCode(wasm);
  const code = wasm.subarray(begin, end);
  const table = tableFor(code);
  const { main, locals, numbers } = split(code);
  // The plain texts come first, since gzip looks back only 32 KB for the JavaScript's words.
  return {
    after: textOf(wasm.subarray(end), PLAIN_TABLE),
    before: textOf(wasm.subarray(0, begin), PLAIN_TABLE),
    table: textOf(table, PLAIN_TABLE),
    numbers: textOf(numbers, table),
    locals: textOf(locals, table),
    main: textOf(main, table),
  };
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
