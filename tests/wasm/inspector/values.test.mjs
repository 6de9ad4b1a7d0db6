// Handles and results, as the inspector reads and words them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fork, waitForSeconds } from "framewise";
import internals from "./support/internals.mjs";
import { watchRunner } from "./support/watch.mjs";

const { fileName, formatValue, judgeHandle, parseHandle, previewValue } = internals;

test("a handle may be pasted in any of the ways that programs print it", () => {
  const forms = [
    "8589934595",
    " 8589934595n ",
    "0x0000000200000003",
    "0X200000003ULL",
    "3:2",
    "#3 g2",
    "slot 3, generation 2",
  ];
  for (const form of forms) assert.equal(parseHandle(form), "0x200000003", form);
  assert.equal(parseHandle("18446744073709551615"), "0xffffffffffffffff");
});

test("what is not a 64-bit handle is not guessed at", () => {
  for (const text of ["", "boss", "-1", "1e5", "0x", "18446744073709551616", "4294967296:1"]) {
    assert.equal(parseHandle(text), undefined, text);
  }
});

test("the decoder says why a handle is live or stale", async (t) => {
  const { runner, update } = await watchRunner(t);
  function* done() {}
  runner.start(done).stop();
  runner.start(function* () {
    yield fork(done);
    yield waitForSeconds(1);
  });
  runner.start(done);
  const world = update();
  const verdicts = {
    "0:1": /^stale.*been reused.*generation 2, not 1/,
    "0:2": /^live/,
    "0:3": /^unissued.*only reached generation 2/,
    "1:1": /^stale.*been freed/,
    "1:2": /^unissued.*is free/,
    "2:1": /^kept/,
    "9:1": /^unissued.*no slot 9/,
    0: /^none/,
  };
  for (const [text, expected] of Object.entries(verdicts)) {
    const { word, reason } = judgeHandle(world, parseHandle(text));
    assert.match(`${word}: ${reason}`, expected);
  }
});

test("a result is previewed briefly, without running the program's code", () => {
  const loop = {};
  loop.self = loop;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const previews = [
    ["<b>", '"<b>"'],
    [7n, "7n"],
    [new RangeError("too far"), "RangeError: too far"],
    [Array(20).fill(0), "[0, 0, 0, 0, 0, 0, 0, 0, … 12 more]"],
    [loop, "{ self: { self: { … 1 more } } }"],
    [new Map([[1, 2]]), "Map { 1 => 2 }"],
    [new Set(Array(9).keys()), "Set { 0, 1, 2, 3, 4, 5, 6, 7, … 1 more }"],
    [{ toString: assert.ifError }, "{ toString: [function ifError] }"],
    [Object.defineProperty({}, "hp", { enumerable: true, get: assert.fail }), "{ hp: (getter) }"],
    [proxy, "(a value that throws when it is read)"],
  ];
  for (const [value, preview] of previews) assert.equal(previewValue(value), preview);
  assert.equal(previewValue("x".repeat(1e6)).length, 301);
});

test("a console shows more of a value than a preview, and lets it describe itself", () => {
  class Boss {
    hp = { now: { left: { arm: 1 } } };
  }
  const texts = [
    [Array(9).fill(0), "[0, 0, 0, 0, 0, 0, 0, 0, 0]"],
    [new Boss(), "Boss { hp: { now: { left: { … 1 more } } } }"],
    [{ toString: () => "a handle" }, "a handle"],
    [Object.create(null), "{}"],
    ["x".repeat(400), `"${"x".repeat(400)}"`],
  ];
  for (const [value, text] of texts) assert.equal(formatValue(value), text);
});

test("a place's file is shown without folders or a query", () => {
  for (const path of ["boss.ts", "C:\\game\\boss.ts", "http://localhost:5173/src/boss.ts?t=17"]) {
    assert.equal(fileName(path), "boss.ts");
  }
});
