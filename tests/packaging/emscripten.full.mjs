// Emscripten programs with flags and frame loops that the C suites do not have.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { writeTwoFiles } from "../../tools/package/amalgamate.mjs";
import { buildWithCMake } from "../../tools/toolchain/cmake.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { launchChromium, openPage, serveFolder } from "../support/browser.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { copyFixture } from "./consumers.mjs";
import { compile, env, prefix, programs, run } from "./emscripten.mjs";

describe("in Chromium, a game runs on to its end", () => {
  let browser;
  let server;
  before(async () => {
    const folder = await copyFixture("loops");
    await compile(folder, "emcc", "-O2", "loops.c", "-o", "loops.js");
    [browser, server] = await Promise.all([launchChromium(), serveFolder(folder)]);
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  for (const [loop, fragment] of [
    ["emscripten_request_animation_frame_loop", "animation"],
    ["emscripten_set_main_loop", "main"],
    ["emscripten_set_main_loop that never returns", "infinite"],
    ["emscripten_set_main_loop, with a body that sleeps", "main-sleep"],
  ]) {
    test(`under ${loop}`, async () => {
      const { page, errors } = await openPage(browser, `${server.url}#${fragment}`);
      await page.waitForFunction(() => globalThis.told.includes("end"));
      const told = await page.evaluate(() => globalThis.told.join(" "));
      assert.deepEqual([told, errors], [`${"step frame ".repeat(4)}step end`, []]);
    });
  }
});

test("a runtime that never exits, with assertions, keeps results and lets bodies sleep", async () => {
  const cwd = scratchFolder("no-exit");
  await compile(cwd, "emcc", "-sASSERTIONS", join(programs, "web_host.c"));
  assert.equal((await run(cwd, "status")).code, 7);
  const { code, stdout } = await run(cwd, "sleep");
  assert.deepEqual([code, stdout], [0, `${"inner 5 outer 5 step host ".repeat(2)}\n`]);
});

describe("where each rewind is a callback of the event loop, as in Emscripten 5", () => {
  const cwd = scratchFolder("rewinds");
  before(async () => {
    await compile(cwd, "emcc", "-sEXIT_RUNTIME", join(programs, "web_host.c"));
    const path = join(cwd, "a.out.js");
    const rewind = /(doRewind\(ptr\) \{[^}]*return )(?:func\(\)|callUserCallback\(func\));/;
    const script = await readFile(path, "utf8");
    assert.match(script, rewind);
    await writeFile(path, script.replace(rewind, "$1callUserCallback(func);"));
  });

  for (const [name, code, printed] of [
    ["exit_at_once", 3, "leaving"],
    ["exit_when_resumed", 3, "step host leaving"],
    ["exit_after_a_sleep", 3, "step host leaving"],
    ["status", 7, "step step "],
    ["nested", 0, "step 41 outer step 42 outer "],
    ["sleep", 0, "inner 5 outer 5 step host ".repeat(2)],
  ]) {
    test(`web_host ${name} ends with ${code}`, async () => {
      assert.deepEqual(await run(cwd, name), { code, stdout: `${printed}\nat exit\n`, stderr: "" });
    });
  }
});

test("the two files build with the flags that the docs give", async () => {
  const cwd = await copyFixture("two-files");
  await writeTwoFiles(cwd);
  const page = await readFile(join(root, "docs/installing.md"), "utf8");
  const args = page.match(/^emcc (game\.c framewise\.c .*)$/m)[1].split(" ");
  await capture("emcc", [...args, "-Wall", "-Wextra", "-Werror"], { cwd, env });
  assert.equal((await run(cwd)).stdout, "knock knock\n");
});

describe("what cannot work is refused by name", () => {
  test("-fwasm-exceptions", () => {
    const header = join(prefix, "include/framewise/core.h");
    const compiling = compile(root, "em++", "-fsyntax-only", "-fwasm-exceptions", "-xc++", header);
    return assert.rejects(compiling, /cannot be used with -fwasm-exceptions/);
  });

  for (const [flag, name] of [
    ["-pthread", /does not support -pthread/],
    ["-sMEMORY64", /does not support MEMORY64/],
  ]) {
    test(`${flag} in framewise_add_wasm_module`, () => {
      const building = buildWithCMake({
        source: "examples/wasm_module",
        build: scratchFolder("module"),
        // With the flag, CMake's trial program would have Emscripten build another libc.
        define: {
          framewise_DIR: join(prefix, "lib/cmake/framewise"),
          CMAKE_BUILD_TYPE: "Debug",
          CMAKE_C_FLAGS_DEBUG: flag,
          CMAKE_TRY_COMPILE_TARGET_TYPE: "STATIC_LIBRARY",
        },
        emscripten: true,
      });
      return assert.rejects(building, name);
    });
  }
});
