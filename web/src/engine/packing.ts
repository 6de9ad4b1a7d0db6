// Reads the built-in WebAssembly back from the texts that tools/package/embedding.mjs writes.
// That file explains the form, and has these constants and `roleAfter` too.
/// <reference path="./wasm-bytes.d.ts" />

const FIRST_DIGIT = 32;
const DIGITS = 92;

const OPCODE = 0;
const LOCAL = 1;
const NUMBER = 2;
const ALIGNMENT = 3;
const CALLEE = 4;

function roleAfter(role: number, byte: number): number {
  if (role === ALIGNMENT) return NUMBER;
  if (role !== OPCODE) return role !== LOCAL && byte >= 0x80 ? role : OPCODE;
  if (byte >= 0x20 && byte <= 0x22) return LOCAL;
  if (byte >= 0x28 && byte <= 0x3e) return ALIGNMENT;
  if (byte === 0x41) return NUMBER;
  return byte === 0x10 ? CALLEE : OPCODE;
}

/** With no table, a character stands for itself. */
function bytesOf(text: string, table?: number[]): number[] {
  const bytes = [];
  for (let at = 0; at < text.length; at++) {
    let place = text.charCodeAt(at) - FIRST_DIGIT;
    if (place >= DIGITS)
      place = (place - DIGITS + 1) * DIGITS + text.charCodeAt(++at) - FIRST_DIGIT;
    bytes.push(table ? table[place] : (place + FIRST_DIGIT) % 256);
  }
  return bytes;
}

export function unpack(packed: ReturnType<typeof builtInWasm>): Uint8Array<ArrayBuffer> {
  const table = bytesOf(packed.table);
  const [main, locals, numbers] = [packed.main, packed.locals, packed.numbers].map((text) =>
    bytesOf(text, table).reverse(),
  );
  const partsByRole = [main, locals, numbers, main, main];
  const bytes = bytesOf(packed.before);
  for (let role = OPCODE; partsByRole[role].length > 0; ) {
    const byte = partsByRole[role].pop() as number;
    bytes.push(byte);
    role = roleAfter(role, byte);
  }
  return new Uint8Array(bytes.concat(bytesOf(packed.after)));
}
