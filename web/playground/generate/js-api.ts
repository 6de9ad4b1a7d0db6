// Reads the documented exports of "framewise" and "stage", and their types' documented members.
import { join } from "node:path";
import type { ApiEntry } from "../src/editor/completion.ts";
import { readText } from "./files.ts";

const DOC = String.raw`/\*\*(?<doc>(?:(?!\*/)[^])*)\*/\n`;
/** A signature ends where Biome ends a line with a body, a value or a semicolon. */
const SIGNATURE = String.raw`[^]*?(?= \{\n(?!.*\n*\}[\[:])| =\s(?!>)[^\n]*;\n|;\n| \{\}\n)`;

const EXPORT = new RegExp(
  String.raw`^${DOC}export (?:async )?(?<signature>(?<keyword>\w+) (?<name>\w+)${SIGNATURE})`,
  "gm",
);
const MEMBER = new RegExp(
  String.raw`^  ${DOC}  (?:readonly |get )?(?<signature>(?<name>\w+)${SIGNATURE})`,
  "gm",
);

const KINDS: Record<string, ApiEntry["kind"]> = {
  function: "function",
  const: "constant",
  class: "type",
};

function toEntry(kind: ApiEntry["kind"], { name, signature, doc }: Record<string, string>) {
  const oneLine = signature
    .replace(/\(\s+/g, "(")
    .replace(/,\s+\)/g, ")")
    .replace(/\s+/g, " ");
  return { kind, name, signature: oneLine, doc: doc.replace(/\s*\n\s*\*?\s*/g, " ").trim() };
}

function membersOf(owner: string, declaration: string): ApiEntry[] {
  const body = declaration.slice(0, declaration.search(/^\S*\}/m));
  return [...body.matchAll(MEMBER)]
    .map(({ groups = {} }) => toEntry("member", groups))
    .filter(({ doc }) => !doc.includes("@internal"))
    .map((entry) => ({ ...entry, signature: `${owner}.${entry.signature}` }));
}

/** `exported` has names as an export list gives them; a type's is preceded by "type ". */
function readModule(text: string, exported?: string[]): ApiEntry[] {
  return [...text.matchAll(EXPORT)].flatMap(({ groups = {}, index }) => {
    const { keyword, name } = groups;
    const isValue = exported?.includes(name) ?? true;
    if (!isValue && !exported?.includes(`type ${name}`)) return [];
    const hasMembers = keyword === "class" || keyword === "interface";
    return [
      ...(isValue ? [toEntry(KINDS[keyword], groups)] : []),
      ...(hasMembers ? membersOf(name, text.slice(index)) : []),
    ];
  });
}

export async function readJsApi(): Promise<ApiEntry[]> {
  const index = await readText("web/src/index.ts");
  const entries: ApiEntry[] = [];
  for (const [, types = "", list, path] of index.matchAll(
    /export (type )?\{(.*?)\} from "(.*?)"/gs,
  )) {
    const names = list.split(",").map((name) => types + name.trim());
    entries.push(...readModule(await readText(join("web/src", path)), names));
  }
  return [
    ...entries,
    ...readModule(await readText("web/playground/src/run/stage.ts")),
    ...readModule(await readText("web/playground/src/run/painter.ts"), ["type Shape"]),
  ];
}
