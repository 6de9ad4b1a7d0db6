import assert from "node:assert/strict";
import { test } from "node:test";
import { BACK_ENDS, buildProgram } from "../../tools/native/builds.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { playWithGenerators } from "./generators.mjs";

const FIRST_SEED = Number(process.env.MODEL_FIRST_SEED ?? 0);
const SEEDS = Number(process.env.MODEL_SEEDS ?? 10_000);
const BATCH = 2000;

/** Shows where a log parts from the model's. */
function difference({ seed, log }, actual) {
  const [wanted, got] = [log.split(";"), actual.split(";")];
  const at = wanted.findIndex((entry, index) => entry !== got[index]);
  const from = (entries, first, count) => entries.slice(first, first + count).join(";");
  const both = wanted.slice(Math.max(at - 40, 0), at).join(";");
  return `seed ${seed}\nboth: ${both}\npackage: ${from(got, at, 8)}\nmodel: ${from(wanted, at, 8)}`;
}

test("random programs give the reference model's log when played by generators", async () => {
  const lister = await buildProgram(BACK_ENDS.native, "model");
  let played = 0;
  for (let done = 0; done < SEEDS; done += BATCH) {
    const range = [FIRST_SEED + done, Math.min(BATCH, SEEDS - done)].map(String);
    const lines = await capture(lister, ["--list", ...range]);
    for (const line of lines.trimEnd().split("\n")) {
      const program = JSON.parse(line);
      const log = await playWithGenerators(program);
      if (log !== program.log) assert.fail(difference(program, log));
      // A hook on lifetimes closes the short ways, and the model needs one. So this checks them.
      if (played++ % 3 > 0) continue;
      const long = await playWithGenerators(program, { onFinished() {} });
      const short = await playWithGenerators(program, {});
      if (short !== long) assert.fail(difference({ seed: program.seed, log: long }, short));
    }
  }
  // Programs with an odd seed are those that JavaScript can say.
  assert.ok(played >= Math.floor(SEEDS / 2));
});
