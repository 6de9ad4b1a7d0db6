import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { WARNINGS } from "../../tools/native/builds.mjs";
import { writeTwoFiles } from "../../tools/package/amalgamate.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { copyFixture, outputOf } from "./consumers.mjs";

// This is also what finds two static names that would clash in a unity build.
test("one command writes the files, and `cc game.c framewise.c -lm` builds a game", async () => {
  const cwd = scratchFolder("two files");
  await capture("npm", ["run", "two-files", "--", cwd]);
  assert.deepEqual(await readdir(cwd), ["framewise.c", "framewise.h", "framewise.hpp"]);
  await copyFixture("two-files", cwd);
  await capture("cc", [...WARNINGS, "game.c", "framewise.c", "-lm"], { cwd });
  assert.equal(await outputOf(join(cwd, "a.out")), "knock knock\n");
});

test("a C++ compiler is told that framewise.c is C", async () => {
  const [, source] = await writeTwoFiles(scratchFolder("two files"));
  await assert.rejects(capture("c++", ["-E", "-o", `${source}.i`, source]), /framewise\.c is C/);
});
