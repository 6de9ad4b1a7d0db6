// Reads a file that the visitor opens.
import { cleanSource, type Language } from "../program.ts";
import { MAX_TITLE_LENGTH, type NewProgram } from "./own-programs.ts";
import { MAX_SOURCE_BYTES } from "./share-link.ts";

export const LANGUAGE_OF_ENDING = new Map<string, Language>([
  [".js", "js"],
  [".mjs", "js"],
  [".c", "c"],
]);

/** Windows' editors can save UTF-16, which they always mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Rejects with a message for the visitor. */
export async function readSourceFile(file: File): Promise<NewProgram> {
  const refuse = (why: string) => new Error(`${file.name} was not opened: ${why}.`);
  const ending = file.name.match(/\.\w+$/)?.[0] ?? "";
  const language = LANGUAGE_OF_ENDING.get(ending.toLowerCase());
  if (!language) throw refuse("its name must end in .js, .mjs or .c");
  if (file.size > MAX_SOURCE_BYTES) throw refuse(`it is over ${MAX_SOURCE_BYTES / 1024} KiB`);
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw refuse("it is not text in UTF-8. Save it in that encoding");
  return { language, title: file.name.slice(0, MAX_TITLE_LENGTH), source: cleanSource(text) };
}
