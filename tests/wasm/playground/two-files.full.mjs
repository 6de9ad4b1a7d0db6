import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { test } from "node:test";
import { codeBlocks } from "../../../tools/markdown.mjs";
import { writeTwoFiles } from "../../../tools/package/amalgamate.mjs";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { scratchFolder } from "../../support/outside.mjs";
import { useSite } from "./support.mjs";

const visit = await useSite();

test("the site offers today's C library, and its command builds the README's program", async (t) => {
  const site = await visit(t);
  await site.press("C library");
  const command = await site.page.locator("#library code").innerText();
  const zip = await site.download("framewise.zip");
  const cwd = scratchFolder("downloaded library");
  await capture("cmake", ["-E", "tar", "xf", await zip.path()], { cwd });
  for (const path of await writeTwoFiles(scratchFolder("two files"))) {
    const downloaded = await readFile(join(cwd, "framewise", basename(path)));
    assert.ok(downloaded.equals(await readFile(path)), path);
  }

  const blocks = codeBlocks(await readFile(join(root, "README.md"), "utf8"));
  const { code, output } = blocks.find(({ language }) => language === "c");
  await writeFile(join(cwd, "game.c"), code);
  await capture("sh", ["-c", command], { cwd });
  assert.equal(await capture("./a.out", [], { cwd }), output);
});
