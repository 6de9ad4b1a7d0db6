// `createRunnerSync`, and how it shares the compiled WebAssembly with `createRunner`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunnerSync, waitForSeconds } from "framewise";
import { advance } from "framewise/testing";
import { after } from "./support.mjs";

let copies = 0;
/** A copy of the package that has compiled nothing yet. */
const freshPackage = () => import(`${import.meta.resolve("framewise")}?${copies++}`);

function assertRuns(runner) {
  const handle = runner.start(after, 0, "result");
  runner.update(0);
  assert.equal(handle.status, "done");
  runner.dispose();
}

test("a runner from createRunnerSync runs before any promise has settled", async () => {
  assertRuns((await freshPackage()).createRunnerSync());
});

test("createRunnerSync takes createRunner's options, and gives independent runners", async () => {
  const log = [];
  const first = createRunnerSync({
    onFinished: (_, status) => log.push(status),
    fixedSeconds: 0.5,
  });
  const second = createRunnerSync();
  first.start(waitForSeconds(1));
  await advance(first, 1);
  assert.deepEqual([log, first.fixedSeconds], [["done"], 0.5]);
  assert.deepEqual([second.frame, second.fixedSeconds], [0, 0.02]);
  assert.throws(() => createRunnerSync({ maxWakes: -1 }), /maxWakes: expected a whole number/);
});

test("createRunnerSync refuses a module, and says what to call", () => {
  assert.throws(() => createRunnerSync({ module: assert.fail }), {
    name: "TypeError",
    message: /createRunnerSync: expected no module, which needs createRunner/,
  });
});

test("createRunnerSync works while createRunner is still compiling", async () => {
  const framewise = await freshPackage();
  const pending = framewise.createRunner();
  assertRuns(framewise.createRunnerSync());
  assertRuns(await pending);
});

for (const [first, second] of [
  ["createRunner", "createRunnerSync"],
  ["createRunnerSync", "createRunner"],
]) {
  test(`${second} compiles nothing after ${first}`, async (t) => {
    const framewise = await freshPackage();
    assertRuns(await framewise[first]());
    const compilers = ["compile", "Module"].map((name) => t.mock.method(WebAssembly, name));
    assertRuns(await framewise[second]());
    assert.deepEqual(
      compilers.map(({ mock }) => mock.callCount()),
      [0, 0],
    );
  });
}

test("a browser that limits synchronous compiling gets advice, which then works", async (t) => {
  const framewise = await freshPackage();
  // The words of Chrome before version 115.
  const cause = new RangeError(
    "WebAssembly.Compile is disallowed on the main thread, if the buffer size is larger than 4KB.",
  );
  t.mock.method(WebAssembly, "Module", function refuse() {
    throw cause;
  });
  assert.throws(framewise.createRunnerSync, { message: /use await createRunner\(\)/, cause });
  assertRuns(await framewise.createRunner());
});
