// Text as C holds it. Jest's jsdom has neither TextEncoder nor TextDecoder, and for a short name a
// loop is quicker than they are.

/** A well-formed character of several bytes in UTF-8, or else a stray byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
const REPLACEMENT = "\ufffd";

/** The C string at `pointer`, with one character for each byte. */
function readBytes(heap: Uint8Array, pointer: number): string {
  let bytes = "";
  for (let at = pointer; heap[at]; at++) bytes += String.fromCharCode(heap[at]);
  return bytes;
}

/** What is no UTF-8, such as a character that C has cut short, becomes U+FFFD. */
export function readUtf8(heap: Uint8Array, pointer: number): string {
  return readBytes(heap, pointer).replace(SEQUENCE, (bytes) => {
    try {
      return decodeURIComponent(
        bytes.replace(/./g, (byte) => `%${byte.charCodeAt(0).toString(16)}`),
      );
    } catch {
      return REPLACEMENT;
    }
  });
}

/** Writes a C string into `size` bytes, cut short between characters. */
export function writeUtf8(heap: Uint8Array, pointer: number, size: number, text: string): void {
  let at = pointer;
  for (let index = 0; index < text.length; index++) {
    let code = text.codePointAt(index) as number;
    if (code > 0xffff) index++;
    else if (code >= 0xd800 && code < 0xe000) code = 0xfffd;
    let following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    if (at + following + 1 >= pointer + size) break;
    // The first of several bytes begins with as many ones as there are bytes.
    heap[at++] = following === 0 ? code : (0xff80 >> following) | (code >> (6 * following));
    while (following-- > 0) heap[at++] = 0x80 | ((code >> (6 * following)) & 0x3f);
  }
  heap[at] = 0;
}
