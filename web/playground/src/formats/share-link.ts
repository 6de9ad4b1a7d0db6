// A share link's fragment is `#v1/<language>/<the source, gzipped, in unpadded base64url>`.
import { isLanguage, type Language } from "../program.ts";

const VERSION = "v1";
export const MAX_SOURCE_BYTES = 256 * 1024;
export const LINK_TITLE = "Shared program";
const LIMIT = `${MAX_SOURCE_BYTES / 1024} KiB`;

/** Deflate expands up to 1,032 times, and a stream inflates each piece whole. */
const PIECE_BYTES = 256;
/** Base64 takes four characters for three bytes, and gzip adds next to nothing. */
const MAX_PAYLOAD_LENGTH = MAX_SOURCE_BYTES * 1.5;

export interface Shared {
  language: Language;
  source: string;
}

/** Its message is for the visitor. */
export class LinkError extends Error {}

const tooLarge = () => new LinkError(`This link holds more than ${LIMIT}, so it was not opened.`);
const damaged = () =>
  new LinkError("This link is damaged or cut short. Check that all of it was copied.");

function toBase64Url(bytes: Uint8Array): string {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + PIECE_BYTES));
      offset += PIECE_BYTES;
    },
  });
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = inPieces(bytes).pipeThrough(new DecompressionStream("gzip")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let text = "";
  let size = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    size += piece.value.length;
    if (size > MAX_SOURCE_BYTES) {
      await reader.cancel();
      throw tooLarge();
    }
    text += decoder.decode(piece.value, { stream: true });
  }
  return text + decoder.decode();
}

/** Makes the fragment, with its `#`. */
export async function encodeLink({ language, source }: Shared): Promise<string> {
  const blob = new Blob([source]);
  if (blob.size > MAX_SOURCE_BYTES) {
    throw new LinkError(`A link holds ${LIMIT} at most. Download this program instead.`);
  }
  const gzipped = new Response(blob.stream().pipeThrough(new CompressionStream("gzip")));
  return `#${VERSION}/${language}/${toBase64Url(new Uint8Array(await gzipped.arrayBuffer()))}`;
}

/** Reads a fragment, with its `#`. Throws nothing but LinkError. */
export async function decodeLink(fragment: string): Promise<Shared> {
  const [, version, language, payload] = fragment.match(/^#(v\d{1,4})\/([^/]*)\/?(.*)$/s) ?? [];
  if (!version) throw new LinkError("This address is not a link to a program.");
  if (version !== VERSION) {
    throw new LinkError(`This link is in format ${version}; this playground reads ${VERSION}.`);
  }
  if (!isLanguage(language)) throw new LinkError("This link names an unknown language.");
  if (payload.length > MAX_PAYLOAD_LENGTH) throw tooLarge();
  if (payload === "") throw damaged();
  try {
    return { language, source: await inflate(fromBase64Url(payload)) };
  } catch (error) {
    throw error instanceof LinkError ? error : damaged();
  }
}

/** A short name for a link's program: gzip ends with the checksum and the length of its content. */
export function linkId(fragment: string): string {
  return `shared-${fragment.slice(-12)}`;
}
