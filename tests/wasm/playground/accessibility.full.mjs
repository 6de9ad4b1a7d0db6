import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import axe from "axe-core";
import { importSource, jsProgram, useSite } from "./support.mjs";

const visit = await useSite();

test("the keyboard reaches every control, and the editor does not trap it", async (t) => {
  const site = await visit(t);
  await site.untilStatus("Running");
  const reached = [];
  while (reached.at(-1) !== "inspector" && reached.length < 20) {
    await site.page.keyboard.press("Tab");
    const name = () => document.activeElement.id || document.activeElement.ariaLabel;
    reached.push(await site.page.evaluate(name));
  }
  const controls =
    "theme language example next show-programs run stop frame-rate stage download share Program console";
  assert.deepEqual(reached.filter(Boolean), [...controls.split(" "), "inspector"]);
});

test("a control that goes away passes the focus on", async (t) => {
  const site = await visit(t);
  const press = (name) => site.page.getByRole("button", { name }).first().press("Enter");
  await site.untilStatus("Running");
  await press(/^Stop$/);
  await site.untilFocused("run");
  await site.run("missing();");
  await press("Hide this message");
  await site.untilFocused("run");
  await press("Reset");
  await press("Undo");
  await site.untilFocused("show-programs");
  await press("Your programs");
  await press("Duplicate");
  await site.untilFocused("show-programs");
  await press("Your programs");
  await press("Delete");
  await site.untilFocused("offer");
  await site.page.getByText("Recently deleted").press("Enter");
  await press("Restore");
  await site.untilFocused("show-programs");
});

test("the arrow keys and a finger both steer the pointer, and neither scrolls the page", async (t) => {
  const site = await visit(t, { hasTouch: true, viewport: { width: 390, height: 700 } });
  await site.run(
    jsProgram(`function* subject() {
  stage.box(0, 0, 640, 360, 0xff0000);
  yield () => stage.pointer.y > 200;
  console.log("down");
  yield () => stage.pointer.down && stage.pointer.y < 60;
  console.log("up");
}`),
  );
  await site.untilStageIs([255, 0, 0, 255]);
  await site.page.evaluate(() => scrollTo(0, 0));
  await site.page.locator("#stage").focus();
  await site.page.keyboard.down("ArrowDown");
  await site.untilLogged("down");
  await site.page.keyboard.up("ArrowDown");

  const { x, y, height } = await site.page.locator("#stage").boundingBox();
  const screen = await site.page.context().newCDPSession(site.page);
  for (const [step, down] of [0.9, 0.7, 0.4, 0.1].entries()) {
    const touchPoints = [{ x: x + 99, y: y + down * height }];
    const type = step === 0 ? "touchStart" : "touchMove";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await site.untilLogged("up");
  assert.equal(await site.page.evaluate(() => scrollY), 0);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`at ${width} px, nothing overflows and axe finds nothing serious in either theme`, async (t) => {
    const site = await visit(t, { colorScheme, viewport: { width, height: 900 } });
    await site.untilMoving();
    // A selection, a draft, a notice, a fault and each kind of output bring every colour on show.
    await site.run(
      jsProgram(`function* subject() {
  console.log("text"); console.warn("warning"); console.error(new Error("error"));
  runner.start(function* () { throw "a fault"; });
  while (true) yield;
}`),
    );
    await site.inspector.getByText("subject").first().click();
    await site.press("Pause");
    await site.press("Share");
    const share = await site.page.locator("#share").boundingBox();
    assert.ok(share.x + share.width < width - 12);
    await site.page.evaluate(axe.source);
    const backgrounds = new Set();
    for (let turn = 0; turn < 2; turn++) {
      await site.press("Your programs");
      const { violations } = await site.page.evaluate(() => globalThis.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
        [],
      );
      backgrounds.add(await site.page.evaluate(() => getComputedStyle(document.body).background));
      await site.page.keyboard.press("Escape");
      await site.press("Dark theme");
    }
    assert.equal(backgrounds.size, 2);
    assert.equal(await site.page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}

test("on a laptop, no line of any example wraps", async (t) => {
  const { tourIn } = await importSource("examples/tour.ts");
  const paths = ["js", "c"].flatMap((kind) =>
    tourIn(kind).map(({ id }) => `${kind}/${id}.${kind}`),
  );
  paths.push("ts/first-coroutine.ts");
  const folder = new URL("../../../web/playground/examples/", import.meta.url);
  const sources = await Promise.all(paths.map((path) => readFile(new URL(path, folder), "utf8")));
  const [longest] = sources.flatMap((text) => text.split("\n")).sort((a, b) => b.length - a.length);
  const site = await visit(t);
  await site.type(`x\n${longest}${"\n".repeat(9)}`);
  await site.page.evaluate(() => document.fonts.ready);
  for (const width of [1280, 1366, 1400, 1440, 1920]) {
    await site.page.setViewportSize({ width, height: 720 });
    const lines = site.page.locator(".cm-line");
    const [short, long] = await Promise.all([0, 1].map((at) => lines.nth(at).boundingBox()));
    assert.equal(Math.round(long.height), Math.round(short.height), `at ${width} px`);
  }
});
