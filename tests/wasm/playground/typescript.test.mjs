import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { placeInSource, stripTypes } = await importSource("src/compiler/typescript.ts");

test("types go, what they mean at run time stays, and so does each line", () => {
  const source = `import { Coroutine, type Handle } from "framewise";
interface Hero<T> {
  hp: T;
}
enum Mood {
  Calm,
  Angry = 5,
}
declare namespace Only { type Types = 1; }
class Unit {
  #secret?: number = 2;
  constructor(
    readonly mood: Mood,
  ) {}
  *act<T,>(this: Unit): Coroutine<T> { yield this.#secret! satisfies number as T; }
}
const note = \`
namespace in a string\`;
result.push(new Unit(Mood.Angry).mood, Mood[0], ...new Unit(0).act<1>());`;
  const { code, diagnostics } = stripTypes(source);
  const result = [];
  new Function("result", code)(result);
  assert.deepEqual([result, diagnostics], [[5, "Calm", 2], []]);
  const lineOfLast = (text) => text.split("\n").findIndex((line) => line.includes("result.push"));
  assert.equal(lineOfLast(code), lineOfLast(source));
});

test("a syntax error and a namespace are refused at their places", () => {
  const errorOf = (source) => {
    const { code, diagnostics } = stripTypes(source);
    assert.equal(code, undefined);
    return diagnostics.map(({ line, column, message }) => `${line}:${column} ${message}`).join();
  };
  assert.match(errorOf("let a = 1;\nlet b: number = = 2;"), /^2:16 Unexpected token$/);
  assert.match(errorOf("\nexport namespace Game {\n  start();\n}"), /^2:7 a namespace cannot run/);
});

test("what is found in the stripped code is moved past the types that were before it", () => {
  const source = "const go = (to: number, by: string): void => { wait(to); };";
  const { code } = stripTypes(source);
  const found = placeInSource({ line: 1, column: code.indexOf("wait") }, code, source);
  assert.equal(found.column, source.indexOf("wait"));
});
