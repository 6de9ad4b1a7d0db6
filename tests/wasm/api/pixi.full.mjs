// The PixiJS example: its own unit tests, and a whole game in Chromium on a virtual clock.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { launchChromium, openPage, serveFolder } from "../../support/browser.mjs";

const example = join(root, "examples/pixi");

test("the game's unit tests pass under Vitest", async () => {
  const args = ["run", "--root", example, "--no-cache", "--reporter=json", "--testTimeout=60000"];
  const report = JSON.parse(await capture(join(root, "node_modules/.bin/vitest"), args));
  assert.ok(report.success && report.numPassedTests >= 16);
});

/** Runs in the page. Each of its frames is as long as Pixi's ticker allows, since drawing is slow. */
function installClock() {
  const requests = new Map();
  let [now, lastId] = [0, 0];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => requests.set(++lastId, callback) && lastId;
  window.cancelAnimationFrame = (id) => requests.delete(id);
  window.runFrames = (count) => {
    for (let frame = 0; frame < count; frame++) {
      now += 100;
      for (const [id, callback] of [...requests]) if (requests.delete(id)) callback(now);
    }
    return document.querySelector("canvas").toDataURL();
  };
}

async function openGame(t) {
  const outDir = join(root, "build/examples/pixi");
  await build({
    root: example,
    base: "./",
    logLevel: "error",
    build: { outDir, emptyOutDir: true },
  });
  const server = await serveFolder(outDir);
  t.after(server.close);
  const browser = await launchChromium(["--enable-unsafe-swiftshader"]);
  t.after(() => browser.close());
  const { page, errors } = await openPage(browser, "about:blank");
  await page.addInitScript(installClock);
  const showsCard = () =>
    page.waitForFunction(() => runFrames(1) && !document.querySelector("#card").hidden, null, {
      polling: 100,
    });
  await page.goto(server.url);
  await showsCard();
  return {
    page,
    errors,
    reload: () => page.reload().then(showsCard),
    /** Gives the picture in the canvas afterwards. */
    play: (seconds) => page.evaluate((count) => runFrames(count), Math.round(seconds * 10)),
    text: (id) => page.textContent(`#${id}`),
  };
}

test("in Chromium the game goes from its title to an ending, through a reload", async (t) => {
  const { page, errors, reload, play, text } = await openGame(t);
  assert.equal(await text("heading"), "Night Watch");
  await page.keyboard.press("Enter");
  await play(1);
  assert.match(await text("speech"), /^Watch, this is/);

  await page.dispatchEvent("#confirm", "click");
  await play(0.2);
  assert.deepEqual([await text("speech"), await text("wave")], ["", "Wave 1 of 3"]);
  for (const key of ["ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowLeft"])
    await page.keyboard.press(key);
  assert.notEqual(await play(2), await play(0.1));

  await page.keyboard.press("p");
  assert.equal(await play(0.3), await play(0.5));
  assert.deepEqual([await text("heading"), await page.isVisible("#card")], ["Paused", true]);
  await page.keyboard.press("Escape");
  await play(0.3);
  assert.equal(await page.isVisible("#card"), false);

  // From the leftmost lane nothing is hit. The first enemy would be through in 4.5 s, unless slowed.
  await page.keyboard.press("s");
  await play(1);

  // In mid-wave and in slow motion. The times below hold only if all of that goes on.
  await reload();
  assert.deepEqual(await Promise.all(["heading", "wave", "lives"].map(text)), [
    "Paused",
    "Wave 1 of 3",
    "Lives: 3",
  ]);
  assert.equal(await page.isEnabled("#slow"), false);
  await page.keyboard.press("p");
  await play(4);
  assert.equal(await text("lives"), "Lives: 3");
  await play(1.8);
  assert.equal(await text("lives"), "Lives: 2");
  await play(2.5);
  assert.equal(await text("heading"), "The harbour is lost");

  await page.keyboard.press("Enter");
  await play(1);
  assert.match(await text("speech"), /^Watch, this is/);
  assert.deepEqual(errors, []);
});
