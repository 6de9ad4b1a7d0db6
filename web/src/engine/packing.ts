// Reads the built-in WebAssembly back from the two texts that tools/package/embedding.mjs writes.
// That file explains the form, and has these constants too.

const FIRST_ESCAPE = 32;
const FIRST_DIGIT = 35;
const DIGITS = 92;

const isLocalOpcode = (byte: number) => byte >= 0x20 && byte <= 0x22;

function bytesOf(text: string, bytesByRank: number[]): number[] {
  const bytes = [];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const base = code < FIRST_DIGIT ? (code - FIRST_ESCAPE + 1) * DIGITS : 0;
    bytes.push(bytesByRank[base + (base ? text.charCodeAt(++at) : code) - FIRST_DIGIT]);
  }
  return bytes;
}

export function unpack(
  main: string,
  locals: string,
  bytesByRank: number[],
): Uint8Array<ArrayBuffer> {
  const indices = bytesOf(locals, bytesByRank).reverse();
  const bytes = [];
  for (const byte of bytesOf(main, bytesByRank)) {
    bytes.push(byte);
    if (isLocalOpcode(byte) && indices.length > 0) bytes.push(indices.pop() as number);
  }
  return new Uint8Array(bytes);
}
