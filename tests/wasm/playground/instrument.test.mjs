import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { instrument, PROBES } = await importSource("src/run/instrument.ts");

/** Runs the generator `g` of a script to its end, sending it each yield's number. Its own call is no turn. */
function drive(code) {
  const seen = { yielded: [], lines: [], turns: -1 };
  const probes = {
    wait: (line, value) => seen.lines.push(line) && value,
    call: (_line, value) => value,
    name: (_name, value) => value,
    drop() {},
    step: () => seen.turns++,
    enter() {},
    turn: () => seen.turns++,
    throw: (line, value) => seen.lines.push(line) && value,
  };
  const generator = new Function(PROBES, `${code}\nreturn g();`)(probes);
  for (let step = generator.next(); ; step = generator.next(seen.yielded.length)) {
    seen.yielded.push(step.value);
    if (step.done) return seen;
  }
}

const CASES = {
  "bare yields": ["yield; yield\n(() => {})()\nyield\n[1].map(String)", [1, 1, 3], 1],
  "a yield as an operand": ["return [(yield), yield 1, (yield) ? 1 : 2]", [1, 1, 1], 0],
  "nested and bracketed yields": ["yield yield (1, 2)\nyield(3)\nyield[4]", [1, 1, 2, 3], 0],
  delegation: ["function* h() { yield 1; return 2 }\nreturn yield* h()", [2, 1], 1],
  throws: [
    "try { throw 1, 2 } catch (e) { yield e }\ntry { throw yield } catch {}",
    [1, 1, 2, 2],
    0,
  ],
  arrows: ["const f = (a) => (b) => ({ a, b }), h = () => {}\nyield f(1)(h())", [2], 3],
  "loops without braces": ["let i = 0\nwhile (i < 2) yield i++\ndo yield\nwhile (0)", [2, 2, 3], 3],
  "loops that end together": [
    "for (const a of [1, 2]) for (let b = 0; b < a; b++) yield",
    [1, 1, 1],
    5,
  ],
  "a continue to a label": [
    "a: b: for (let i = 0; i < 2; i++) for (;;) { yield; continue a }",
    [1, 1],
    4,
  ],
  "statements that touch": [
    "let i = 0, f = function(){i++};while(!i){f()}do f();while(0)f();if(0);else(f)()\nyield i",
    [2],
    6,
  ],
  "calls of every form": [
    "const o = { n: 1, f(...a) { return [this.n, ...a] } }\no.g?.()\nyield [o.f(), o.f(2,), o?.f(...[3]), o.f((4, 5)), o.f(yield)]",
    [3, 3],
    5,
  ],
  "labels and else": ["a: for (;;) for (;;) break a\nif (0) while (1); else yield", [2], 2],
};

for (const [name, [body, lines, turns]] of Object.entries(CASES)) {
  test(`instrumented code means the same, and reports its lines: ${name}`, () => {
    const source = `function* g() { ${body} }`;
    const { code } = instrument(source, new Map());
    assert.deepEqual(drive(code), { yielded: drive(source).yielded, lines, turns });
    assert.equal(code.split("\n").length, source.split("\n").length);
  });
}

test("a generator object is named after the function or the method that made it", () => {
  const source = `function* a() {} const b = function* () {}, o = { *c() {} }, plain = () => 1;
class K { *#d() {} e() { return this.#d() } }
[a(), b(), o.c(), new K().e(), plain(), o.none?.a().next]`;
  const names = [];
  const probes = { name: (name) => names.push(name), call: (_line, value) => value, step() {} };
  new Function(PROBES, instrument(source, new Map()).code)(probes);
  assert.deepEqual(names, ["a", "b", "c", "d"]);
});

test("imports are redirected, and text that only looks like one is left alone", () => {
  const importable = new Map([["stage", { url: "blob:1", names: ["box"] }]]);
  const template = (url) => `import { box } from ${url}; import(${url}); 'import "stage"';`;
  assert.equal(instrument(template('"stage"'), importable).code, template('"blob:1"'));
});

test("a global's stand-in is imported, unless the program has that name for itself", () => {
  const globals = { url: "blob:2", names: ["a", "b", "c", "d", "e"] };
  const source = 'import { box as a } from "stage"; const { b } = {}; function c() {} d(); // end';
  const importable = new Map([["stage", { url: "blob:1", names: ["box"] }]]);
  assert.match(instrument(source, importable, globals).code, /\n;import \{ d,e \} from "blob:2";$/);
});
