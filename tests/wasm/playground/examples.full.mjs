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

test("the whole tour needed no compiler", () => {
  assert.deepEqual(
    site.requests.filter((path) => path.endsWith(".bin")),
    [],
  );
});
