// The package's WebAssembly has a small `snprintf` of its own. This fails if the library comes to use
// a conversion that it gets wrong.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { scratchFolder } from "../../support/outside.mjs";

const FOLDERS = ["lib/base", "lib/core", "lib/standard", "lib/trace", "web/binding"];

function conversionsIn(source) {
  const code = source
    .replace(/^\s*\/\/.*|'\\?.'/gm, "")
    .replace(/" PRI(\w)(\d+)/g, (_, kind, bits) => `${bits === "64" ? "ll" : ""}${kind}"`);
  const texts = code.match(/"(\\.|[^"\\\n])*"/g) ?? [];
  return texts.flatMap((text) => text.match(/%[^a-z%]*[hljzt]*[a-z%]/gi) ?? []);
}

test("the package's snprintf agrees with libc's on each conversion that the library uses", async () => {
  const conversions = new Set();
  for (const folder of FOLDERS) {
    for (const file of await readdir(join(root, folder), { recursive: true })) {
      if (!/\.[ch]$/.test(file)) continue;
      const source = await readFile(join(root, folder, file), "utf8");
      for (const conversion of conversionsIn(source)) conversions.add(conversion);
    }
  }
  assert.ok(["%g", "%.64s", "%llu"].every((conversion) => conversions.has(conversion)));
  const program = join(scratchFolder("format"), "format");
  await capture("cc", [join(root, "tests/wasm/api/fixtures/format.c"), "-o", program, "-lm"]);
  const output = await capture(program, [...conversions]);
  assert.match(output.slice(0, 1000), /^[1-9]\d* compared\n$/);
});
