import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import * as framewise from "framewise";
import { root } from "../../../tools/toolchain/paths.mjs";
import { attempt } from "../../../tools/toolchain/process.mjs";

test("yield* gives exact types, and mistakes do not compile", async () => {
  const tsc = [
    "node_modules/typescript/bin/tsc",
    "--project",
    "tests/wasm/api/types/package.tsconfig.json",
  ];
  assert.deepEqual(await attempt(process.execPath, tsc), { code: 0, stdout: "", stderr: "" });
});

test("the reference names every export", async () => {
  const reference = await readFile(join(root, "docs/js-reference.md"), "utf8");
  assert.deepEqual(
    Object.keys(framewise).filter((name) => !new RegExp(`\`${name}\\b`).test(reference)),
    [],
  );
});

test("every declaration has a doc comment", async () => {
  const folder = join(root, "web/dist/types/index");
  const files = (await readdir(folder, { recursive: true })).filter((name) =>
    name.endsWith(".d.ts"),
  );
  const declaration =
    /^(export (?!\{)| {4}(?!#private|set |readonly name =|.*\[Key in |\}|\/\*\*)\S)/;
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
