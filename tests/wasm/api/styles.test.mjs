// Tweens of a real element's style, which rounds what it is given and rewrites colours.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage, serveFolder } from "../../support/browser.mjs";

/** Runs in the page. Gives the computed style after each update. */
async function playTweens() {
  const { createRunner, tween, waitForSeconds } = await import("/index.js");
  const runner = await createRunner();
  const box = document.body.appendChild(document.createElement("div"));
  box.style.cssText = "position: absolute; opacity: 1; left: 0; background-color: #0000";
  runner.start(tween(box.style, { opacity: 0.25, left: "100px", backgroundColor: "#f0783ccc" }, 3));
  runner.start(function* () {
    // In mid-update, while the style holds the older tween's values for 2 s, such as 66.6667px.
    yield waitForSeconds(1.5);
    yield tween(box, { style: { left: "-50px", backgroundColor: "rgba(0, 0, 230, 0.8)" } }, 1);
  });
  return [1, 1, 1].map((dt) => {
    runner.update(dt);
    const { opacity, backgroundColor } = getComputedStyle(box);
    return [opacity, box.style.left, backgroundColor];
  });
}

test("in Chromium a style is tweened, and taken over in mid-flight", async (t) => {
  const server = await serveFolder(join(root, "web/dist"));
  t.after(server.close);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const { page, errors } = await openPage(browser, "about:blank");
  await page.route(server.url, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(server.url);
  assert.deepEqual(await page.evaluate(playTweens), [
    ["0.75", "33.3333px", "rgba(80, 40, 20, 0.267)"],
    ["0.5", "0px", "rgba(60, 30, 130, 0.6)"],
    ["0.25", "-50px", "rgba(0, 0, 230, 0.8)"],
  ]);
  assert.deepEqual(errors, []);
});
