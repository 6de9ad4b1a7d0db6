// The binding's declarations are read twice, by CMake and by tools/package/binding.mjs, and neither
// is a C compiler. This compares the TypeScript that comes of them with the built WebAssembly.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import binaryen from "binaryen";
import { createRunner } from "framewise";
import { readDeclarations, versionOf } from "../../../tools/package/binding.mjs";
import { workFolder } from "../../../tools/package/output.mjs";
import { readWasm } from "../../../tools/package/wasm.mjs";

/** The inspector's probe, which the playground links without the rest, and Emscripten's own. */
const OUTSIDE_THE_BINDING = /^(fw_probe_|_|emscripten_)/;

// As the linker made it, before its exports were renamed and its recorder was split off.
const bytes = await readFile(join(workFolder, "wasm/web/framewise.wasm"));
const wasm = binaryen.readBinary(bytes);
const declarations = await readDeclarations();

const listOf = (count, at) => Array.from({ length: count }, (_, index) => at(index));

function typeName(type) {
  if (type === binaryen.none) return "void";
  return type === binaryen.i64 ? "bigint" : "number";
}

function builtSignature(name, { params, results }) {
  return `${name}(${binaryen.expandType(params).map(typeName)}): ${typeName(results)}`;
}

function declaredSignatures(wanted) {
  return declarations
    .filter(({ mark }) => mark === wanted)
    .map(({ name, parameters, type }) => `${name}(${parameters.map((p) => p.type)}): ${type}`);
}

test("the WebAssembly exports just what is declared, with the declared types", () => {
  const built = listOf(wasm.getNumExports(), (index) => wasm.getExportByIndex(index))
    .map(binaryen.getExportInfo)
    .filter(
      ({ kind, name }) => kind === binaryen.ExternalFunction && !OUTSIDE_THE_BINDING.test(name),
    )
    .map(({ name, value }) =>
      builtSignature(name, binaryen.getFunctionInfo(wasm.getFunction(value))),
    );
  assert.deepEqual(built.sort(), declaredSignatures("EXPORT").sort());
});

test("the WebAssembly imports just what is declared, with the declared types", () => {
  const built = listOf(wasm.getNumFunctions(), (index) => wasm.getFunctionByIndex(index))
    .map(binaryen.getFunctionInfo)
    .filter(({ module }) => module === "env")
    .map((info) => builtSignature(info.base, info));
  // Only a user's C can reach `fw_js_task`, so the built-in module leaves out what that imports.
  const declared = declaredSignatures("IMPORT").filter((text) => !text.startsWith("fwjs_on_call("));
  assert.deepEqual(built.sort(), declared.sort());
});

test("the runner calls nothing of the recorder's, which only the inspector adds", async () => {
  const tableSize = (module) => binaryen.getTableInfo(module.getTableByIndex(0)).initial;
  const runner = binaryen.readBinary(await readWasm("runner"));
  // The split gives a new place in the table to each function that is called across it.
  const probes = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).filter(({ name }) =>
    name.startsWith("fw_probe_"),
  );
  assert.equal(tableSize(runner), tableSize(wasm) + probes.length);
});

test("a module that was built from another binding is refused", async () => {
  const module = async () => ({ _fwjs_version: () => versionOf(bytes) + 1 });
  await assert.rejects(createRunner({ module }), /built with another version of Framewise/);
});
