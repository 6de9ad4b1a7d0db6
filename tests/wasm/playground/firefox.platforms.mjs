import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../../tools/toolchain/browsers.mjs";
import { serveSite } from "./site.mjs";
import { cProgram, importSource, jsProgram } from "./support.mjs";

const RECORDING = new URL("../inspector/fixtures/version-2.json", import.meta.url);

const { encodeLink } = await importSource("src/formats/share-link.ts");
const executablePath = findFirefox();
const skip = !executablePath && "Firefox is not installed (Debian: firefox-esr)";

const PROGRAMS = {
  js: jsProgram(`function* twice(n) { yield fw.waitForSeconds(0.1); return 2 * n; }
function* subject() { console.log("got", yield twice(21)); while (true) yield; }`),
  c: cProgram(`static FW_COROUTINE_OF(int, twice, (int, n)) { fw_wait_seconds(0.1); return 2 * n; }
static FW_COROUTINE(subject) { printf("got %d\\n", FW_AWAIT(int, twice(21))); for (;;) fw_yield(); }`),
};

let server;
let browser;
before(async () => {
  if (skip) return;
  server = await serveSite();
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    protocolTimeout: 600_000,
    // Optimising the C compiler would take longer than running it does.
    extraPrefsFirefox: { "javascript.options.wasm_optimizingjit": false },
  });
});
after(() => Promise.all([browser?.close(), server?.close()]));

async function runFromLink(language, source) {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(server.url + (await encodeLink({ language, source })));
  await page.waitForSelector("#status[data-state=ready]");
  await page.click("#run");
  return page;
}

for (const [language, source] of Object.entries(PROGRAMS)) {
  test(`Firefox opens a link to a program in ${language}, and runs it`, { skip }, async () => {
    const page = await runFromLink(language, source);
    await page.waitForSelector("[role=log] div");
    assert.equal(await page.$eval("[role=log]", (log) => log.textContent), "got 42");
    await page.waitForSelector(".cm-wait-count");
    await page.waitForSelector("framewise-inspector >>> ::-p-text(subject)");
    await page.close();
  });
}

/** A new tab, whose selectors wait as long as a busy machine may need. */
async function openTab() {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(server.url);
  await page.waitForSelector("#status[data-state]");
  return page;
}

test("Firefox keeps an edit, shows it in a second tab, and undoes a Reset", { skip }, async () => {
  const first = await openTab();
  await first.type(".cm-content", "// mine");
  await first.waitForSelector("#reset:not([hidden])");
  const second = await openTab();
  await second.waitForSelector(".cm-content ::-p-text(// mine)");
  await second.click("#reset");
  await second.waitForSelector("#offer:not([hidden])");
  await second.click("#offer");
  await second.type(".cm-content", "// more");
  await first.bringToFront();
  await first.waitForSelector(".cm-content ::-p-text(// more)");
  await Promise.all([first.close(), second.close()]);
});

test("Firefox opens a recording", { skip }, async () => {
  const page = await openTab();
  await page.click("#stop");
  const input = await page.waitForSelector("framewise-inspector >>> input[type=file]");
  await input.uploadFile(fileURLToPath(RECORDING));
  await page.waitForSelector("framewise-inspector >>> ::-p-text(alice)");
  await page.close();
});

test("Firefox names the line and the coroutine of a fault", { skip }, async () => {
  const faults = {
    js: jsProgram("function* subject() { yield; null.x; }"),
    c: cProgram("static FW_COROUTINE(subject) { int *volatile p = (int *)0xf0000000; *p = 1; }"),
  };
  for (const [language, source] of Object.entries(faults)) {
    const page = await runFromLink(language, source);
    await page.waitForSelector("#fault:not([hidden])");
    const said = await page.$eval("#fault .output", (banner) => banner.textContent);
    assert.match(said, /^line 5: .* in coroutine "subject": (TypeError|a pointer leads outside)/);
    await page.close();
  }
});
