import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildWithCMake } from "../../tools/toolchain/cmake.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { playWithGenerators } from "./generators.mjs";

const FIRST_SEED = Number(process.env.MODEL_FIRST_SEED ?? 0);
const SEEDS = Number(process.env.MODEL_SEEDS ?? 10_000);
const BATCH = 2000;

test("random programs give the reference model's log when played by generators", async () => {
  const build = await buildWithCMake({ build: "build/model", targets: ["model_test"] });
  const lister = join(build, "tests/model/model_test");
  let played = 0;
  for (let done = 0; done < SEEDS; done += BATCH) {
    const range = [FIRST_SEED + done, Math.min(BATCH, SEEDS - done)].map(String);
    const lines = await capture(lister, ["--list", ...range]);
    for (const line of lines.trimEnd().split("\n")) {
      const program = JSON.parse(line);
      const entries = (log) => [`seed ${program.seed}`, ...log.split(";")];
      const log = await playWithGenerators(program);
      if (log !== program.log) assert.deepEqual(entries(log), entries(program.log), entries("")[0]);
      played++;
    }
  }
  // Programs with an odd seed are those that JavaScript can say.
  assert.ok(played >= Math.floor(SEEDS / 2));
});
