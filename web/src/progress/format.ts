// The save: a tree of parts as plain JSON data, and back. docs/saves.md describes it. Names are
// values and never keys, so any text is safe as one. Loading builds a new tree, and so a save that
// is refused leaves nothing behind.
import { describe } from "../base/values.ts";
import { Countdown, KINDS, type Kind, type Start } from "./countdown.ts";
import { describePath, MAX_DEPTH, type Part, type Parts, type Tree } from "./parts.ts";
import { fromText, toText } from "./results.ts";

const VERSION = 1;

/** A part has `result`, or `timedOut`, or else any of the fields after those. */
interface SavedPart {
  name: string;
  result?: string;
  timedOut?: string;
  wait?: Kind;
  left?: number;
  /** Its place among the save's timers, oldest first. */
  order?: number;
  length?: number;
  /** A list of paths and start values, as the text of a result. */
  starts?: string;
  parts?: SavedPart[];
}

export interface Save {
  version: number;
  parts: SavedPart[];
  checksum: string;
}

/** In a fixed order, since a database may hand an object back with its keys in another. */
const FIELDS = "name result timedOut wait left order length starts parts".split(" ");

/** A wait with more time left than this is one for ever, and has nothing to go on from. */
const FOR_EVER = 1e100;

/** 32-bit FNV-1a, over UTF-16 code units. */
function checksumOf(parts: unknown): string {
  const text = JSON.stringify(parts, FIELDS);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

// Saving

function saveCountdown({ kind, left, age, length, starts }: Countdown): Partial<SavedPart> {
  const timer = { wait: kind, left, order: age };
  if (!kind.startsWith("tween")) return timer;
  return { ...timer, length, starts: toText([...starts], () => "A tween's start value") };
}

/** Leaves out parts that have nothing to go on from. Those with a countdown are added to `timed`. */
function saveParts(parts: Parts | undefined, timed: SavedPart[]): SavedPart[] {
  const list: SavedPart[] = [];
  for (const [name, { ending, countdown, parts: inside }] of parts ?? []) {
    const saved: SavedPart = { name, ...ending };
    countdown?.refresh();
    if (countdown?.hasBegun && countdown.left < FOR_EVER)
      timed.push(Object.assign(saved, saveCountdown(countdown)));
    const inner = saveParts(inside, timed);
    if (inner.length > 0) saved.parts = inner;
    if (ending || saved.wait || saved.parts) list.push(saved);
  }
  return list;
}

export function save(tree: Tree): Save {
  const timed: SavedPart[] = [];
  const parts = saveParts(tree.parts, timed);
  // Ages grow with playing time, and only their order matters.
  timed.sort((a, b) => Number(a.order) - Number(b.order));
  for (const [order, part] of timed.entries()) part.order = order;
  return { version: VERSION, parts, checksum: checksumOf(parts) };
}

// Loading

type Fields = Partial<Record<string, unknown>>;

const refusal = (cause: string) => new Error(`The save cannot be loaded: ${cause}`);

function damaged(path: string[], field: string, value: unknown): Error {
  const owner = path.length > 0 ? `the part ${describePath(path)}` : "it";
  return refusal(`it is damaged, as ${owner} has ${describe(value)} for its ${field}`);
}

function readNumber(saved: Fields, field: string, path: string[], limit = Infinity): number {
  const value = saved[field];
  if (typeof value === "number" && value >= 0 && value < limit) return value;
  throw damaged(path, field, value);
}

/** The value in a field that holds the text of a result. */
function readValue(saved: Fields, field: string, path: string[]): unknown {
  const text = saved[field];
  try {
    if (typeof text === "string") return fromText(text);
  } catch {
    // Refused below.
  }
  throw damaged(path, field, text);
}

function loadCountdown(saved: Fields, path: string[]): Countdown {
  const kind = KINDS.find((each) => each === saved.wait);
  if (!kind) throw damaged(path, "wait", saved.wait);
  const countdown = new Countdown(kind);
  countdown.hasBegun = true;
  countdown.left = readNumber(saved, "left", path, FOR_EVER);
  countdown.age = Math.floor(readNumber(saved, "order", path, 2 ** 32));
  if (!kind.startsWith("tween")) return countdown;
  countdown.length = readNumber(saved, "length", path);
  const starts = readValue(saved, "starts", path);
  if (!Array.isArray(starts) || !starts.every(Array.isArray)) throw damaged(path, "starts", starts);
  for (const [key, start] of starts as [string, Start][]) countdown.starts.set(key, start);
  return countdown;
}

function loadPart(saved: Fields, path: string[], tree: Tree): Part {
  if (path.length > MAX_DEPTH) throw refusal(`its parts are nested more than ${MAX_DEPTH} deep`);
  const { result, timedOut } = saved;
  if (result !== undefined) {
    readValue(saved, "result", path);
    return { ending: { result: result as string } };
  }
  if (typeof timedOut === "string") return { ending: { timedOut } };
  const countdown = saved.wait === undefined ? undefined : loadCountdown(saved, path);
  if (countdown) tree.nextAge = Math.max(tree.nextAge, countdown.age + 1);
  return { countdown, parts: loadParts(saved.parts, path, tree, new Map()) };
}

/** Some databases drop an empty list, so there may be none. */
function loadParts(list: unknown = [], path: string[], tree: Tree, parts: Parts): Parts {
  if (!Array.isArray(list)) throw damaged(path, "list of parts", list);
  for (const saved of list) {
    const name = saved?.name;
    if (typeof name !== "string" || parts.has(name)) throw damaged(path, "next part's name", name);
    parts.set(name, loadPart(saved, [...path, name], tree));
  }
  return parts;
}

function parse(text: string): unknown {
  try {
    // An editor may have put a byte order mark in front.
    return JSON.parse(text.trimStart());
  } catch (error) {
    throw refusal(`it is cut short, or is not JSON (${(error as Error).message})`);
  }
}

/** `given` is what `save` gave, or the JSON text of that. With nothing, the tree is empty. */
export function load(given: unknown): Tree {
  const tree: Tree = { parts: new Map(), nextAge: 0 };
  if (given === undefined || given === null) return tree;
  const saved = typeof given === "string" ? parse(given) : given;
  const { version, parts, checksum } = (saved ?? {}) as Fields;
  if (version === undefined)
    throw refusal(`${describe(saved)} is not a save, as it has no version`);
  if (Number.isInteger(version) && (version as number) > VERSION) {
    throw refusal(`it has version ${version}, and this Framewise reads up to version ${VERSION}`);
  }
  if (version !== VERSION) throw damaged([], "version", version);
  loadParts(parts, [], tree, tree.parts);
  // What is hashed is the tree, so a field that the loader has ignored is never walked into.
  if (checksum !== checksumOf(saveParts(tree.parts, []))) {
    throw refusal("it is damaged or cut short, as its checksum does not match");
  }
  return tree;
}
