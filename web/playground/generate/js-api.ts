// Reads the documented exports that a program can import, and their types' documented members.
import { join } from "node:path";
import type { ApiEntry } from "../src/editor/completion.ts";
import { readText } from "./files.ts";

const DOC = String.raw`/\*\*(?<doc>(?:(?!\*/)[^])*)\*/\n`;
const EXPORT = RegExp(
  String.raw`^${DOC}export (?:declare )?(?<keyword>\w+) (?=(?<name>\w+))`,
  "gm",
);
const MEMBER = RegExp(String.raw`^ +${DOC} +(?:readonly )?(?<getter>get )?(?=(?<name>\w+))`, "gm");

const KINDS: Record<string, ApiEntry["kind"]> = {
  function: "function",
  const: "constant",
  class: "type",
};

/** The text from `start` up to the first semicolon, body or value that is outside all brackets. */
function signatureAt(text: string, start: number): string {
  let depth = 0;
  let end = 0;
  const rest = text.slice(start);
  for (const { 0: token, index } of rest.matchAll(/=>|(?<![:|]) \{$| = |[;()[\]{}<>]/gm)) {
    end = index;
    if (depth === 0 && [";", " {", " = "].includes(token)) break;
    if (/^ ?[([{<]/.test(token)) depth++;
    if (/^[)\]}>]/.test(token)) depth--;
  }
  return rest.slice(0, end).replace(/\s+/g, " ");
}

function toEntry(kind: ApiEntry["kind"], text: string, match: RegExpExecArray): ApiEntry {
  const { name, doc, getter } = match.groups ?? {};
  const signature = signatureAt(text, match.index + match[0].length);
  return {
    kind,
    name,
    signature: getter ? signature.replace("()", "") : signature,
    doc: doc
      .replace(/( *\n *\*?)+ */g, " ")
      .replace("@returns", "Returns:")
      .trim(),
  };
}

function membersOf(owner: string, declaration: string): ApiEntry[] {
  const body = declaration.slice(0, declaration.search(/^\}/m));
  return [...body.matchAll(MEMBER)]
    .map((match) => toEntry("member", body, match))
    .map((entry) => ({ ...entry, signature: `${owner}.${entry.signature}` }));
}

/** `exported` has names as an export list gives them; a type's is preceded by "type ". */
function readModule(text: string, exported?: string[]): ApiEntry[] {
  return [...text.matchAll(EXPORT)].flatMap((match) => {
    const { keyword, name } = match.groups ?? {};
    const isValue = exported?.includes(name) ?? true;
    if (!isValue && !exported?.includes(`type ${name}`)) return [];
    const hasMembers = keyword === "class" || keyword === "interface";
    return [
      ...(isValue ? [toEntry(KINDS[keyword], text, match)] : []),
      ...(hasMembers ? membersOf(name, text.slice(match.index)) : []),
    ];
  });
}

export async function readJsApi(): Promise<ApiEntry[]> {
  const index = await readText("web/dist/index.d.ts");
  const entries: ApiEntry[] = [];
  for (const [, prefix = "", list, path] of index.matchAll(
    /export (type )?\{(.*)\} from "(.*)\.js"/g,
  )) {
    const names = list.split(",").map((name) => prefix + name.trim());
    entries.push(...readModule(await readText(join("web/dist", `${path}.d.ts`)), names));
  }
  return [
    ...entries,
    ...readModule(await readText("web/dist/progress.d.ts")),
    ...readModule(await readText("web/playground/src/run/stage.ts")),
    ...readModule(await readText("web/playground/src/run/painter.ts"), ["type Shape"]),
  ];
}
