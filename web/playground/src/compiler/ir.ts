// Reads the text of LLVM IR that Clang has made with line tables, before any pass has changed it.
// There each instruction has a row of its own, and ends by naming its place in the source.

export interface Place {
  line: number;
  /** From 1, in bytes, as Clang counts. */
  column: number;
}

export interface Call {
  /** With its sigil: `@name` for a direct call, `%name` for one through a pointer. */
  callee: string;
  /** The text of each argument, with its type and attributes. */
  parameters: string[];
  /** The name of what it gives, unless that is void. */
  result: string | undefined;
}

const METADATA = /^(!\d+) = (?:distinct )?!(DI\w+)\((.*)\)$/gm;
/** A loop's node lists itself, and then where it begins. */
const LOOP = /^(!\d+) = distinct !\{\1, (!\d+)/gm;
const CALL = /^ {2}(?:(?<result>\S+) = )?call [^@%]*?(?<callee>[@%](?:[\w.$-]+|"[^"]*"))\(/;

/** The place of each `!dbg` or `!llvm.loop` reference that lies in `file`. */
export function readPlaces(ir: string, file: string): Map<string, Place> {
  const nodes = [...ir.matchAll(METADATA)];
  const fieldsOf = new Map(nodes.map(([, id, , fields]) => [id, fields]));
  const follow = (fields: string, name: string) =>
    fieldsOf.get(fields.match(`\\b${name}: (!\\d+)`)?.[1] ?? "") ?? "";
  const places = new Map<string, Place>();
  for (const [, id, kind, fields] of nodes) {
    const scope = kind === "DILocation" ? follow(fields, "scope") : fields;
    if (!follow(scope, "file").startsWith(`filename: "${file}"`)) continue;
    const line = Number(fields.match(/\bline: (\d+)/)?.[1]);
    if (line) places.set(id, { line, column: Number(fields.match(/column: (\d+)/)?.[1] ?? 1) });
  }
  for (const [, id, start] of ir.matchAll(LOOP)) {
    const place = places.get(start);
    if (place) places.set(id, place);
  }
  return places;
}

export function placeOf(row: string, places: Map<string, Place>): Place | undefined {
  return places.get(row.match(/ !dbg (!\d+)/)?.[1] ?? "");
}

/** The items of the list that `text` begins with, up to its closing bracket. */
function splitList(text: string): string[] {
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|[,()[\]{}]/g)) {
    if (depth === 0 && (token === "," || token === ")")) {
      items.push(text.slice(start, index).trim());
      start = index + 1;
      if (token === ")") break;
    } else if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
  }
  return items.filter(Boolean);
}

export function readCall(row: string): Call | undefined {
  const match = row.match(CALL);
  if (!match?.groups) return undefined;
  const { callee, result } = match.groups;
  return { callee, result, parameters: splitList(row.slice(match[0].length)) };
}

/** The members of each struct and union, by its name. */
export function readTypes(ir: string): Map<string, string> {
  return new Map([...ir.matchAll(/^(%\S+) = type (.*)/gm)].map(([, name, body]) => [name, body]));
}

/** How many numbers and pointers a value of that type is made of. */
export function countScalars(type: string, types: Map<string, string>): number {
  const [, length, element] = type.match(/^\[(\d+) x (.*)\]$/) ?? [];
  if (element) return Number(length) * countScalars(element, types);
  const members = (types.get(type) ?? type).match(/^<?\{(.*)\}>?$/)?.[1];
  if (members === undefined) return 1;
  return splitList(`${members})`).reduce((sum, each) => sum + countScalars(each, types), 0);
}

/** The place of the first instruction that uses a function or a variable. */
export function firstUse(ir: string, name: string, places: Map<string, Place>): Place | undefined {
  const uses = (row: string) => row.match(/@[\w.$]+/g)?.includes(`@${name}`);
  const rows = ir.split("\n").filter((row) => row.startsWith(" ") && uses(row));
  return rows.map((row) => placeOf(row, places)).find(Boolean);
}

/** The definition of `main`, which Clang renames if it takes two arguments. */
export function findMain(ir: string, places: Map<string, Place>) {
  const match = ir.match(/^define .*?(\S+) @(?:main|__main_argc_argv)\((.*)$/m);
  if (!match) return undefined;
  const [row, result, rest] = match;
  const types = splitList(rest).map((parameter) => parameter.split(" ")[0]);
  return { type: `${result}(${types})`, line: placeOf(row, places)?.line };
}
