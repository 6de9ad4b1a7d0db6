import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { jsProgram, useSite } from "./support.mjs";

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
    "theme language example next run stop frame-rate stage download share Program console";
  assert.deepEqual(reached.filter(Boolean), [...controls.split(" "), "inspector"]);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`at ${width} px, nothing overflows and axe finds nothing serious in either theme`, async (t) => {
    const site = await visit(t, { colorScheme, viewport: { width, height: 900 } });
    await site.untilMoving();
    // A selection, a draft, a notice and each kind of output bring every colour on show.
    await site.run(
      jsProgram(`function* subject() {
  console.log("text"); console.warn("warning"); console.error(new Error("error"));
  while (true) yield;
}`),
    );
    await site.inspector.getByText("subject").first().click();
    await site.press("Share");
    await site.press("Pause");
    await site.page.evaluate(axe.source);
    const backgrounds = new Set();
    for (let turn = 0; turn < 2; turn++) {
      const { violations } = await site.page.evaluate(() => globalThis.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
        [],
      );
      backgrounds.add(await site.page.evaluate(() => getComputedStyle(document.body).background));
      await site.press("Dark theme");
    }
    assert.equal(backgrounds.size, 2);
    assert.equal(await site.page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}
