// The C++20 layer with clang and no exceptions, and in WebAssembly without Asyncify.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { attempt } from "../../tools/toolchain/process.mjs";
import { installLibrary } from "../support/outside.mjs";
import { outputOf } from "./consumers.mjs";
import { buildBare, GAME_OUTPUT, playBesideTwoFiles } from "./cpp-game.mjs";
import { env, prefix } from "./emscripten.mjs";

const inNode = (path, args = []) => attempt(process.execPath, [path, ...args]);

test("with clang and no exceptions, the tests pass against the installed package", async () => {
  const build = await buildBare(await installLibrary("static"), { CMAKE_CXX_COMPILER: "clang++" });
  await outputOf(join(build, "cpp_tests"));
});

test("framewise::stackless passes the tests in WebAssembly with no Asyncify", async () => {
  const build = await buildBare(prefix, {}, { emscripten: true });
  const game = join(build, "game.js");
  assert.equal((await inNode(game)).stdout, GAME_OUTPUT);
  const module = await WebAssembly.compile(await readFile(join(build, "game.wasm")));
  const names = WebAssembly.Module.exports(module).map(({ name }) => name);
  assert.ok(names.includes("memory") && !names.some((name) => name.includes("asyncify")));
  await outputOf(process.execPath, [join(build, "cpp_tests.js")]);

  assert.match((await inNode(game, ["body"])).stderr, /fw_runner_start: the task needs a stack/);
  assert.match((await inNode(game, ["run"])).stderr, /fw_run: .*without Asyncify/);
});

test("the game builds beside the two files, with the commands that the docs give", async () => {
  const output = await playBesideTwoFiles("emcc", [process.execPath, "a.out.js"], { env });
  assert.equal(output, GAME_OUTPUT);
});
