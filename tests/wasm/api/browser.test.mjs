import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { build as buildWithVite } from "vite";
import { root } from "../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage, serveFolder } from "../../support/browser.mjs";

const output = join(root, "build/examples");
const browser = await launchChromium();
const server = await serveFolder(output);
after(() => Promise.all([browser.close(), server.close()]));

test("the examples' page plays on animation frames", async () => {
  await buildWithVite({
    root: join(root, "examples/typescript"),
    base: "./",
    logLevel: "error",
    build: { outDir: join(output, "page"), emptyOutDir: true },
  });
  const { page, errors } = await openPage(browser, `${server.url}page/`);
  await page.getByText("The lamp went").waitFor();
  await page.getByRole("button", { name: "Skip" }).click();
  await page.getByText("You skipped it.").waitFor();
  await page.getByRole("searchbox").fill("GA");
  await page.getByRole("listitem").getByText("gannet").waitFor();
  assert.deepEqual(errors, []);
});

async function openReactApp() {
  await build({
    entryPoints: [join(root, "tests/wasm/api/fixtures/react/main.jsx")],
    bundle: true,
    jsx: "automatic",
    // The examples' own settings point at the package's sources, for the linter.
    tsconfigRaw: {},
    outfile: join(output, "react/main.js"),
  });
  await writeFile(join(output, "react/index.html"), '<body><script src="main.js"></script></body>');
  const { page, errors } = await openPage(browser, `${server.url}react/`);
  const show = (from) => page.evaluate((from) => app.show(from), from);
  const advance = (seconds) => page.evaluate((seconds) => app.advance(seconds), seconds);
  return { page, errors, show, advance };
}

test("the React recipe runs one coroutine under StrictMode, and stops it on unmount", async () => {
  const { errors, show, advance } = await openReactApp();
  await show(3);
  assert.deepEqual(await advance(1), { effects: 2, done: 0, running: 1, text: "2" });
  await show(5);
  assert.deepEqual(await advance(1), { effects: 2, done: 0, running: 1, text: "4" });
  assert.deepEqual(await advance(4), { effects: 2, done: 1, running: 0, text: "0" });
  await show(2);
  assert.equal((await advance(1)).running, 1);
  await show(null);
  assert.deepEqual(await advance(5), { effects: 2, done: 1, running: 0, text: "" });
  assert.deepEqual(errors, []);
});

test("a countdown outlasts a parent's renders, and calls the latest inline onDone", async () => {
  const { page, errors, show, advance } = await openReactApp();
  const seen = [];
  for (let half = 0; half < 8; half++) {
    await show(3);
    const { text, done } = await advance(0.5);
    seen.push(`${text}/${done}`);
  }
  assert.deepEqual(seen, ["3/0", "2/0", "2/0", "1/0", "1/0", "0/1", "0/1", "0/1"]);
  assert.deepEqual(await page.evaluate(() => app.ages), [0]);
  assert.deepEqual(errors, []);
});

test("the React recipe renders on a server", async () => {
  const outfile = join(output, "countdown.mjs");
  const entryPoints = [join(root, "examples/react/countdown.tsx")];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    format: "esm",
    packages: "external",
    jsx: "automatic",
    tsconfigRaw: {},
  });
  const { Countdown } = await import(pathToFileURL(outfile));
  assert.equal(renderToString(createElement(Countdown, { from: 3 })), "<output>3</output>");
});
