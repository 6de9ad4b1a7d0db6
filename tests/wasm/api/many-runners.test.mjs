// Each runner's memory reserves address space, of which a process has only so much. This file has a
// process to itself, since it may use all of that up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner } from "framewise";
import { after, collectUntil } from "./support.mjs";

const ADVICE = /no room for another runner.*address space.*Dispose of.*scope/;

test("a runner for which there is no room says why, and what to do", async (t) => {
  const cause = new RangeError("Out of memory: Cannot allocate Wasm memory for new instance");
  t.mock.method(WebAssembly, "instantiate", () => Promise.reject(cause));
  await assert.rejects(createRunner(), { name: "RangeError", message: ADVICE, cause });
});

test("200 live runners work, or else disposing of some makes room", async () => {
  const runners = [];
  try {
    while (runners.length < 200) runners.push(await createRunner());
  } catch (error) {
    assert.match(error.message, ADVICE);
  }
  // They are still referred to, as a program's disposed runners may well be.
  for (const runner of runners) runner.dispose();
  await collectUntil(() => true);
  for (let i = 0; i < 20; i++) runners.push(await createRunner());
  const handle = runners.at(-1).start(after, 0, "result");
  runners.at(-1).update(0);
  assert.equal(await handle.result, "result");
});
