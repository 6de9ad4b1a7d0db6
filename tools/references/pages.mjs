// Turns declarations into the entries of a reference: a heading, the signatures, and a paragraph.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { projectFiles } from "../toolchain/files.mjs";
import { root } from "../toolchain/paths.mjs";
import { ToolError } from "../toolchain/process.mjs";
import { readDeclarations } from "./declarations.mjs";

/** @typedef {import("./declarations.mjs").Declaration} Declaration */
/** @typedef {import("./declarations.mjs").Language} Language */
/** @typedef {{ path: string, language: Language, read(): Promise<Declaration[]> }} Page */

/** @param {string} path */
const readText = (path) => readFile(join(root, path), "utf8");

/**
 * @param {RegExp} pattern
 * @param {Language} language
 */
async function readHeaders(pattern, language) {
  const texts = await Promise.all((await projectFiles(pattern)).map(readText));
  return texts.flatMap((text) => readDeclarations(text, language));
}

/**
 * What a .d.ts file exports, whether it declares that itself or takes it from another file.
 * @param {string} path
 */
async function readExports(path) {
  const text = await readText(path);
  const found = readDeclarations(text, "ts");
  for (const [, list, from] of text.matchAll(
    /^(?:import|export)(?: type)? \{(.*)\} from "(.*)\.js"/gm,
  )) {
    const others = readDeclarations(await readText(join(dirname(path), `${from}.d.ts`)), "ts");
    const isExported = (/** @type {string} */ name) =>
      list.match(/\w+/g)?.includes(name) &&
      new RegExp(`^export (type )?\\{.*\\b${name}\\b`, "m").test(text);
    found.push(...others.filter(({ name }) => isExported(name)));
  }
  return found;
}

async function readPackage() {
  const { exports } = JSON.parse(await readText("package.json"));
  const paths = Object.values(exports).flatMap((entry) => entry.import?.types ?? []);
  return (await Promise.all(paths.map(readExports))).flat();
}

/** @type {Page[]} The last needs the package to have been built. */
export const PAGES = [
  {
    path: "docs/c-reference.md",
    language: "c",
    read: () => readHeaders(/^lib\/.*include\/framewise\/(?!detail\/).*\.h$/, "c"),
  },
  {
    path: "docs/cpp-reference.md",
    language: "cpp",
    read: () => readHeaders(/^lib\/cpp\/.*\.hpp$/, "cpp"),
  },
  { path: "docs/js-reference.md", language: "ts", read: readPackage },
];

/**
 * An entry is a declaration with a comment, those that follow it directly, and their overloads.
 * @param {Declaration[]} declarations
 */
function toEntries(declarations) {
  /** @type {Declaration[][]} */
  const entries = [];
  for (const each of declarations) {
    const entry = each.follows
      ? entries.at(-1)
      : entries.find((others) => others.some(({ name }) => name === each.name));
    if (!entry) entries.push([each]);
    else if (!entry.some(({ code }) => code === each.code)) entry.push(each);
  }
  const bare = entries.filter((entry) => !entry.some(({ comment }) => comment));
  if (bare.length === 0) return entries;
  throw new ToolError(`These need a doc comment:\n${bare.map(([{ code }]) => code).join("\n")}`);
}

/**
 * A comment's indented examples are left out, since no test runs them.
 * @param {string} comment
 */
const toProse = (comment) =>
  comment
    .replaceAll(/[:.]\n(\n {4}.*)+/g, ".")
    .replaceAll(/^@returns (.)/gm, (_, first) => `Returns ${first.toLowerCase()}`)
    .replaceAll(/^@param (\w+) /gm, "\n`$1`: ")
    .replaceAll(/`[^`]*`|(<[\w/.-]+>|-?\b[-D]*FW_\w+|\bNULL\b|\bSIZE_MAX\b)/g, (all, name) =>
      name ? `\`${name}\`` : all,
    )
    .replaceAll(/^ +|\n(?=\n\n)/gm, "");

/**
 * Gives each parameter a line of its own, if the signature is too long for one.
 * @param {Declaration} declaration
 */
function layOut({ code }) {
  if (code.length <= 88 || code.includes("\n")) return code;
  let depth = 0;
  let isInList = false;
  return code.replaceAll(/=>|, |\(\)|[()<>[\]{}]/g, (token) => {
    if (token === "(" && depth === 0) isInList = true;
    depth += Number("(<[{".includes(token)) - Number(")>]}".includes(token));
    const breaks = isInList && depth === 1 && (token === "(" || token === ", ");
    if (depth === 0) isInList = false;
    return breaks ? `${token.trim()}\n    ` : token;
  });
}

/**
 * @param {Declaration[]} entry
 * @param {Language} language
 * @param {string} [owner] The class of which these are members.
 * @returns {string[]} Blocks of Markdown.
 */
function toBlocks(entry, language, owner) {
  const prefix = { c: "", cpp: `${owner ?? "fw"}::`, ts: owner ? `${owner}.` : "" }[language];
  const names = new Set(entry.map(({ name }) => `\`${prefix}${name}\``.replace(".[", "[")));
  const blocks = [`${owner ? "####" : "###"} ${[...names].join(", ")}`];
  // Each comment goes below its own declaration and the bare ones after it.
  /** @type {Declaration[][]} */
  const parts = [];
  for (const each of entry) {
    const last = parts.at(-1);
    if (last && !(each.comment && last.some(({ comment }) => comment))) last.push(each);
    else parts.push([each]);
  }
  for (const part of parts) {
    blocks.push(`\`\`\`${language} signature\n${part.map(layOut).join("\n")}\n\`\`\``);
    blocks.push(toProse(part.map(({ comment }) => comment).join("")));
  }
  const members = toEntries(entry.flatMap((each) => each.members));
  return [...blocks, ...members.flatMap((each) => toBlocks(each, language, entry[0].name))];
}

/**
 * The page's text, with its entries as the code has them now. Each entry must be asked for once.
 * @param {Page} page
 */
export async function fillPage({ path, language, read }) {
  const left = new Map(toEntries(await read()).map((entry) => [entry[0].name, entry]));
  const take = (/** @type {string} */ name) => {
    const entry = left.get(name);
    if (!entry)
      throw new ToolError(`${path} asks for "${name}" twice, or no entry begins with it.`);
    left.delete(name);
    return toBlocks(entry, language);
  };
  const text = (await readText(path)).replaceAll(
    /(<!-- entries: (.*) -->)[\s\S]*?(<!-- \/entries -->)/g,
    (_, begin, names, end) => [begin, ...names.split(" ").flatMap(take), end].join("\n\n"),
  );
  if (left.size === 0) return text;
  throw new ToolError(
    `Add these to an <!-- entries --> line of ${path}: ${[...left.keys()].join(" ")}`,
  );
}
