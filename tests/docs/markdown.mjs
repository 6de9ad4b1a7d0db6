import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { projectFiles } from "../../tools/toolchain/files.mjs";
import { root } from "../../tools/toolchain/paths.mjs";

const FENCE = /^(?<indent> *)(?<ticks>`{3,})(?<language>\S*).*\n(?<code>[\s\S]*?)^ *\k<ticks> *$/gm;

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

/** Every Markdown page of the project, as `{ path, text }`. */
export async function readPages() {
  const read = async (path) => ({ path, text: await readFile(join(root, path), "utf8") });
  return Promise.all((await projectFiles(/\.md$/)).map(read));
}

/**
 * A page's fenced blocks. `marker` is the text of a comment just above one, and `output` is the
 * block that follows it after a line "Output:". The blocks between `<!-- languages -->` and
 * `<!-- /languages -->` have the same `group`, and share an output that follows the group.
 */
export function codeBlocks(text) {
  const blocks = [];
  let end = 0;
  let group;
  for (const { 0: fence, index, groups } of text.matchAll(FENCE)) {
    const above = text.slice(end, index).trim();
    const code = groups.code.replaceAll(new RegExp(`^${groups.indent}`, "gm"), "");
    const line = text.slice(0, index).split("\n").length;
    end = index + fence.length;
    if (above === "Output:" && blocks.length > 0) {
      blocks.at(-1).output = code;
    } else if (group && /^<!-- \/languages -->\s+Output:$/.test(above)) {
      for (const block of blocks) if (block.group === group) block.output ??= code;
      group = undefined;
    } else {
      const edge = above.match(/^ *<!-- \/?languages -->$/gm)?.at(-1);
      if (edge) group = edge.includes("/") ? undefined : line;
      const marker = above.match(/<!-- (browser|file: .*) -->$/)?.[1];
      blocks.push({ language: groups.language, code, line, marker, group });
    }
  }
  return blocks;
}

/** A page without its code, in blocks or inline. Lines keep their numbers. */
export const proseOf = (text) =>
  text.replaceAll(FENCE, (fence) => fence.replaceAll(/.+/g, "")).replaceAll(/`[^`\n]*`/g, "code");

/** The path of the file that a block is an excerpt of, if it is one. */
export const excerptSource = ({ marker }) => marker?.match(/^file: (.+)/)?.[1];

/** Whether a block is a whole program. */
export const isProgram = (block) => !excerptSource(block) && !NOT_PROGRAMS.includes(block.language);

/** The targets of a page's links and images. */
export function linkTargets(text) {
  const links = proseOf(text).matchAll(
    /\]\(([^)\s]+)|\b(?:src|href)="([^"]+)"|^\[[^\]]+\]: +(\S+)/gm,
  );
  return [...links].map(([, inline, html, reference]) => inline ?? html ?? reference);
}

/** The text of each of a page's headings. */
export function headings(text) {
  return [...text.replaceAll(FENCE, "").matchAll(/^#+ +(.*)/gm)].map(([, heading]) => heading);
}

/** The anchors that GitHub gives a page's headings. */
export function anchors(text) {
  return headings(text).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}
