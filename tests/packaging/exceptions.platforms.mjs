// C++ exceptions in WebAssembly. For these Emscripten must first build another C++ library.
import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { compile, env, prefix, programs, run } from "./emscripten.mjs";

describe("with -fexceptions", () => {
  const cwd = scratchFolder("exceptions");
  const harness = `-I${join(root, "tests/native/harness")}`;
  const source = join(programs, "exceptions.cpp");
  before(() => compile(cwd, "em++", "-O1", "-fexceptions", "-sEXIT_RUNTIME", harness, source));

  for (const [behaviour, name] of [
    ["each coroutine keeps its own exceptions", "handlers"],
    ["catching after a wait loses no stack", "stack_after_catching"],
    ["nor does catching after a restore", "catching_after_a_restore"],
  ]) {
    test(behaviour, async () => {
      assert.deepEqual(await run(cwd, name), { code: 0, stdout: "all is well\n", stderr: "" });
    });
  }

  test("an exit from a coroutine passes the host's handlers by", async () => {
    assert.deepEqual(await run(cwd, "exit"), { code: 3, stdout: "at exit\n", stderr: "" });
  });

  for (const callback of ["predicate", "cleanup", "get"]) {
    test(`an exception from ${callback} terminates`, async () => {
      assert.equal((await run(cwd, "throws_from", callback)).stdout, "throwing terminated\n");
    });
  }
});

test("with -fexceptions, a C++ coroutine catches a failure and throws it on", async () => {
  const cwd = scratchFolder("climbing");
  const source = join(root, "tests/packaging/fixtures/cpp/climbing.cpp");
  const flags = ["-std=c++20", "-fexceptions", "-DFW_STACKLESS", `-I${prefix}/include`];
  await capture("em++", [...flags, source, `-L${prefix}/lib`, "-lframewise_stackless"], {
    cwd,
    env,
  });
  const { code, stdout } = await run(cwd);
  assert.deepEqual([code, stdout], [0, "caught, ~local, received 404\n"]);
});
