import assert from "node:assert/strict";
import { test } from "node:test";
import { jsProgram, useSite } from "./support.mjs";

const visit = await useSite();
const site = await visit();

test("a module that imports from framewise runs on Ctrl+Enter, and prints", async () => {
  await site.type(
    jsProgram(`function* child() { yield fw.waitForSeconds(0.05); return { list: [1n, "two"] }; }
function* subject() { console.log("got", yield child()); }`),
  );
  await site.page.keyboard.press("ControlOrMeta+Enter");
  assert.equal(await site.outcome(), 'got { list: [1n, "two"] }');
});

test("a module can await a coroutine's result at its top level", async () => {
  await site.run(
    jsProgram(`function* subject() { yield fw.waitForFrames(3); return "result"; }
console.log(await runner.start(subject).result);`),
  );
  assert.equal(await site.outcome(), "result");
});

test("a runner from createRunnerSync is the page's, as one from createRunner is", async () => {
  await site.run(`import { createRunnerSync } from "framewise";
const runner = createRunnerSync();
runner.start(function* subject() { yield; throw new Error("boom"); });
runner.play();`);
  assert.match(await site.outcome(), /^line 3: Unhandled error .*subject.*Error: boom$/);
});

test("syntax errors and wrong imports are underlined, and say what is wrong", async () => {
  const cases = [
    ["let a = 1;\nlet b = = 2;", "line 2: error: Unexpected token", "="],
    ['import { nope } from "framewise";', `"framewise" has no export named 'nope'`, "nope"],
    [
      'import "left-pad";',
      'the playground has only "framewise", "framewise/progress" and "stage"',
      '"',
    ],
  ];
  for (const [source, message, underlined] of cases) {
    await site.run(source);
    await site.untilLogged(message);
    await site.untilStatus("Failed");
    assert.equal(await site.page.locator(".cm-lintRange-error").innerText(), underlined);
  }
});

test("an exception names its coroutine and its line, which is a link", async () => {
  await site.run(jsProgram('function* subject() {\n  yield;\n  throw new Error("boom");\n}'));
  assert.match(await site.outcome(), /^line 7: .*subject.*Error: boom$/);
  await site.fault.getByRole("button").click();
  assert.match(await site.page.locator(".cm-activeLine").innerText(), /throw new Error/);
});

test("an exception at the top level ends the run", async () => {
  await site.run('console.log("before");\nmissing();');
  await site.untilStatus("Failed");
  await site.untilLogged(
    /before.*line 2: Uncaught in main: ReferenceError: missing is not defined/,
  );
});

test("an endless loop is named, leaves the page usable, and ends on Stop", async () => {
  await site.run(jsProgram('function* subject() { console.log("in"); while (true) {} }'));
  await site.untilLogged(/^in.*endless loop in coroutine "subject"/);
  await site.untilStatus("Not responding");
  await site.press("Stop");
  await site.untilStatus("Stopped");
  await site.inspector.getByRole("button", { name: "Play" }).waitFor();
  await site.run('console.log("next")');
  assert.equal(await site.outcome(), "next");
});

test("a flood of output keeps its last lines, and counts the rest", async () => {
  // With no pause, it could take long enough for the watchdog to add a line.
  await site.run(`for (let i = 1; i <= 300000; i++) {
  console.log(i);
  if (i % 10000 === 0) await new Promise(requestAnimationFrame);
}`);
  await site.untilLogged(/300000$/);
  const lines = (await site.log.innerText()).split("\n");
  assert.deepEqual(lines.slice(0, 2), ["299,000 earlier lines dropped", "299001"]);
  assert.equal(lines.length, 1001);

  await site.run('while (true) console.log("x".repeat(100000));');
  await site.untilLogged("earlier lines dropped");
  await site.press("Stop");
  await site.untilStatus("Stopped");
});

test("markup in output and in names stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await site.run(
    jsProgram(`function* subject() {
  console.log("${markup}");
  yield fw.named(fw.waitForSeconds(Infinity), "${markup}");
}`),
  );
  await site.untilLogged(markup);
  await site.inspector.getByText(markup).first().waitFor();
  assert.equal(await site.page.locator("main img[src=x]").count(), 0);
});

test("the gutter counts waiters, follows edits, and shows the selected one's line", async () => {
  await site.run(
    jsProgram(`function* sleeper() {
  yield fw.waitForSeconds(Infinity);
}
function* subject() {
  for (let i = 0; i < 3; i++) runner.start(sleeper);
  while (true) yield;
}`),
  );
  await site.untilWaiting({ 6: "3", 10: "1" });
  await site.editor.press("ControlOrMeta+Home");
  await site.editor.press("Enter");
  await site.untilWaiting({ 7: "3", 11: "1" });

  await site.inspector.getByText("sleeper").first().click();
  assert.match(await site.page.locator(".cm-selected-wait").innerText(), /waitForSeconds/);
  await site.press("Stop");
  await site.untilWaiting({});
});

test("Pause holds the program, and each step is one frame of 1/60 s", async () => {
  await site.run(
    jsProgram(`function* subject() {
  while (!stage.pointer.down) yield;
  for (;; yield) console.log(runner.frame, runner.deltaTime.toFixed(5));
}`),
  );
  await site.untilWaiting({ 6: "1" });
  await site.pauseAndTap();
  await site.press("Step one frame");
  await site.untilLogged(/\d/);
  const first = Number.parseInt(await site.log.innerText(), 10);
  await site.press("Step one frame");
  await site.untilLogged(new RegExp(`^${first} 0.01667${first + 1} 0.01667$`));
  await site.press("Play");
  await site.untilLogged(`${first + 20} `);
});

test("the stage shows a shape while its coroutine lives, and passes on input", async () => {
  await site.run(
    jsProgram(`function* subject() {
  stage.box(0, 0, stage.WIDTH, stage.HEIGHT, "#ff0000");
  yield () => stage.pointer.down;
  console.log("at", Math.round(stage.pointer.x / 10), Math.round(stage.pointer.y / 10));
  yield () => stage.keyDown("ArrowLeft");
}`),
  );
  await site.untilStageIs([255, 0, 0, 255]);
  await site.page.locator("#stage").click();
  await site.untilLogged("at 32 18");
  await site.page.keyboard.press("ArrowLeft");
  await site.untilStageIs([0, 0, 0, 0]);
});

test("completion offers the package's names and members, with their comments", async () => {
  await site.complete("waitForSecondsU");
  await site.page.locator(".cm-completionInfo", { hasText: "(seconds: number)" }).waitFor();
  await site.complete("runner.pa");
  await site.page.locator(".cm-completionInfo", { hasText: /^Runner\.pause\(\)/ }).waitFor();
});

test("Enter ends the line unless a completion was chosen, and Tab takes the first", async () => {
  await site.complete("waitForFra");
  await site.page.keyboard.press("Enter");
  for (const [text, key] of [
    ["; w.hp = w.max", "Enter"],
    ["waitForPha", "Tab"],
  ]) {
    await site.page.keyboard.type(text);
    await site.untilCompleting();
    await site.page.keyboard.press(key);
  }
  assert.equal(await site.source(), "waitForFrames; w.hp = w.max\nwaitForPhase");
});

test("a wait or a coroutine that is called and dropped is underlined, once", async () => {
  await site.run(
    jsProgram(`function* hero() {}
function* subject() {
  for (let i = 0; i < 3; i++) fw.waitForSeconds(1);
  hero();
  runner.createChannel().send(1);
  [hero()].pop(); runner.start(hero);
  console.log("on");
}`),
  );
  await site.untilLogged(/on$/);
  assert.match(
    await site.outcome(),
    /^(line [789]: warning: .*does nothing until it is y.*\n){3}on$/,
  );
  const underlined = await site.page.locator(".cm-lintRange-warning").allInnerTexts();
  assert.deepEqual(underlined, ["waitForSeconds", "hero", "send"]);
});

test("TypeScript is fetched when first run, and its faults have their lines", async () => {
  const isFetched = () => site.requests.some((path) => path.includes("/typescript-"));
  assert.equal(isFetched(), false);
  await site.choose("ts", "first-coroutine");
  await site.untilMoving();
  assert.ok(isFetched());
  await site.run(
    jsProgram(`enum Mood {
  Calm,
}
function* subject(mood: Mood = Mood.Calm): fw.Coroutine { fw.waitForFrames(1);
  throw new Error(Mood[mood] as string);
}`),
  );
  await site.untilFault(/^line 9: Unhandled error in coroutine "subject": Error: Calm/);
  assert.equal(await site.page.locator(".cm-lintRange-warning").innerText(), "waitForFrames");
});

test("none of this made the page itself fail", () => {
  assert.deepEqual(site.errors, []);
});
