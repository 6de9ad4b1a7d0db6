// Reads the public headers. They are clang-formatted, which makes patterns enough for the job.
import type { ApiEntry } from "../src/editor/completion.ts";
import { listFiles, readText } from "./files.ts";

export const INCLUDE_FOLDERS = [
  "lib/include",
  "lib/standard/include",
  "web/playground/runtime/include",
];

export interface Header {
  /** As `#include` names it. */
  path: string;
  text: string;
  /** Everything that it declares, private names too. */
  entries: ApiEntry[];
}

const DECLARATIONS: [ApiEntry["kind"], RegExp][] = [
  [
    "function",
    /^(?:FW_(?:MUST_USE|NORETURN)_ )?(?!typedef|template)(?<signature>\w[\w *]*?\b(?<name>(?:fw|stage)_\w+)\([^;{]*?\))(?:\s+(?:FW_PRINTF_|__attribute__)\(.*\))?(?:;| \{)/gm,
  ],
  ["function", /^#define (?<signature>(?<name>\w+)\(.*?\))/gm],
  ["constant", /^(?<signature>#define (?<name>\w+) .*)/gm],
  ["constant", /^extern (?<signature>.* (?<name>\w+));/gm],
  ["constant", /(?<=^ {4}|, +)(?<signature>(?<name>FW_[A-Z_]+)(?: = -?\d+)?)(?=,| \})/gm],
  ["type", /^typedef (?<signature>(?:struct|enum) (?<name>\w+))/gm],
  ["type", /^(?<signature>typedef \w[\w *]*?\b(?<name>fw_\w+)\([^;]*\));/gm],
  ["member", /^ {4}(?<signature>\w[\w *]*\(\*(?<name>\w+)\)\(.*\));/gm],
  ["member", /(?<=^ {4}(?!return)(?<type>\w[\w ]*? \**)(?:\w+, )*)(?<name>\w+)(?:\[\w+\])?[,;]/gm],
];

/** The comment after a declaration, or else the nearest one above it in its paragraph. */
function docAt(text: string, position: number, isField: boolean): string {
  const trailing = text.slice(position).match(/^.*\/\/\/< (.*)/)?.[1];
  const paragraph = text.slice(text.lastIndexOf("\n\n", position) + 1, position);
  // A field does not inherit the comment of its struct, nor of a field further up.
  const pattern = isField ? /( +\/\/\/ .*\n)+(?=.*$)/g : /(^\/\/\/.*\n)+/gm;
  const above = paragraph.match(pattern)?.at(-1) ?? "";
  return trailing ?? above.replace(/\s*\/\/\/\s*/g, " ").trim();
}

function readEntries(text: string): ApiEntry[] {
  return DECLARATIONS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ groups = {}, index }) => {
      const signature = (groups.signature ?? groups.type + groups.name).replace(/\s+/g, " ");
      return { kind, name: groups.name, signature, doc: docAt(text, index, kind === "member") };
    }),
  );
}

export async function readHeaders(): Promise<Header[]> {
  const headers: Header[] = [];
  for (const folder of INCLUDE_FOLDERS) {
    for (const path of await listFiles(folder, /\.h$/)) {
      if (path.includes("detail/")) continue;
      const text = await readText(folder, path);
      headers.push({ path, text, entries: readEntries(text) });
    }
  }
  return headers;
}

/** Whether the entry is a function or a variable of the runtime, rather than of the header alone. */
export function isLinked({ kind, signature }: ApiEntry): boolean {
  if (kind === "constant") return signature.startsWith("const ");
  return kind === "function" && /^(?!static)[\w *]+[ *]\w+\(/.test(signature);
}
