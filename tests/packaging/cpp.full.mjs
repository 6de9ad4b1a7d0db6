// What becomes of a C++ program's mistakes, and of its handles, with the installed library.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findEmscripten } from "../../tools/toolchain/emscripten.mjs";
import { attempt, capture } from "../../tools/toolchain/process.mjs";
import { checkDangling, checkDropped, checkRefusals } from "../cpp/mistakes.mjs";
import { installLibrary, scratchFolder } from "../support/outside.mjs";
import { outputOf } from "./consumers.mjs";

const { env } = await findEmscripten();
const [native, wasm] = [await installLibrary("static"), await installLibrary("wasm")];

for (const compiler of ["g++", "clang++"]) {
  test(`${compiler} gives one static_assert for each misuse`, () => checkRefusals(compiler));
  test(`${compiler} warns of each task or wait that is dropped`, () => checkDropped(compiler));
}

test("a recent clang can warn of a task that outlives a temporary", () =>
  checkDangling("em++", { env }));

/** Builds a program of fixtures/cpp against the installed library, and returns its path. */
async function buildFixture(compiler, prefix, name, flags) {
  const output = join(scratchFolder(name), compiler === "em++" ? `${name}.js` : name);
  const source = `tests/packaging/fixtures/cpp/${name}.cpp`;
  const args = ["-std=c++20", `-I${prefix}/include`, source, `-L${prefix}/lib`, "-o", output];
  await capture(compiler, [...args, ...flags], { env });
  return output;
}

test("with no flag about exceptions, em++ lets a failure climb", async () => {
  const flags = ["-DFW_STACKLESS", "-lframewise_stackless"];
  const program = await buildFixture("em++", wasm, "climbing", flags);
  assert.equal(await outputOf(process.execPath, [program]), "~local, received 404\n");
});

const LIBRARIES = ["-lframewise_standard", "-lframewise_core"];

test("ASan sees a write to a local of a coroutine that has ended", async () => {
  const flags = ["-g", "-fsanitize=address", ...LIBRARIES];
  const { stderr } = await attempt(await buildFixture("g++", native, "dead_local", flags), []);
  assert.match(stderr, /heap-use-after-free.*WRITE of size 4.*in meddler/s);
});

test("a handle outlives the plugin that started its coroutine", async () => {
  const hidden = ["-DPLUGIN", "-shared", "-fPIC", "-fvisibility=hidden", "-fno-gnu-unique"];
  const plugin = await buildFixture("g++", native, "plugin", hidden);
  const whole = ["-rdynamic", "-Wl,--whole-archive", ...LIBRARIES, "-Wl,--no-whole-archive"];
  const host = await buildFixture("g++", native, "plugin", whole);
  assert.equal(await outputOf(host, [plugin]), "unloaded, kept, dropped\n");
});

test("C++17 is told that the header needs C++20", () =>
  assert.rejects(
    capture("g++", ["-std=c++17", "-E", `-I${native}/include`, "examples/entities.cpp"]),
    /needs C\+\+20 coroutines/,
  ));
