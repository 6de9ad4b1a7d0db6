// Compiles and runs the code in the README and the manual. CONTRIBUTING.md gives the rules.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../tools/toolchain/paths.mjs";
import { codeBlocks, readPages } from "./markdown.mjs";
import { runInBrowser, runInNode, runNatively } from "./runners.mjs";

/** Any other language must be run or be an excerpt, so no sample escapes by how it is labelled. */
const NOT_PROGRAMS = ["", "cmake", "csharp", "css", "html", "json", "mermaid", "sh", "text"];

const unindented = (code) => code.trim().replaceAll(/^ +/gm, "");

async function checkExcerpt({ code }, path) {
  const file = await readFile(join(root, path), "utf8");
  assert.ok(unindented(file).includes(unindented(code)), `${path} does not contain:\n${code}`);
}

function runnerFor({ language, marker }) {
  if (language === "c" || language === "cpp") return runNatively;
  assert.match(language, /^[jt]s$/, "Only c, cpp, js and ts can be run: make this an excerpt.");
  return marker === "browser" ? runInBrowser : runInNode;
}

async function checkProgram(sample, t) {
  const printed = await runnerFor(sample)(sample, t);
  if (sample.output !== undefined) assert.equal(printed, sample.output);
}

for (const { path, text } of await readPages()) {
  for (const block of codeBlocks(text)) {
    const source = block.marker?.match(/^file: (.+)/)?.[1];
    if (source) {
      test(`${path}:${block.line} is an excerpt of ${source}`, () => checkExcerpt(block, source));
    } else if (!NOT_PROGRAMS.includes(block.language)) {
      test(`${path}:${block.line} runs`, { timeout: 120_000 }, (t) => checkProgram(block, t));
    }
  }
}
