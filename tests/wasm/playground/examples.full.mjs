import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, useSite } from "./support.mjs";

const { tourIn } = await importSource("examples/tour.ts");

/** What shows that each example has made its point: words in the console, or in the inspector. */
const EVIDENCE = {
  "first-coroutine": { inspector: "g2" },
  "slot-reuse": { log: /stopped slot 1, generation 2; its successor is running/ },
  "staged-growth": { inspector: /\b(2[5-9]|[3-9]\d|\d{3}) slots/ },
  "custom-condition": { log: /health is 2\d: the medic steps in/ },
  "results-and-errors": { log: /Level 1: loaded 1200 KB.*Level 2: boss is corrupt/ },
  "race-and-timeout": { log: /Lane \d wins|nobody wins/ },
  "bullet-time": { inspector: /\b1\d\d running/ },
  "any-frame-rate": { log: /100 fixed steps: 2\.00 s/ },
  "skip-a-cutscene": { log: /the gate creaks.*Watched: hero at 540, gate at 20/ },
  saves: { log: /paid \d+ gold\s*quit, with a save of \d+ bytes\s*quit/ },
  channels: { inspector: "serve" },
  select: { log: /took parcel 1 from the top.*took parcel 1 from the bottom.*nothing came/ },
  "custom-frame": { inspector: "kept" },
  swarm: { inspector: /\b(10,00\d|9,9\d\d) running/ },
  rewind: { inspector: "bullet" },
};

const visit = await useSite();
const site = await visit();

for (const language of ["js", "c"]) {
  for (const { id } of tourIn(language)) {
    test(`${id}.${language} moves, makes its point and reports no error`, async () => {
      await site.choose(language, id);
      await site.untilMoving();
      const { log, inspector } = EVIDENCE[id];
      if (log) await site.untilLogged(log);
      else await site.inspector.getByText(inspector).filter({ visible: true }).first().waitFor();
      await site.page.locator(".cm-wait-count").first().waitFor();
      assert.deepEqual(await site.log.locator(".error, .warning").allInnerTexts(), []);
      assert.deepEqual(site.errors, []);
    });
  }
}

for (const language of ["js", "c"]) {
  test(`in ${language}, the frame rate changes only the time of the racer that counts frames`, async () => {
    await site.choose(language, "any-frame-rate");
    for (const rate of [30, 144]) {
      await site.page.getByLabel("Frame rate").selectOption(`${rate}`);
      await site.press("Run");
      await site.untilLogged(rate === 30 ? /120 frames: [34]\./ : /^120 frames: 0\.8(.*?: ){3}/);
      const lines = (await site.log.innerText()).split("\n").slice(0, 4).sort();
      const [, counted] = lines.splice(1, 1)[0].match(/^120 frames: (\S+) s$/);
      // It sets off within a frame, and its time is rounded.
      assert.ok(Math.abs(counted - 120 / rate) < 1 / rate + 0.005, `${counted} s at ${rate}`);
      const others = ["100 fixed steps", "50 waits of 0.04 s", "One tween"];
      assert.deepEqual(
        lines,
        others.map((title) => `${title}: 2.00 s`),
      );
    }
  });

  test(`in ${language}, a tap holds the world of bullets for a while`, async () => {
    await site.page.getByLabel("Frame rate").selectOption("10");
    await site.choose(language, "bullet-time");
    await site.untilMoving();
    await site.pauseAndTap();
    await site.press("Step one frame");
    await site.inspector.getByRole("tab", { name: "Tree" }).click();
    const world = site.inspector.getByRole("treeitem").filter({ hasText: /^world/ });
    await world.filter({ hasText: "paused" }).waitFor();
    await site.press("Play");
    await world.filter({ hasNotText: "paused" }).waitFor();
    await site.inspector.getByRole("tab", { name: "Slots" }).click();
  });

  test(`in ${language}, the bullets are in the world's scope, with their turret`, async () => {
    await site.page.getByLabel("Frame rate").selectOption("10");
    await site.choose(language, "bullet-time");
    await site.inspector.getByRole("tab", { name: "Tree" }).click();
    const world = site.inspector.getByRole("treeitem").filter({ hasText: /^world/ });
    await world.filter({ hasText: /\d\d coroutines/ }).waitFor();
    await site.inspector.getByRole("tab", { name: "Slots" }).click();
  });

  test(`in ${language}, Space between two slow frames skips the cutscene to the same end`, async () => {
    await site.page.getByLabel("Frame rate").selectOption("10");
    await site.choose(language, "skip-a-cutscene");
    await site.untilMoving();
    // Paused, the scene cannot reach its sound before the key, however busy the machine is.
    await site.press("Pause");
    await site.untilStatus("Paused");
    await site.page.locator("#stage").press("Space");
    await site.press("Play");
    await site.untilLogged(/^Skipped: hero at 540, gate at 20/);
  });
}

test("a finger or Space takes the bullets back, picture for picture", async () => {
  const { page } = site;
  const stage = page.locator("#stage");
  /** All that is above the caption. */
  const picture = () =>
    stage.evaluate((canvas) => {
      const top = Object.assign(document.createElement("canvas"), {
        width: canvas.width,
        height: canvas.height * 0.8,
      });
      top.getContext("2d").drawImage(canvas, 0, 0);
      return top.toDataURL();
    });
  const stepFrom = async (before) => {
    await site.press("Step one frame");
    while ((await picture()) === before) await site.untilStatus("Paused");
    return picture();
  };
  await page.getByLabel("Frame rate").selectOption("10");
  await site.choose("c", "rewind");
  await site.untilMoving();
  await site.press("Pause");
  await site.untilStatus("Paused");
  // A frame may still have been on its way as the program was paused.
  const first = await stepFrom(await stepFrom(await picture()));
  const second = await stepFrom(first);
  const third = await stepFrom(second);
  await stage.click();
  assert.ok((await stepFrom(third)) === second);
  await stage.press("Space");
  assert.ok((await stepFrom(second)) === first);
  assert.ok((await stepFrom(first)) === second);
  await site.press("Play");
});

test("the whole tour needed no compiler", () => {
  assert.deepEqual(
    site.requests.filter((path) => path.endsWith(".bin")),
    [],
  );
});
