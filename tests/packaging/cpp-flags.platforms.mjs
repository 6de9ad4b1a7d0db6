// The C++20 layer as a program gets it, under the compilers and flags that CTest does not use.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { HEADER_WARNINGS } from "../../tools/native/builds.mjs";
import { findEmscripten } from "../../tools/toolchain/emscripten.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { installLibrary } from "../support/outside.mjs";
import { outputOf } from "./consumers.mjs";
import { BARE, buildBare, copyGame, GAME_OUTPUT, playBesideTwoFiles } from "./cpp-game.mjs";

const { env } = await findEmscripten();
const native = await installLibrary("static");

test("find_package serves, here with clang and no exceptions", async () => {
  const build = await buildBare(native, { CMAKE_CXX_COMPILER: "clang++" }, { targets: ["game"] });
  assert.equal(await outputOf(join(build, "game")), GAME_OUTPUT);
});

test("pkg-config's flags serve, and gcc's optimiser has no warning", async () => {
  const cwd = await copyGame();
  const flags = await capture("pkg-config", ["--cflags", "--libs", "framewise"], {
    env: { ...process.env, PKG_CONFIG_PATH: join(native, "lib/pkgconfig") },
  });
  const args = [
    "-std=c++20",
    "-O2",
    ...HEADER_WARNINGS,
    ...BARE,
    "game.cpp",
    ...flags.trim().split(/\s+/),
  ];
  await capture("g++", args, { cwd });
  assert.equal(await outputOf(join(cwd, "a.out")), GAME_OUTPUT);
});

test("the game builds beside the two files, with the commands that the docs give", async () => {
  assert.equal(await playBesideTwoFiles("cc", ["./a.out"]), GAME_OUTPUT);
});

// Each compiler has now met one setting of exceptions and RTTI, here or in CTest. This is the other.
for (const [compiler, ...flags] of [
  ["clang++"],
  ["g++", ...BARE],
  ["em++", "-fwasm-exceptions", "-DFW_STACKLESS"],
]) {
  test(`${[compiler, ...flags].join(" ")} has no warning`, () => {
    const includes = [`-I${native}/include`, "-Itests/native/harness", "-iquote", "lib/core"];
    const args = ["-std=c++20", "-fsyntax-only", ...HEADER_WARNINGS, ...flags, ...includes];
    return capture(compiler, [...args, "tests/cpp/stop_test.cpp"], { env });
  });
}
