import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { configureWithCMake } from "../../tools/toolchain/cmake.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { freshClone, installLibrary, scratchFolder } from "../support/outside.mjs";
import { buildConsumer, GAME_OUTPUT, outputOf, version } from "./consumers.mjs";

async function testsIn(build) {
  const listing = await outputOf("ctest", ["--test-dir", build, "--show-only=json-v1"]);
  return JSON.parse(listing).tests.map(({ name }) => name);
}

for (const kind of ["static", "shared"]) {
  test(`find_package gives the three targets and the version of a ${kind} library`, async () => {
    const build = await buildConsumer("installed", {
      CMAKE_PREFIX_PATH: await installLibrary(kind),
    });
    assert.equal(await outputOf(join(build, "game")), GAME_OUTPUT);
    assert.equal(await outputOf(join(build, "standard_only")), GAME_OUTPUT);
    assert.equal(await outputOf(join(build, "core_only")), "core alone\n");
    assert.equal(await readFile(join(build, "version.txt"), "utf8"), version.split("-")[0]);
  });
}

test("BUILD_TESTING=OFF leaves out the tests and the examples", async () => {
  const define = { BUILD_TESTING: "OFF" };
  const build = await configureWithCMake({ build: scratchFolder("build"), define });
  const folders = await readdir(build);
  assert.deepEqual(
    ["lib", "tests", "examples"].filter((name) => folders.includes(name)),
    ["lib"],
  );
});

test("a project that asks for version 0.1 accepts a later release", async () => {
  const source = await freshClone();
  await writeFile(join(source, "package.json"), '{ "version": "2.3.0" }');
  const define = { BUILD_TESTING: "OFF" };
  const build = await configureWithCMake({ source, build: join(source, "build"), define });
  const script = join(build, "ask.cmake");
  const ask = `include(framewise-config-version.cmake)\nmessage(STATUS \${PACKAGE_VERSION_COMPATIBLE})`;
  await writeFile(script, ask);
  const wanted = ["-DPACKAGE_FIND_VERSION=0.1", "-DPACKAGE_FIND_VERSION_MAJOR=0"];
  assert.equal(await outputOf("cmake", [...wanted, "-P", script], { cwd: build }), "-- TRUE\n");
});

describe("as a subdirectory", () => {
  let build;
  before(async () => {
    build = await buildConsumer("vendored", { FRAMEWISE_DIR: root });
  });

  test("it links and runs", async () => {
    assert.equal(await outputOf(join(build, "game")), GAME_OUTPUT);
  });

  test("it adds no test to the parent's", async () => {
    assert.deepEqual(await testsIn(build), ["game"]);
  });

  test("it gives the parent include paths, stack probes and no other flag", async () => {
    const commands = JSON.parse(await readFile(join(build, "compile_commands.json"), "utf8"));
    const { command } = commands.find(({ file }) => file.endsWith("game.c"));
    const flags = command.match(/ -(D|O|W|f|g|m|std)\S*/g) ?? [];
    // Apple's compiler probes unasked.
    assert.deepEqual(flags, process.platform === "darwin" ? [] : [" -fstack-clash-protection"]);
  });

  test("it stays out of the parent's installation", async () => {
    const prefix = scratchFolder("prefix");
    await outputOf("cmake", ["--install", build, "--prefix", prefix]);
    assert.deepEqual(await readdir(prefix), ["bin"]);
  });
});
