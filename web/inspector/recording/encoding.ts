import { RecordingError } from "./fields.ts";

/** How many of a file's first bytes `checkIsUtf8` needs. */
export const SIGNATURE_BYTES = 2;

/** How files begin that a person may well take for a recording, and what to do about each. */
const SIGNATURES: [RegExp, string][] = [
  [/^1f8b/, "The file is compressed with gzip. Unpack it first, as with gunzip."],
  [/^504b/, "The file is a zip archive. Unpack it first."],
  [
    /^(fffe|feff|007b|7b00)/,
    "The file is in UTF-16 or UTF-32, and a recording is in UTF-8. Save it as UTF-8.",
  ],
];

/** Throws if a file's first bytes show why it cannot be read as text. */
export function checkIsUtf8(head: Uint8Array): void {
  const bytes = [...head.subarray(0, SIGNATURE_BYTES)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const [, message] = SIGNATURES.find(([signature]) => signature.test(hex)) ?? [];
  if (message) throw new RecordingError("not-a-trace", message);
}
