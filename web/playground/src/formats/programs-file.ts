// The one file in which a visitor saves all their programs: JSON that names its format and version.
// It is read whole or not at all.
import { messageOf } from "../errors.ts";
import { cleanSource, isLanguage, LANGUAGES } from "../program.ts";
import type { FiledProgram } from "./own-programs.ts";

const FORMAT = "framewise-playground-programs";
const VERSION = 1;
export const PROGRAMS_FILE_NAME = "framewise-programs.json";
/** Both are more than a browser's 5 MB of storage leaves room for in practice. */
export const MAX_PROGRAMS_FILE_BYTES = 16 * 2 ** 20;
const MAX_PROGRAMS = 10_000;

export function writeProgramsFile(all: FiledProgram[]): string {
  const programs = all.map(({ language, title, changedAt, origin, link, source }) => {
    return { language, title, changedAt, origin, link, source };
  });
  return `${JSON.stringify({ format: FORMAT, version: VERSION, programs }, undefined, 2)}\n`;
}

function readProgram(entry: unknown, index: number): FiledProgram {
  const { language, title, source, origin, link, changedAt } = Object(entry);
  const refuse = (field: string, what: string) =>
    new Error(`the "${field}" of its program ${index + 1} is not ${what}`);
  if (!isLanguage(language)) throw refuse("language", `one of ${LANGUAGES.join(", ")}`);
  if (typeof changedAt !== "number" || Number.isNaN(new Date(changedAt).getTime())) {
    throw refuse("changedAt", "a time in milliseconds");
  }
  const texts = { title, source, origin: origin ?? "", link: link ?? "" };
  for (const [field, text] of Object.entries(texts)) {
    if (typeof text !== "string") throw refuse(field, "text");
  }
  const from = { origin: origin || undefined, link: link || undefined };
  const named = title.trim() ? title : "Untitled";
  return { language, title: named, source: cleanSource(source), changedAt, ...from };
}

function parseJson(text: string) {
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw new Error(`it is damaged or cut short (${messageOf(error)})`);
  }
}

/** Throws the reason why the text is refused, as a clause. */
export function readProgramsFile(text: string): FiledProgram[] {
  const { format, version, programs } = parseJson(text);
  if (format !== FORMAT || !Array.isArray(programs)) {
    throw new Error("it is not a file that “Save all” has made");
  }
  if (typeof version !== "number") throw new Error('its "version" is not a number');
  if (version !== VERSION) {
    throw new Error(`its version is ${version}, and this playground reads version ${VERSION}`);
  }
  if (programs.length > MAX_PROGRAMS) {
    throw new Error(`it has over ${MAX_PROGRAMS.toLocaleString("en")} programs`);
  }
  return programs.map(readProgram);
}
