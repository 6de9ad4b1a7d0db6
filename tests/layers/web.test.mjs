// Keeps web/src in layers. An import of a type counts like any other.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { test } from "node:test";
import { projectFiles } from "../../tools/toolchain/files.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { findCycle, findForbidden } from "./graph.mjs";

const SOURCES = "web/src";

/** The other folders that each may import from. "." is the top, which holds the entries. */
const LAYERS = new Map([
  ["base", []],
  ["engine", ["base"]],
  ["coroutines", ["base", "engine"]],
  ["waits", ["base", "engine", "coroutines"]],
  ["signals", ["base", "engine", "coroutines"]],
  ["runner", ["base", "engine", "coroutines", "waits", "signals"]],
  ["progress", ["base", "engine", "coroutines", "waits"]],
  [".", ["base", "engine", "coroutines", "waits", "signals", "runner", "progress"]],
]);

/** The relative path in an import or export of any form. */
const IMPORT = /\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g;

/** @param {[path: string, text: string][]} files */
function importGraph(files) {
  return new Map(
    files.map(([path, text]) => [
      path,
      [...text.matchAll(IMPORT)].map(([, target]) => posix.join(posix.dirname(path), target)),
    ]),
  );
}

const forbiddenImports = (graph) => findForbidden(graph, posix.dirname, LAYERS);

const sources = importGraph(
  await Promise.all(
    (await projectFiles(/\.ts$/, [SOURCES])).map(async (path) => [
      posix.relative(SOURCES, path),
      await readFile(join(root, path), "utf8"),
    ]),
  ),
);

test("every folder is a layer, and the layers form no cycle", () => {
  assert.deepEqual(new Set([...sources.keys()].map(posix.dirname)), new Set(LAYERS.keys()));
  assert.equal(findCycle(LAYERS), undefined);
});

test("the imports that were found are of every file but the entries, and of nothing else", () => {
  const modules = [...sources.keys()].filter((path) => !path.endsWith(".d.ts"));
  assert.deepEqual(
    new Set(["index.ts", "testing.ts", ...[...sources.values()].flat()]),
    new Set(modules),
  );
});

test("each folder imports only from the layers below it", () => {
  assert.deepEqual(forbiddenImports(sources), []);
});

test("no file imports itself by way of others", () => {
  assert.equal(findCycle(sources), undefined);
});

test("the check finds a cycle, whatever forms its imports take", () => {
  const graph = importGraph([
    ["index.ts", 'export { a } from "./engine/a.ts";'],
    ["engine/a.ts", 'import type {\n  B,\n} from "./b.ts";'],
    ["engine/b.ts", 'export type B = import("./c.ts").C;'],
    ["engine/c.ts", 'import "./a.ts";'],
  ]);
  assert.deepEqual(findCycle(graph), ["engine/a.ts", "engine/b.ts", "engine/c.ts", "engine/a.ts"]);
  assert.deepEqual(forbiddenImports(graph), []);
});

test("the check finds an import from a layer above or beside", () => {
  const graph = importGraph([
    ["engine/a.ts", 'import { b } from "../base/b.ts";\nimport type { C } from "../runner/c.ts";'],
    ["waits/d.ts", 'import { b } from "../base/b.ts";\nimport { e } from "../signals/e.ts";'],
  ]);
  assert.deepEqual(forbiddenImports(graph), [
    "engine/a.ts -> runner/c.ts",
    "waits/d.ts -> signals/e.ts",
  ]);
  assert.equal(findCycle(graph), undefined);
});
