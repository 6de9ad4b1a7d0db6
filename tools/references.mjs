// Usage: npm run references
// Writes the entries of the three references from the doc comments of the public headers and of the
// package's types. A page asks for entries with `<!-- entries: NAME... -->`, and they fill it up to
// `<!-- /entries -->`. The rest of each page is written by hand.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fillPage, PAGES } from "./references/pages.mjs";
import { root } from "./toolchain/paths.mjs";
import { run } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

await main(async () => {
  await run(process.execPath, ["tools/build-package.mjs"]);
  for (const page of PAGES) await writeFile(join(root, page.path), await fillPage(page));
});
