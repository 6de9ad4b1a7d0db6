import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createRunner } from "framewise";
import { buildWithCMake, UNITY } from "../../../tools/toolchain/cmake.mjs";
import { after, FRAME } from "./support.mjs";

test("a module builds and runs after FetchContent, in a unity build of a C++ project", async () => {
  const built = await buildWithCMake({
    source: "tests/wasm/api/fixtures/embedding",
    build: "build/module-tests/embedding",
    define: UNITY,
    emscripten: true,
  });
  const { default: module } = await import(pathToFileURL(join(built, "duel.mjs")));
  const runner = await createRunner({ module });
  runner.register("chooseBlow", () => after(1, 25));
  const { result } = runner.start("duel", 60);
  while (runner.count > 0) runner.update(FRAME);
  assert.equal(await result, 3);
});
