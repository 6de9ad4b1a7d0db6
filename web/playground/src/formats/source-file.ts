// Reads a file that the visitor opens, and names one that they download.
import { messageOf } from "../errors.ts";
import { cleanSource, type Language } from "../program.ts";
import { type FiledProgram, MAX_TITLE_LENGTH, type NewProgram } from "./own-programs.ts";
import { MAX_PROGRAMS_FILE_BYTES, readProgramsFile } from "./programs-file.ts";
import { MAX_SOURCE_BYTES } from "./share-link.ts";

const LANGUAGE_OF_ENDING = new Map<string, Language>([
  [".js", "js"],
  [".mjs", "js"],
  [".ts", "ts"],
  [".mts", "ts"],
  [".c", "c"],
]);
const ALL_PROGRAMS = ".json";
export const ENDINGS = [...LANGUAGE_OF_ENDING.keys(), ALL_PROGRAMS];

const endingOf = (name: string) => name.match(/\.\w+$/)?.[0].toLowerCase() ?? "";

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

async function readText(file: File, maxBytes: number): Promise<string> {
  if (file.size > maxBytes) {
    const limit = maxBytes < 2 ** 20 ? `${maxBytes / 1024} KiB` : `${maxBytes / 2 ** 20} MiB`;
    throw new Error(`it is over ${limit}`);
  }
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw new Error("it is not text in UTF-8. Save it in that encoding");
  return text;
}

async function read(file: File): Promise<NewProgram | FiledProgram[]> {
  const ending = endingOf(file.name);
  if (ending === ALL_PROGRAMS) {
    return readProgramsFile(await readText(file, MAX_PROGRAMS_FILE_BYTES));
  }
  const language = LANGUAGE_OF_ENDING.get(ending);
  if (!language) throw new Error(`its name must end in one of ${ENDINGS.join(" ")}`);
  const source = cleanSource(await readText(file, MAX_SOURCE_BYTES));
  return { language, title: file.name.slice(0, MAX_TITLE_LENGTH), source };
}

/** Gives one program, or all those of a file of programs. Rejects with a message for the visitor. */
export function readSourceFile(file: File): Promise<NewProgram | FiledProgram[]> {
  return read(file).catch((error) => {
    throw new Error(`${file.name} was not opened: ${messageOf(error)}.`);
  });
}

/** A name for a program's download, with no ending, that any system and any shell takes as it is. */
export function fileStemOf({ title }: Pick<NewProgram, "title">): string {
  const name = LANGUAGE_OF_ENDING.has(endingOf(title)) ? title.replace(/\.\w+$/, "") : title;
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu);
  return words?.join("-") ?? "program";
}
