// Builds a release's C tests and examples against today's installed library, and runs each test in
// a process of its own, so that one that is excused cannot take others with it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildWithCMake } from "../../tools/toolchain/cmake.mjs";
import { attempt, capture } from "../../tools/toolchain/process.mjs";
import { filesIn } from "./tree.mjs";
import { outcomeOfProcess } from "./verdict.mjs";

const timeout = 300_000;
const INVARIANT_SEEDS = 1000;
const PRIVATE = "calls a private function";
/** A function's body, as clang-format lays it out. */
const BODY = /(?<=^\S.*\) \{\n)(?:(?: .*|#.*)?\n)*(?=\}$)/gm;

/**
 * A function that calls one of the library's private ones, named fw__*, is made to say so and exit.
 * A private function passed as a callback becomes NULL. The rest of the file runs as it is.
 */
async function removePrivateCalls(folder) {
  const leave = `__builtin_puts("${PRIVATE}"); __builtin_exit(1);`;
  for (const path of await filesIn(folder, /\.c$/)) {
    const code = (await readFile(join(folder, path), "utf8")).replace(BODY, (body) =>
      // The line numbers in a failure stay those of the release.
      /\bfw__\w+\(/.test(body) ? leave + body.replace(/.+/g, "") : body,
    );
    await writeFile(join(folder, path), code.replace(/\bfw__\w+(?=[,)])/g, "NULL"));
  }
}

/** The commands that run a CTest entry: one for each TEST, if it is a file of the harness's. */
async function commandsFor({ name, command }, tree, build) {
  const source = join(tree, "tests/native", `${name}.c`);
  if (!existsSync(source)) {
    const only = ["-R", `^${name.replace(/\W/g, "\\$&")}$`, "--no-tests=error"];
    return [[name, "ctest", ["--test-dir", build, "--output-on-failure", ...only]]];
  }
  const tests = [...(await readFile(source, "utf8")).matchAll(/^TEST\((\w+)\)/gm)];
  assert.ok(tests.length > 0, `Found no TEST in ${name}.c`);
  return tests.map(([, test]) => [`${name}/${test}`, command[0], [test]]);
}

function whySkipped({ status, output }) {
  if (output.includes(PRIVATE)) return PRIVATE;
  if (output.startsWith("0 tests,")) return "not compiled on this platform";
  return status === "passed" ? output.match(/^ {2}skipped: (.*)/m)?.[1] : undefined;
}

/**
 * The model test compares orders, so correcting one order excuses all of it. Its invariants hold in
 * any order. It explains only its first few failures, so each seed has a process to itself.
 */
async function modelInvariants(tree, build) {
  const [name, broken] = ["model/invariants", "untrue of the library"];
  assert.ok((await readFile(join(tree, "tests/model/main.c"), "utf8")).includes(broken));
  const program = join(build, "tests/model/model_test");
  for (let seed = 0; seed < INVARIANT_SEEDS; seed++) {
    const ending = await attempt(program, [String(seed), "1"], { timeout });
    if (ending.stdout.includes(broken) || !ending.stdout.includes("1 programs")) {
      return { ...outcomeOfProcess(name, ending), status: "failed" };
    }
  }
  return { name, status: "passed", output: "" };
}

/** Whether each public header of a release that has yet to be grafted is still installed. */
export async function checkHeaders(tree, today) {
  return (await filesIn(join(tree, "lib"), /(^|\/)include\/.*\.h$/)).map((path) => {
    const name = path.slice(path.indexOf("include/"));
    const status = existsSync(join(today.static, name)) ? "passed" : "failed";
    return { name, status, output: "It is no longer installed." };
  });
}

export async function runNativeTests(tree) {
  await removePrivateCalls(join(tree, "tests/native"));
  // The release's model test for generators uses this folder too, and finds it built.
  const build = await buildWithCMake({ source: tree, build: join(tree, "build/model") });
  const { tests } = JSON.parse(
    await capture("ctest", ["--test-dir", build, "--show-only=json-v1"]),
  );
  assert.ok(tests.length > 0, "CTest found no tests.");

  const outcomes = [await modelInvariants(tree, build)];
  for (const entry of tests) {
    for (const [name, program, args] of await commandsFor(entry, tree, build)) {
      const outcome = outcomeOfProcess(name, await attempt(program, args, { cwd: build, timeout }));
      const reason = whySkipped(outcome);
      outcomes.push(reason ? { name, status: "skipped", output: reason } : outcome);
    }
  }
  return outcomes;
}
