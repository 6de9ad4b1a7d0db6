// The package's own UTF-8, against the platform's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "../../../tools/toolchain/paths.mjs";

const { outputFiles } = await build({
  entryPoints: [join(root, "web/src/engine/text.ts")],
  bundle: true,
  format: "esm",
  write: false,
});
const { readUtf8, writeUtf8 } = await import(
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
