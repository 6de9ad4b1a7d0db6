// Keeps lib/ in layers, and each change of a coroutine's state with its one owner. A header and the
// source of the same name count as one module. A module uses another if it includes it, or names a
// function that the other defines, so a call through a public header counts too.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { test } from "node:test";
import { projectFiles } from "../../tools/toolchain/files.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { findCycle, findForbidden } from "./graph.mjs";

const BELOW_STANDARD = ["base", "core", "standard/support"];

/** The other folders whose functions each may call. */
const LAYERS = new Map([
  ["base", []],
  ["context", ["base"]],
  ["core", ["base", "context"]],
  ["rewind", ["base", "context", "core"]],
  ["standard/support", ["base", "core"]],
  ["standard/time", BELOW_STANDARD],
  ["standard/loop", [...BELOW_STANDARD, "standard/time"]],
  ["standard/combinators", [...BELOW_STANDARD, "standard/time"]],
  ["standard/skip", [...BELOW_STANDARD, "standard/time", "standard/combinators"]],
  ["standard/signals", [...BELOW_STANDARD, "standard/combinators", "standard/skip"]],
  ["standard/progress", [...BELOW_STANDARD, "standard/time", "standard/combinators"]],
  ["standard/debug", [...BELOW_STANDARD, "standard/time", "standard/combinators"]],
  ["trace", ["standard/debug", "base", "core", "standard/time", "standard/loop", "standard/skip"]],
]);

/** What only one module may write. */
const OWNERS = [
  { what: /\bfw__here\b/, owner: "core/site" },
  { what: /->place = /, owner: "core/queue" },
  { what: /handoff_limit = /, owner: "core/queue" },
  { what: /->phase = PHASE/, owner: "core/ending" },
  { what: /->executing = /, owner: "core/scheduler" },
  { what: /coro->wait = /, owner: "core/wait" },
];

const moduleOf = (path) => path.replace(/\.[ch]$/, "");
const withoutComments = (text) => text.replace(/\/\/.*|"(?:[^"\\\n]|\\.)*"/g, "");
const DEFINITION = /^(?!static|typedef)\w[^;{}()]*?\b(fw_\w+)\([^;{}]*\) \{/gm;

function includesOf(path, text) {
  const found = [...text.matchAll(/^#include "(.*)"/gm)];
  return found.map(([, target]) => moduleOf(posix.join(posix.dirname(path), target)));
}

/** @param {[path: string, text: string][]} files */
function useGraph(files) {
  const definers = new Map();
  for (const [path, text] of files) {
    for (const [, name] of withoutComments(text).matchAll(DEFINITION)) {
      definers.set(name, [...(definers.get(name) ?? []), moduleOf(path)]);
    }
  }
  const graph = new Map();
  for (const [path, text] of files) {
    // A header may declare what other files define, as context.h does for each back end.
    const names = path.endsWith(".c") ? (withoutComments(text).match(/\bfw_\w+/g) ?? []) : [];
    const own = moduleOf(path);
    const called = names.map((name) => definers.get(name) ?? []).filter((by) => !by.includes(own));
    const used = [...(graph.get(own) ?? []), ...includesOf(path, text), ...called.flat()];
    graph.set(
      own,
      [...new Set(used)].filter((other) => other !== own),
    );
  }
  return graph;
}

const everyFile = await Promise.all(
  (await projectFiles(/\.[ch]$/, ["lib"])).map(async (path) => [
    posix.relative("lib", path),
    await readFile(join(root, path), "utf8"),
  ]),
);
const files = everyFile.filter(([path]) => !/(^|\/)include\//.test(path));
const graph = useGraph(files);

test("every folder is a layer, and the layers form no cycle", () => {
  assert.deepEqual(new Set([...graph.keys()].map(posix.dirname)), new Set(LAYERS.keys()));
  assert.equal(findCycle(LAYERS), undefined);
});

test("each folder uses only the layers below it", () => {
  assert.deepEqual(findForbidden(graph, posix.dirname, LAYERS), []);
});

test("the standard layer and the trace include none of each other's or the core's private headers", () => {
  const topOf = (path) => path.split("/")[0];
  const above = files.filter(([path]) => /^(standard|trace)\//.test(path));
  const includes = new Map(above.map(([path, text]) => [path, includesOf(path, text)]));
  const allowed = new Map(["standard", "trace"].map((layer) => [layer, ["base"]]));
  assert.deepEqual(findForbidden(includes, topOf, allowed), []);
});

test("no module uses itself by way of others", () => {
  assert.equal(findCycle(graph), undefined);
});

test("each part of a coroutine's state has one module that writes it", () => {
  for (const { what, owner } of OWNERS) {
    const writers = files.filter(([, text]) => what.test(withoutComments(text)));
    assert.deepEqual(new Set(writers.map(([path]) => moduleOf(path))), new Set([owner]), `${what}`);
  }
});

test("each module opens by saying what it is for", () => {
  const introduced = everyFile.filter(([, text]) => text.startsWith("//"));
  const known = new Set(introduced.map(([path]) => moduleOf(path)));
  assert.deepEqual(
    everyFile.map(([path]) => path).filter((path) => !known.has(moduleOf(path))),
    [],
  );
});

test("the check finds a cycle that is closed by a call through a public header", () => {
  const found = useGraph([
    ["core/a.c", '#include "../base/b.h"\nbool fw_a(int one,\n    int two) {\n}'],
    ["base/b.h", "void fw__b(void);"],
    ["base/b.c", "void fw__b(void) {\n    fw_a(1, 2);\n}"],
  ]);
  assert.deepEqual(findCycle(found), ["core/a", "base/b", "core/a"]);
  assert.deepEqual(findForbidden(found, posix.dirname, LAYERS), ["base/b -> core/a"]);
});
