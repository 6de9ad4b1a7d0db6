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
});

test("a warning goes once the program has moved on", async () => {
  await site.run("for (const end = Date.now() + 3000; Date.now() < end; );");
  await site.untilFault(/^line 1: No frame/);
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
  await site.run(`console.log("%d%% of %s%c", 3.7, "it", "color: red", [1]);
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
const runner = await createRunner();
runner.start(function* () { for (;; yield) console.log("frame", runner.frame); });
setInterval(() => runner.update(1 / 60), 1000 / 60);`);
  await site.untilLogged("frame 3");
  await site.press("Pause");
  await site.untilStatus("Paused");
  await site.press("Step one frame");
  await site.page.waitForTimeout(400);
  const held = await site.log.innerText();
  await site.page.waitForTimeout(400);
  assert.equal(await site.log.innerText(), held);
  await site.press("Step one frame");
  await site.untilLogged(`frame ${Number(held.match(/\d+$/)) + 1}`);
  assert.deepEqual(site.errors, []);
});
