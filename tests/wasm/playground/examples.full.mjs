import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, useSite } from "./support.mjs";

const { TOUR } = await importSource("examples/tour.ts");

/** What shows that each example has made its point: words in the console, or in the inspector. */
const EVIDENCE = {
  "first-coroutine": { inspector: "g2" },
  "slot-reuse": { log: /stopped slot 1, generation 2; its successor is running/ },
  "staged-growth": { inspector: "25 slots" },
  "custom-condition": { log: /health is 2\d: the medic steps in/ },
  "results-and-errors": { log: /Level 1: loaded 1200 KB.*Level 2: boss is corrupt/ },
  "race-and-timeout": { log: /Lane \d wins|nobody wins/ },
  "bullet-time": { inspector: /\b1\d\d running/ },
  "any-frame-rate": { log: /Frame by frame: (?!0\.00).*Exact time: 0\.00 s apart/ },
  "skip-a-cutscene": { log: /the gate creaks.*Watched: hero at 540, gate at 20/ },
  channels: { inspector: "serve" },
  select: { log: /took parcel 1 from the top.*took parcel 1 from the bottom.*nothing came/ },
  "custom-frame": { inspector: "kept" },
  swarm: { inspector: /\b(10,00\d|9,9\d\d) running/ },
};

const visit = await useSite();
const site = await visit();

for (const language of ["js", "c"]) {
  for (const { id } of TOUR) {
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
  test(`in ${language}, the frame rate decides how far the racers drift, but not in exact time`, async () => {
    await site.page.getByLabel("Frame rate").selectOption("30");
    await site.choose(language, "any-frame-rate");
    await site.untilLogged(/^Frame by frame: 2\.00 s apartExact time: 0\.00 s apart/);
    await site.page.getByLabel("Frame rate").selectOption("144");
    await site.press("Run");
    await site.untilLogged(/^Frame by frame: 0\.1[23] s apartExact time: 0\.00 s apart/);
  });

  test(`in ${language}, a tap between two slow frames skips the cutscene to the same end`, async () => {
    await site.page.getByLabel("Frame rate").selectOption("10");
    await site.choose(language, "skip-a-cutscene");
    await site.untilMoving();
    // Paused, the scene cannot reach its sound before the tap, however busy the machine is.
    await site.press("Pause");
    await site.untilStatus("Paused");
    await site.page.locator("#stage").click();
    await site.press("Play");
    await site.untilLogged(/^Skipped: hero at 540, gate at 20/);
  });
}

test("the whole tour needed no compiler", () => {
  assert.deepEqual(
    site.requests.filter((path) => path.endsWith(".bin")),
    [],
  );
});
