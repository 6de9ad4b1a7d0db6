// The small game in C++20, and the ways in which the tests build it.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HEADER_WARNINGS } from "../../tools/native/builds.mjs";
import { writeTwoFiles } from "../../tools/package/amalgamate.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { buildConsumer, copyFixture, outputOf } from "./consumers.mjs";

export const BARE = ["-fno-exceptions", "-fno-rtti"];
export const GAME_OUTPUT = "caught 404, ~local, won after 3.0 s\n";

export const copyGame = () => copyFixture("cmake/coroutines", scratchFolder("game"));

/** Builds the game and the tests of tests/cpp, with neither exceptions nor RTTI. */
export function buildBare(prefix, define, options) {
  const found = { framewise_DIR: join(prefix, "lib/cmake/framewise"), CHECKOUT: root };
  const CMAKE_CXX_FLAGS = [...HEADER_WARNINGS, ...BARE].join(" ");
  return buildConsumer("coroutines", { ...found, CMAKE_CXX_FLAGS, ...define }, options);
}

/** Builds the game with the commands that the docs give for that compiler, and returns its output. */
export async function playBesideTwoFiles(compiler, [program, ...args], options) {
  const cwd = await copyGame();
  await writeTwoFiles(cwd);
  const game = await readFile(join(cwd, "game.cpp"), "utf8");
  await writeFile(join(cwd, "game.cpp"), game.replace(/<framewise\/(.*)>/, '"$1"'));
  const page = await readFile(join(root, "docs/cpp.md"), "utf8");
  const commands = page.match(new RegExp(`^${compiler} .*framewise\\.c\\n.*`, "m"))[0];
  await capture("sh", ["-ec", `${commands} ${HEADER_WARNINGS.join(" ")}`], { cwd, ...options });
  return outputOf(program, args, { cwd });
}
