import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import * as framewise from "framewise";
import * as progress from "framewise/progress";
import * as testing from "framewise/testing";
import { root } from "../../../tools/toolchain/paths.mjs";
import { attempt } from "../../../tools/toolchain/process.mjs";

const require = createRequire(import.meta.url);
/** TypeScript 5 is here already, as a part of arethetypeswrong. */
const COMPILERS = { 5: createRequire(require.resolve("@arethetypeswrong/core")), 7: require };

for (const [major, from] of Object.entries(COMPILERS)) {
  test(`under TypeScript ${major} types are exact, and mistakes do not compile`, async () => {
    const manifest = from.resolve("typescript/package.json");
    assert.ok(from(manifest).version.startsWith(`${major}.`));
    const project = "tests/wasm/api/types/package.tsconfig.json";
    const tsc = [join(manifest, "../bin/tsc"), "--project", project];
    assert.deepEqual(await attempt(process.execPath, tsc), { code: 0, stdout: "", stderr: "" });
  });
}

test("the reference names every export", async () => {
  const reference = await readFile(join(root, "docs/js-reference.md"), "utf8");
  assert.deepEqual(
    Object.keys({ ...framewise, ...progress, ...testing }).filter(
      (name) => !new RegExp(`\`${name}\\b`).test(reference),
    ),
    [],
  );
});

test("every declaration has a doc comment", async () => {
  const folder = join(root, "web/dist/types/index");
  const files = (await readdir(folder, { recursive: true })).filter((name) =>
    name.endsWith(".d.ts"),
  );
  // A line with `infer`, `Subscribe` or a leading rest is a pattern in a type, and no member.
  const declaration =
    /^(export (?!\{)| {4}(?!.*(infer \w+|: Subscribe;)|#private|set |readonly name =|.*\[Key in |\}|\.\.\.|\/\*\*)\S)/;
  const bare = [];
  for (const file of files) {
    const lines = (await readFile(join(folder, file), "utf8")).split("\n");
    bare.push(
      ...lines.filter((line, index) => declaration.test(line) && !lines[index - 1]?.endsWith("*/")),
    );
  }
  assert.ok(files.length > 10);
  assert.deepEqual(bare, []);
});
