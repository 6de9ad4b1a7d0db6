// The manual's site, as built, in Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { codeBlocks, isProgram, readPages } from "../../../tools/markdown.mjs";
import { serveFolder } from "../../support/browser.mjs";
import { SITE } from "./site.mjs";
import { importSource, useSite } from "./support.mjs";

const { decodeLink } = await importSource("src/formats/share-link.ts");
const visit = await useSite();
const read = (t, page = "", options = {}) => visit(t, { fragment: `manual/${page}`, ...options });

const PHONE = { viewport: { width: 390, height: 844 } };
const LANGUAGE = "Language of the samples";

const built = new Map();
for (const name of await readdir(join(SITE, "manual"), { recursive: true })) {
  if (name.endsWith(".html")) built.set(name, await readFile(join(SITE, "manual", name), "utf8"));
}
const attributes = (html, names) =>
  [...html.matchAll(RegExp(`<[^<>]* (?:${names})="([^"]*)"`, "g"))].map(([, value]) => value);

/** The languages of the grouped samples that are on show. */
const shownTabs = (page) => page.locator(".tab[aria-pressed=true]:visible").allInnerTexts();

async function search(page, query) {
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Search the manual" }).fill(query);
}

test("every address is relative, and leads to a file and an anchor that exist", () => {
  const broken = [];
  for (const [name, html] of built) {
    for (const address of attributes(html.replaceAll(/<a href="https:/g, ""), "href|src")) {
      const { pathname, hash } = new URL(address, `http://host/site/manual/${name}`);
      const path = decodeURI(pathname).match(/^\/site\/(.*)/)?.[1];
      const page = built.get(path?.replace("manual/", ""));
      const hasAnchor = !page || !hash || page.includes(` id="${decodeURI(hash.slice(1))}"`);
      const isThere = path !== undefined && existsSync(join(SITE, path));
      if (!isThere || !hasAnchor) broken.push(`${name}: ${address}`);
    }
  }
  assert.ok(built.size > 20);
  assert.deepEqual(broken, []);
});

test("each whole C, JavaScript or TypeScript program has a button that holds it", async () => {
  const pages = (await readPages()).filter(({ path }) => /^(docs\/|README)/.test(path));
  for (const { path, text } of pages) {
    const html = built.get(
      path.replace("README", "index").replace("docs/", "").replace(/md$/, "html"),
    );
    const links = attributes(html, "href").flatMap((link) => link.match(/#v1\/.*/) ?? []);
    const programs = codeBlocks(text).filter((b) => isProgram(b) && b.language !== "cpp");
    assert.deepEqual(
      await Promise.all(links.map(decodeLink)),
      programs.map(({ language, code }) => ({ language, source: code })),
      path,
    );
  }
});

for (const base of ["/", "/a/deeper path/"]) {
  test(`under ${base}, it is read and searched with no request to anywhere else`, async (t) => {
    const server = await serveFolder(SITE, { base: encodeURI(base) });
    t.after(server.close);
    const { page, errors } = await read(t);
    const strays = [];
    page.on("request", (request) => {
      if (!request.url().startsWith(server.url)) strays.push(request.url());
    });
    await page.goto(`${server.url}manual/`);
    await page.getByRole("link", { name: "boss fight" }).click();
    await page.waitForURL(/source\/examples\/boss_fight/);
    await search(page, "compared with others");
    await page.getByRole("option", { name: /^Compared with others/ }).click();
    await page.waitForURL(`${server.url}manual/index.html#compared-with-others`);
    const places = page.getByRole("navigation", { name: "Site" });
    await places.getByRole("link", { name: "Playground" }).click();
    await page.waitForURL(server.url);
    await page.locator("#status", { hasText: "Running" }).waitFor();
    await places.getByRole("link", { name: "Manual" }).click();
    await page.waitForURL(`${server.url}manual/index.html`);
    assert.ok(server.requests.some((path) => /manual\/.*woff2$/.test(path)));
    assert.deepEqual([strays.filter((url) => !url.startsWith("blob:")), errors], [[], []]);
  });
}

test("the language is chosen once, by the menu or by a tab, and holds on every page", async (t) => {
  const { page } = await read(t);
  assert.deepEqual(await shownTabs(page), ["JavaScript"]);
  await page.getByLabel(LANGUAGE).selectOption("cpp");
  assert.deepEqual(await shownTabs(page), ["C++"]);
  await page.getByRole("button", { name: "C", exact: true }).click();
  assert.deepEqual(await shownTabs(page), ["C"]);
  await page.getByRole("link", { name: /^Next/ }).click();
  await page.waitForURL((url) => !url.pathname.endsWith("/"));
  assert.equal(await page.getByLabel(LANGUAGE).inputValue(), "c");
  await page.getByLabel(LANGUAGE).selectOption("cpp");
  await page.goBack();
  await page.locator(".tab[aria-pressed=true]:visible", { hasText: "C++" }).waitFor();
});

test("a change of language leaves the reader's place on the screen", async (t) => {
  const { page } = await read(t, "#limits");
  await page.evaluate(() => document.fonts.ready);
  const top = async () => (await page.locator("#limits").boundingBox()).y;
  const before = await top();
  await page.getByLabel(LANGUAGE).selectOption("c");
  assert.ok(Math.abs((await top()) - before) < 2);
});

test("a link into another language's part shows that part", async (t) => {
  const entries = JSON.parse(await readFile(join(SITE, "manual/search.json"), "utf8"));
  const { address, anchor } = entries.find(
    ({ only, address }) => only && !only.includes("js") && !address.includes("reference"),
  );
  const { page } = await read(t, `${address}#${anchor}`);
  assert.ok(await page.locator(`[id="${anchor}"]`).isVisible());
  assert.notEqual(await page.getByLabel(LANGUAGE).inputValue(), "js");
});

test("a sample opens in the playground, in the same theme, and runs there", async (t) => {
  const site = await read(t, "", { colorScheme: "light" });
  const ground = () => site.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await site.press("Dark theme");
  const dark = await ground();
  assert.notEqual(dark, light);
  await site.page.getByRole("link", { name: "Open in playground" }).click();
  await site.editor.filter({ hasText: "nobody home" }).waitFor();
  assert.ok(site.page.url().startsWith(`${site.url}#v1/js/`));
  assert.equal(await ground(), dark);
  await site.press("Run");
  await site.untilLogged("nobody home");
});

test("the search works by keyboard, and says when it finds nothing or cannot load", async (t) => {
  let isOffline = true;
  const prepare = (page) =>
    page.route("**/search.json", (route) => (isOffline ? route.abort() : route.continue()));
  const { page } = await read(t, "performance.html", { prepare });
  const untilStatus = (hasText) => page.getByRole("status").filter({ hasText }).waitFor();
  const field = page.getByRole("combobox", { name: "Search the manual" });
  await search(page, "race");
  await untilStatus("could not be loaded");
  isOffline = false;
  await field.fill("<b>zebra</b>");
  await untilStatus("matches “<b>zebra</b>”");
  await field.fill("race");
  const second = await page.locator("#result-1").evaluate((link) => link.href);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(second);
});

test("on a phone, the menu leads to every page, and none is wider than the screen", async (t) => {
  const { page } = await read(t, "", PHONE);
  const contents = page.getByRole("navigation", { name: "Contents" });
  assert.equal(await contents.isVisible(), false);
  await page.getByRole("button", { name: "Contents" }).click();
  const addresses = await contents.getByRole("link").evaluateAll((all) => all.map((a) => a.href));
  assert.ok(addresses.length > 20);
  for (const address of addresses) {
    await page.goto(address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, address);
  }
});

for (const options of [{ colorScheme: "light" }, { colorScheme: "dark", ...PHONE }]) {
  test(`axe finds nothing serious in the ${options.colorScheme} theme`, async (t) => {
    const { page } = await read(t, "", options);
    await page.evaluate(axe.source);
    const faults = async () =>
      (await page.evaluate(() => globalThis.axe.run())).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
    assert.deepEqual(await faults(), []);
    await search(page, "race");
    await page.locator("#result-0").waitFor();
    assert.deepEqual(await faults(), []);
  });
}
