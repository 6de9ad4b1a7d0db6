import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { test } from "node:test";
import { writeTwoFiles } from "../../../tools/package/amalgamate.mjs";
import { scratchFolder } from "../../support/outside.mjs";
import { useSite } from "./support.mjs";

const visit = await useSite();

test("the site offers today's C library as files to download", async (t) => {
  const { page } = await visit(t);
  await page.getByRole("button", { name: "C library" }).click();
  for (const path of await writeTwoFiles(scratchFolder("two files"))) {
    const name = basename(path);
    const link = page.getByRole("link", { name, exact: true });
    const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
    assert.equal(download.suggestedFilename(), name);
    assert.ok((await readFile(await download.path())).equals(await readFile(path)), name);
  }
});
