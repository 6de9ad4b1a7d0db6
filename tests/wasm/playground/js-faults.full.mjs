// Each kind of fault in a JavaScript program, on a phone, with the page scrolled to the editor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { jsProgram, useSite } from "./support.mjs";

const visit = await useSite();
const site = await visit(undefined, { viewport: { width: 390, height: 700 } });

/** `body` is on line 7. */
const subject = (body) =>
  jsProgram(`function* subject() {\nconst hero = { x: 0 }; yield;\n${body}\n}`);
const inSubject = (what) => RegExp(`^line 7: Unhandled error in coroutine "subject": .*${what}`);
const STUCK =
  /^line 7: No frame has ended for 2 s: is there an endless loop in coroutine "subject"/;

const FAULTS = {
  "a yielded number": [subject("yield 5;"), inSubject("TypeError")],
  "a yielded object": [subject("yield hero;"), inSubject("TypeError")],
  "a misspelt field": [subject("yield fw.tween(hero, { xx: 1 }, 1);"), inSubject("xx")],
  "a timeout": [
    subject("yield fw.timeout(0.01, fw.waitForSeconds(9));"),
    /^line 7: .*subject.*TimeoutError/,
  ],
  "a misspelt field in a tween that is started": [
    subject("runner.start(fw.tween(hero, { xx: 1 }, 1));"),
    /^line 7: Unhandled error in coroutine "tween".*xx/,
  ],
  "a misspelt field in a tween that is spawned": [
    subject("yield fw.spawn(fw.tween(hero, { xx: 1 }, 1));\nyield fw.waitForSeconds(9);"),
    /^line 7: Unhandled error in coroutine "tween".*xx/,
  ],
  "a started race whose timeout comes": [
    subject("runner.start(fw.race([fw.timeout(0.01, fw.waitForSeconds(9))]));"),
    /^line 7: .*TimeoutError/,
  ],
  "a thrown string": [subject('throw "boom";'), inSubject('"boom"')],
  "a rejected promise": [subject('yield Promise.reject("no");'), inSubject('"no"')],
  "a child's error": [
    subject("function* child() { yield; null.x; }\nyield child();"),
    /^line 7: Unhandled error in coroutine "child" \(awaited by subject\): TypeError/,
  ],
  "a joined fork that was stopped": [
    subject("const nap = yield fw.fork(fw.waitForSeconds(9)); nap.stop(); yield nap;"),
    inSubject("StoppedError"),
  ],
  "endless recursion": [subject("const dive = () => dive() + 1; dive();"), inSubject("RangeError")],
  "a colour that is none": [
    subject('stage.box(0, 0, 9, 9).color = "bleu";'),
    inSubject('"bleu" is not a colour'),
  ],
  "a string thrown in main": ['\nthrow "boom";', /^line 2: Uncaught in main: "boom"/],
  "an awaited rejection": ["\nawait Promise.reject(7);", /^line 2: Uncaught in main: 7/],
  "an error in a timer": [
    "\nsetTimeout(() => missing());",
    /^line 2: Uncaught in main: ReferenceError/,
  ],
  "a loop that prints": [subject("for (let i = 0; ; ) console.log(i++);"), STUCK],
  "a loop of heavy calls": [subject("while (true) new Float64Array(4e6).fill(1).sort();"), STUCK],
  "a long recursion": [
    subject("const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(60);"),
    STUCK,
  ],
  "an endless loop that calls a finite one": [
    subject(
      "while (true) moveAll(Array(99).fill(hero));\nfunction moveAll(dots) { for (const dot of dots) dot.x++; }",
    ),
    STUCK,
  ],
  "a loop that starts coroutines and does not wait": [
    subject("while (true) runner.start(subject);"),
    /^line 7: The run has passed its limit of 250,000 coroutines at once: .* coroutine "subject"/,
  ],
  "a loop that makes shapes and does not wait": [
    subject("while (true) stage.box(0, 0, 1, 1, 0);"),
    /^line 7: The run has passed its limit of 250,000 shapes/,
  ],
  "an empty loop in main": ["\nfor (;;);", /^line 2: No frame .* in main\?/],
  "one endless call": ['/(a+)+b/.test("a".repeat(60));', /^No frame has ended for 2 s/],
  "a forgotten play": [subject("").replace("runner.play();", ""), /Call runner\.play\(\)/],
};

for (const [name, [source, message]] of Object.entries(FAULTS)) {
  test(`the page keeps in view a message for ${name}`, async () => {
    await site.run(source);
    await site.untilFault(message);
    const { y, height } = await site.fault.boundingBox();
    assert.ok(y >= 0 && y + height <= 700);
  });
}

test("a loop of updates that cannot end names the wait, and no bystander", async () => {
  await site.run(`import { createRunner } from "framewise";
const runner = await createRunner();
runner.start(function* bystander() { for (;;) { for (let i = 0; i < 999; i++); yield; } });
runner.start(function* guard() { yield runner.createEvent().wait(); });
while (runner.count > 0) runner.update(1 / 60);`);
  await site.untilFault(
    /^line 5: A loop in main has updated.*line 4: Coroutine "guard" still waits: \w/,
  );
  await site.inspector.getByText("guard").first().waitFor();
  await site.press("Stop");
  await site.untilStatus("Stopped");
});

test("a fault's link brings its line into view, clear of the banner and the toolbar", async () => {
  for (const before of [1, 30, 200]) {
    await site.run(`${"\n".repeat(before)}missing${before}();`);
    await site.untilFault(RegExp(`missing${before} `));
    await site.page.evaluate(() => scrollTo(0, 0));
    await site.fault.getByRole("button").click();
    await site.page.waitForFunction(() => {
      const line = document.querySelector(".cm-activeLine");
      const { left, top, height } = line.getBoundingClientRect();
      return line.contains(document.elementFromPoint(left + 9, top + height / 2));
    });
  }
});

test("a shape that cannot be drawn, and a field that is not one, are warned of once", async () => {
  await site.run(`import { circle, label } from "stage";
circle(1, 2);
const body = circle(1, 2);
Object.assign(body, { size: 9, speed: 1 });
for (const each of [body, label(1, 2, "")]) each.colour = "red";
setTimeout(() => console.log(body.speed, body.colour), 50);`);
  await site.untilLogged(/red$/);
  assert.deepEqual((await site.outcome()).split("\n"), [
    "line 5: A shape's “colour” is not drawn. Did you mean “color”?",
    "line 2: A circle is not drawn: its size, which is its radius, is undefined, and not a number.",
    "1 red",
  ]);
});

test("a tween fades a shape's colour by channel, from any form to any other", async () => {
  await site.run(
    jsProgram(`function* subject() {
  for (const [from, color] of [[0xff0000, 0x0000ff], [stage.hue(10), "black"], ["red", stage.hue(120)]]) {
    const hero = { body: stage.box(0, 0, 9, 9, from) };
    yield fw.tween(hero, { body: { color } }, 0.01, () => 0.5);
    console.log(hero.body.color.toString(16));
  }
  const cover = stage.box(0, 0, 640, 360, stage.hue(10));
  yield fw.tween(cover, { color: 0x0000ff }, 0.1);
  yield fw.waitForSeconds(Infinity);
}`),
  );
  await site.untilStageIs([0, 0, 255, 255]);
  await site.untilLogged(/^800080#7b3a2d#ad7b2d$/);
});

test("a warning goes once the program has moved on", async () => {
  // The program is stuck for as long as this address can be read.
  const url = await site.page.evaluate(() => URL.createObjectURL(new Blob([])));
  const read = `const request = new XMLHttpRequest(); request.open("GET", "${url}", false); request.send();`;
  await site.run(`try { for (;;) { ${read} } } catch {}`);
  await site.untilFault(/^line 1: No frame/);
  await site.page.evaluate((url) => URL.revokeObjectURL(url), url);
  await site.fault.waitFor({ state: "hidden" });
});

test("a spawn on a coroutine's last line is a warning in the console and the inspector", async () => {
  await site.run(subject("yield fw.spawn(function* child() {});"));
  await site.untilLogged(/coroutine "child" never ran: "subject" returned/);
  await site.inspector.getByRole("tab", { name: "Warnings" }).click();
  await site.inspector.getByText("A child never ran").waitFor();
});

test("a number is a colour", async () => {
  await site.run(
    'import { box } from "stage"; box(0, 0, 9, 9, "red"); box(0, 0, 640, 360, 0x00ffff);',
  );
  await site.untilStageIs([0, 255, 255, 255]);
});

test("the console formats, asserts, groups, counts and makes tables", async () => {
  await site.run(`console.group("gone"); console.clear(); console.log("%d%% of %s%c", 3.7, "it", "color: red", [1]);
console.assert(true); console.assert(false, "no %s", "ammo");
console.group("g"); console.count(); console.groupEnd();
console.table([{ a: 1 }, { a: 22, b: "x" }]);`);
  const printed = ["3% of it [1]", "line 2: Assertion failed: no ammo", "g", "  default: 1"];
  printed.push("(index)  a   b", "0        1", '1        22  "x"');
  await site.untilLogged("22");
  assert.equal(await site.outcome(), printed.join("\n"));
});

test("Pause holds a program that setInterval drives, and Step feeds it", async () => {
  await site.run(`import { createRunner } from "framewise";
import { pointer } from "stage";
const runner = await createRunner();
runner.start(function* () {
  while (!pointer.down) yield;
  for (;; yield) console.log("frame", runner.frame);
});
setInterval(() => runner.update(1 / 60), 1000 / 60);`);
  await site.untilWaiting({ 5: "1" });
  await site.pauseAndTap();
  await site.press("Step one frame");
  await site.untilLogged("frame");
  const held = await site.log.innerText();
  await site.page.waitForTimeout(400);
  assert.equal(await site.log.innerText(), held);
  await site.press("Step one frame");
  await site.untilLogged(`frame ${Number(held.match(/\d+$/)) + 1}`);
  assert.deepEqual(site.errors, []);
});
