// The package's own UTF-8 and printf, against the platform's.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { projectFiles } from "../../../tools/toolchain/files.mjs";
import { root } from "../../../tools/toolchain/paths.mjs";

const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "./text.ts"; export * from "./printf.ts";',
    resolveDir: join(root, "web/src/engine"),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const { DIRECTIVE, readUtf8, vsnprintf, writeUtf8 } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

test("text is written as TextEncoder writes it, at every size of buffer", () => {
  const text = "a%é\u07ff\u0800€\ud800\uffff🙂\u{10ffff}z\udc00";
  for (let size = 1; size < 40; size++) {
    const [ours, theirs] = [new Uint8Array(40), new Uint8Array(40)];
    writeUtf8(ours, 0, size, text);
    const { written } = new TextEncoder().encodeInto(text, theirs.subarray(0, size - 1));
    assert.deepEqual(ours, theirs);
    assert.equal(readUtf8(ours, 0), new TextDecoder().decode(theirs.subarray(0, written)));
  }
});

test("bytes that are no UTF-8 read as replacement characters", () => {
  assert.equal(readUtf8(Uint8Array.of(97, 0xc3, 98, 0xed, 0xa0, 0x80, 0xff, 0), 0), "a�b��");
});

/** Lays out the arguments as clang does. A double is given as `[value]`. */
function sprintf(size, pattern, ...args) {
  const [TEXT, PATTERN, STRINGS, LIST] = [0, 256, 512, 768];
  const heap = Buffer.alloc(1024);
  heap.write(pattern, PATTERN);
  let [at, strings] = [LIST, STRINGS];
  for (const value of args) {
    if (typeof value === "object" || typeof value === "bigint") at += at % 8;
    if (typeof value === "number") at = heap.writeInt32LE(value, at);
    if (typeof value === "bigint") at = heap.writeBigInt64LE(value, at);
    if (typeof value === "object") at = heap.writeDoubleLE(value[0], at);
    if (typeof value !== "string") continue;
    at = heap.writeUInt32LE(strings, at);
    strings += heap.write(value, strings) + 1;
  }
  const length = vsnprintf(heap, TEXT, size, PATTERN, LIST);
  return [readUtf8(heap, TEXT), length];
}

test("printf gives what C's gives", () => {
  for (const [expected, ...call] of [
    ["é% abc ab", "%s%% %.3s %.*s", "é", "abcdef", 2, "abc"],
    ["-5 4294967295 0a -9007199254740993", "%d %zu %02x %lld", -5, -1, 10, -(2n ** 53n) - 1n],
    ["[  7] [a  ]", "[%3u] [%-*s]", 7, 3, "a"],
    ["1 0 0.333333 -2.5 100000", "%d %g %g %g %g", 1, [0], [1 / 3], [-2.5], [1e5]],
    [
      "1e+06 1.23457e+100 0.0001 1.5e-05",
      "%g %g %g %g",
      [999999.9],
      [1.234567e100],
      [1e-4],
      [1.5e-5],
    ],
    ["17 0.50 inf -inf nan", "%.0f %.2f %g %f %g", [16.7], [0.5], [Infinity], [-Infinity], [NaN]],
  ]) {
    assert.deepEqual(sprintf(200, ...call), [expected, Buffer.byteLength(expected)]);
  }
  assert.deepEqual(sprintf(4, "%s", "abcdef"), ["abc", 6]);
  assert.deepEqual(sprintf(0, "%s", "abcdef"), ["", 6]);
});

test("printf has every conversion that the built-in WebAssembly's sources use", async () => {
  const found = [];
  for (const path of await projectFiles(/\.[ch]$/, [
    "lib/core",
    "lib/standard",
    "lib/trace",
    "web/binding",
  ])) {
    const source = (await readFile(join(root, path), "utf8")).replaceAll(/" PRI(\w)\d+ ?"?/g, "$1");
    found.push(
      ...(source.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []).filter((text) => text.includes("%")),
    );
  }
  assert.ok(found.length > 30);
  assert.deepEqual(
    found.filter((text) => text.replace(DIRECTIVE, "").includes("%")),
    [],
  );
});
