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
  await site.run("for (let i = 1; i <= 300000; i++) console.log(i);");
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
  for (;; yield) console.log(runner.frame, runner.deltaTime.toFixed(5));
}`),
  );
  await site.untilLogged(/\d/);
  await site.press("Pause");
  await site.untilStatus("Paused");
  const frame = site.inspector.getByRole("slider", { name: "Frame" });
  const first = Number(await frame.inputValue());
  await site.press("Step one frame");
  await site.press("Step one frame");
  await site.untilLogged(new RegExp(`${first + 1} 0.01667${first + 2} 0.01667$`));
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
  await site.type("");
  await site.page.keyboard.type("waitForSecondsU");
  await site.page.locator(".cm-completionInfo", { hasText: "(seconds: number)" }).waitFor();
  await site.type("");
  await site.page.keyboard.type("runner.pa");
  await site.page.locator(".cm-completionInfo", { hasText: /^Runner\.pause\(\)/ }).waitFor();
});

test("Enter ends a line after a whole word, and completes a part of one", async () => {
  await site.type("");
  for (const word of ["yield", "waitForFra"]) {
    await site.page.keyboard.type(word);
    await site.page.getByRole("option", { selected: true, name: word }).waitFor();
    // CodeMirror ignores keys for a moment after it has opened the list.
    await site.page.waitForTimeout(100);
    await site.page.keyboard.press("Enter");
  }
  assert.equal(await site.source(), "yield\nwaitForFrames");
});

test("none of this made the page itself fail", () => {
  assert.deepEqual(site.errors, []);
});
