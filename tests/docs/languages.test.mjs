// The comments that say which language a part of a page is for. CONTRIBUTING.md gives the rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { codeBlocks, proseOf, readPages } from "../../tools/markdown.mjs";

const KNOWN = /^(languages|only:( (c|cpp|js))+|\/languages|\/only)$/;
const GROUPS = /^(c cpp|(c|cpp|c cpp) (js|ts))$/;

function* commentMistakes(text) {
  const open = [];
  for (const [index, line] of proseOf(text).split("\n").entries()) {
    const at = `line ${index + 1}`;
    // Markdown takes all of a line that begins with a comment as HTML.
    if (/^ *([-*] +)?<!--.*?-->\s*\S/.test(line)) yield `${at}: text follows a leading comment`;
    for (const [, comment] of line.matchAll(/<!-- *(.*?) *-->/g)) {
      const [, closes, name] = comment.match(/^(\/?)(languages|only)\b/) ?? [];
      if (!name) continue;
      if (!KNOWN.test(comment)) yield `${at}: unknown comment "${comment}"`;
      if (!closes) open.push({ name, at });
      else if (open.pop()?.name !== name) yield `${at}: "${comment}" closes nothing`;
    }
  }
  for (const { name, at } of open) yield `${at}: "${name}" is not closed`;
}

function* groupMistakes(text) {
  const blocks = codeBlocks(text);
  for (const group of new Set(blocks.flatMap((block) => block.group ?? []))) {
    const languages = blocks.filter((block) => block.group === group).map((b) => b.language);
    if (!GROUPS.test(languages.join(" "))) yield `line ${group}: a group of ${languages}`;
  }
}

const mistakes = (text) => [...commentMistakes(text), ...groupMistakes(text)];
const fence = (language, code = "") => `\`\`\`${language}\n${code}\n\`\`\``;
const group = (...parts) => ["<!-- languages -->", ...parts, "<!-- /languages -->"].join("\n");

for (const { path, text } of await readPages()) {
  test(`${path} marks its languages properly`, () => assert.deepEqual(mistakes(text), []));
}

test("a group's output is expected of each of its programs that has none of its own", () => {
  const own = [fence("cpp"), "Output:", fence("text", "own")];
  const page = [
    fence("c"),
    group(fence("c"), ...own, fence("js")),
    "Output:",
    fence("text", "all"),
  ];
  assert.deepEqual(
    codeBlocks([...page, fence("js")].join("\n\n")).map(({ output }) => output),
    [undefined, "all\n", "own\n", "all\n", undefined],
  );
});

test("mistakes in the comments are found", () => {
  const pages = [
    group(fence("js"), fence("c")),
    group(fence("c")),
    "<!-- only: c -->\nText",
    "Text\n<!-- /only -->",
    "<!-- only: rust -->\nText\n<!-- /only -->",
    "<!-- only: c --> Text <!-- /only -->",
  ];
  for (const page of pages) assert.equal(mistakes(page).length, 1, page);
});
