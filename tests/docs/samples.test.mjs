// Compiles and runs the code in the README and the manual. CONTRIBUTING.md gives the rules.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { codeBlocks, excerptSource, isProgram, readPages } from "../../tools/markdown.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { checkProgram } from "./runners.mjs";

const unindented = (code) => code.trim().replaceAll(/^ +/gm, "");

async function checkExcerpt({ code }, path) {
  const file = await readFile(join(root, path), "utf8");
  assert.ok(unindented(file).includes(unindented(code)), `${path} does not contain:\n${code}`);
}

for (const { path, text } of await readPages()) {
  for (const block of codeBlocks(text)) {
    const source = excerptSource(block);
    if (source) {
      test(`${path}:${block.line} is an excerpt of ${source}`, () => checkExcerpt(block, source));
    } else if (isProgram(block)) {
      test(`${path}:${block.line} runs`, { timeout: 120_000 }, (t) => checkProgram(block, t));
    }
  }
}
