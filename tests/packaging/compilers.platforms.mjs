// Consumers of the C library that need more than CMake and one C compiler.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { HEADER_WARNINGS, WARNINGS } from "../../tools/native/builds.mjs";
import { namesDeclaredIn } from "../../tools/native/declarations.mjs";
import { findEmscripten } from "../../tools/toolchain/emscripten.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { freshClone, installLibrary } from "../support/outside.mjs";
import { buildConsumer, copyFixture, GAME_OUTPUT, outputOf, version } from "./consumers.mjs";

const COMPILERS = [
  ["gcc", "-xc", "-std=c11"],
  ["clang", "-xc", "-std=c11"],
  ["g++", "-xc++", "-std=c++17"],
  ["clang++", "-xc++", "-std=c++17"],
];

const prefixes = {};
for (const kind of ["static", "shared", "wasm"]) prefixes[kind] = await installLibrary(kind);

const include = join(prefixes.static, "include");
const headers = (await readdir(include, { recursive: true }))
  .filter((path) => path.endsWith(".h"))
  .map((path) => join(include, path));

async function pkgConfig(kind, ...args) {
  const env = { ...process.env, PKG_CONFIG_PATH: join(prefixes[kind], "lib/pkgconfig") };
  return (await capture("pkg-config", [...args, "framewise"], { env })).trim().split(/\s+/);
}

/** The symbols that both libraries offer to the linker. */
async function definedSymbols(kind, suffix, ...flags) {
  const files = ["core", "standard"].map((layer) => `lib/libframewise_${layer}${suffix}`);
  const args = [...flags, "--defined-only", "--format=just-symbols", ...files];
  return (await capture("nm", args, { cwd: prefixes[kind] })).trim().split("\n");
}

describe("pkg-config", () => {
  test("gives the version", async () => {
    assert.deepEqual(await pkgConfig("static", "--modversion"), [version.split("-")[0]]);
  });

  test("gives the flag that keeps a large local from stepping over a guard", async () => {
    assert.ok((await pkgConfig("static", "--cflags")).includes("-fstack-clash-protection"));
  });

  for (const kind of ["static", "shared"]) {
    for (const [compiler, ...language] of COMPILERS) {
      test(`links ${compiler} ${language[1]} to the ${kind} library, with no warning`, async () => {
        const cwd = await copyFixture("c");
        const flags = await pkgConfig(kind, "--cflags", "--libs");
        const runPath = `-Wl,-rpath,${prefixes[kind]}/lib`;
        await capture(compiler, [...language, ...HEADER_WARNINGS, "game.c", ...flags, runPath], {
          cwd,
        });
        assert.equal(await outputOf(join(cwd, "a.out")), GAME_OUTPUT);
      });
    }
  }
});

for (const [compiler, ...language] of COMPILERS) {
  // Clang calls an inline function unused only when its header is the main file, as it is here.
  const flags = ["-fsyntax-only", "-Wno-unused-function", "-I", include];
  test(`each installed header compiles by itself with ${compiler} ${language[1]}`, () =>
    capture(compiler, [...language, ...HEADER_WARNINGS, ...flags, ...headers]));
}

test("a C++ plugin of a C host keeps each coroutine's exceptions apart", async () => {
  const cwd = await copyFixture("plugin");
  const flags = await pkgConfig("shared", "--cflags", "--libs");
  flags.push(`-Wl,-rpath,${prefixes.shared}/lib`);
  const tests = join(root, "tests/native");
  const plugin = [`-I${tests}/harness`, `${tests}/programs/exceptions.cpp`, "-o", "plugin.so"];
  await capture("c++", ["-std=c++17", "-shared", "-fPIC", ...plugin, ...flags], { cwd });
  await capture("cc", ["host.c", ...flags, "-ldl"], { cwd });
  const output = await outputOf(join(cwd, "a.out"), ["handlers"], { cwd });
  assert.equal(output, "the host runs\nall is well\nthe host runs\n");
});

describe("symbols", () => {
  test("the shared libraries export just what the headers declare", async () => {
    const declared = await namesDeclaredIn(headers);
    assert.ok(declared.includes("fw_runner_create"));
    const exported = await definedSymbols("shared", ".so", "--dynamic");
    const hidden = declared.filter((name) => !exported.includes(name));
    const leaked = exported.filter((name) => !declared.includes(name));
    assert.deepEqual({ hidden, leaked }, { hidden: [], leaked: [] });
  });

  test("the static libraries define nothing outside fw_", async () => {
    const symbols = await definedSymbols("static", ".a", "--extern-only");
    assert.deepEqual(
      symbols.filter((name) => !name.startsWith("fw_")),
      [],
    );
  });
});

describe("CMake", () => {
  for (const [how, define] of [
    ["find_package", { CMAKE_PREFIX_PATH: prefixes.static }],
    ["add_subdirectory", { FRAMEWISE_DIR: root }],
  ]) {
    test(`a project in C++ alone can use ${how}`, async () => {
      assert.equal(await outputOf(join(await buildConsumer("cpp", define), "game")), GAME_OUTPUT);
    });
  }

  test("FetchContent builds it from git, here optimised, with clang and no warning", async () => {
    const build = await buildConsumer("fetched", {
      FRAMEWISE_URL: await freshClone(),
      FRAMEWISE_COMMIT: "HEAD",
      CMAKE_BUILD_TYPE: "Release",
      CMAKE_C_COMPILER: "clang",
      CMAKE_C_FLAGS: ["-std=c11", ...WARNINGS].join(" "),
    });
    assert.equal(await outputOf(join(build, "game")), GAME_OUTPUT);
  });
});

describe("a plain Emscripten program gets the flags that it needs", () => {
  const runInNode = (folder) => outputOf(process.execPath, [join(folder, "game.js")]);

  // tests/wasm/api/embedding.full.mjs takes them from the target of a subdirectory.
  test("from the target", async () => {
    const define = { framewise_DIR: join(prefixes.wasm, "lib/cmake/framewise") };
    const build = await buildConsumer("installed", define, { emscripten: true });
    assert.equal(await runInNode(build), GAME_OUTPUT);
  });

  test("from pkg-config", async () => {
    const cwd = await copyFixture("c");
    const flags = await pkgConfig("wasm", "--cflags", "--libs");
    const { env } = await findEmscripten();
    await capture("emcc", ["game.c", "-o", "game.js", ...flags], { cwd, env });
    assert.equal(await runInNode(cwd), GAME_OUTPUT);
  });
});
