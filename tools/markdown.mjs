// Reads the project's Markdown, for the tests of its samples and links and for the manual's site.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { projectFiles } from "./toolchain/files.mjs";
import { root } from "./toolchain/paths.mjs";

const FENCE =
  /^(?<indent> *)(?<ticks>`{3,})(?<language>\S*)(?<info>.*)\n(?<code>[\s\S]*?)^ *\k<ticks> *$/gm;

/** Any other language must be run or be an excerpt, so no sample escapes by how it is labelled. */
const NOT_PROGRAMS = [
  "",
  "cmake",
  "csharp",
  "css",
  "diff",
  "html",
  "json",
  "mermaid",
  "sh",
  "text",
];

/**
 * @typedef {object} Block
 * @property {string} language
 * @property {string} code
 * @property {number} line That of its opening fence.
 * @property {boolean} isSignature It is one that `npm run references` has taken from the code.
 * @property {string} [marker]
 * @property {string} [output]
 * @property {number} [group]
 */

/** Every Markdown page of the project, as `{ path, text }`. */
export async function readPages() {
  /** @param {string} path */
  const read = async (path) => ({ path, text: await readFile(join(root, path), "utf8") });
  return Promise.all((await projectFiles(/\.md$/)).map(read));
}

/**
 * A page's fenced blocks. `marker` is the text of a comment just above one, and `output` is the
 * block that follows it after a line "Output:". The blocks between `<!-- languages -->` and
 * `<!-- /languages -->` have the same `group`, and share an output that follows the group.
 * @param {string} text
 */
export function codeBlocks(text) {
  /** @type {Block[]} */
  const blocks = [];
  let end = 0;
  /** @type {number | undefined} */
  let group;
  for (const { 0: fence, index, groups = {} } of text.matchAll(FENCE)) {
    const above = text.slice(end, index).trim();
    const code = groups.code.replaceAll(new RegExp(`^${groups.indent}`, "gm"), "");
    const line = text.slice(0, index).split("\n").length;
    end = index + fence.length;
    if (above === "Output:" && blocks.length > 0) {
      blocks[blocks.length - 1].output = code;
    } else if (group && /^<!-- \/languages -->\s+Output:$/.test(above)) {
      for (const block of blocks) if (block.group === group) block.output ??= code;
      group = undefined;
    } else {
      const edge = above.match(/^ *<!-- \/?languages -->$/gm)?.at(-1);
      if (edge) group = edge.includes("/") ? undefined : line;
      const marker = above.match(/<!-- (browser|file: .*) -->$/)?.[1];
      const isSignature = groups.info === " signature";
      blocks.push({ language: groups.language, code, line, isSignature, marker, group });
    }
  }
  return blocks;
}

/**
 * A page without its code, in blocks or inline. Lines keep their numbers.
 * @param {string} text
 */
export const proseOf = (text) =>
  text.replaceAll(FENCE, (fence) => fence.replaceAll(/.+/g, "")).replaceAll(/`[^`\n]*`/g, "code");

/**
 * The path of the file that a block is an excerpt of, if it is one.
 * @param {Block} block
 */
export const excerptSource = ({ marker }) => marker?.match(/^file: (.+)/)?.[1];

/**
 * Whether a block is a whole program.
 * @param {Block} block
 */
export const isProgram = (block) =>
  !block.isSignature && !excerptSource(block) && !NOT_PROGRAMS.includes(block.language);

/**
 * The targets of a page's links and images.
 * @param {string} text
 */
export function linkTargets(text) {
  const links = proseOf(text).matchAll(
    /\]\(([^)\s]+)|\b(?:src|href)="([^"]+)"|^\[[^\]]+\]: +<?([^\s>]+)/gm,
  );
  return [...links].map(([, inline, html, reference]) => inline ?? html ?? reference);
}

/**
 * The text of each of a page's headings.
 * @param {string} text
 */
export function headings(text) {
  return [...text.replaceAll(FENCE, "").matchAll(/^#+ +(.*)/gm)].map(([, heading]) => heading);
}

/**
 * Gives a function that turns a page's headings, in order, into the anchors that GitHub gives them.
 * @returns {(heading: string) => string}
 */
export function anchorMaker() {
  const uses = new Map();
  return (heading) => {
    const anchor = heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const earlier = uses.get(anchor) ?? 0;
    uses.set(anchor, earlier + 1);
    return earlier ? `${anchor}-${earlier}` : anchor;
  };
}

/** @param {string} text */
export const anchors = (text) => headings(text).map(anchorMaker());
