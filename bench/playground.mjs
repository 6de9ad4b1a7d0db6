// Measures the built playground in Chromium: its first view, edit-to-run in C, and memory.
import { launchChromium, openPage } from "../tests/support/browser.mjs";
import { Playground } from "../tests/wasm/playground/playground.mjs";
import { gzippedSize, serveSite } from "../tests/wasm/playground/site.mjs";
import { capture, run } from "../tools/toolchain/process.mjs";
import { main } from "../tools/toolchain/progress.mjs";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {Awaited<ReturnType<typeof serveSite>>} Server */

const VISITS = 7;
const RUNS = 100;
const RUNS_BETWEEN_SAMPLES = 10;
const viewport = { width: 1440, height: 900 };

/** @param {number[]} milliseconds */
function summary(milliseconds) {
  const sorted = milliseconds.map(Math.round).sort((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`;
}

/** Runs in the page: marks each press of Run, and each time that a program's first frame shows. */
function markRuns() {
  addEventListener("click", () => performance.mark("pressed"), { capture: true });
  new MutationObserver((changes) => {
    const states = changes.map(({ target }) => /** @type {HTMLElement} */ (target).dataset.state);
    if (states.includes("running")) performance.mark("running");
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
}

/**
 * When the page last made this mark, in milliseconds since navigation.
 * @param {Playground} site
 * @param {string} name
 */
const timeOf = ({ page }, name) =>
  page.evaluate((mark) => performance.getEntriesByName(mark).at(-1)?.startTime ?? Number.NaN, name);

/**
 * A visit with empty caches, up to the first frame of the first example.
 * @param {Browser} browser
 * @param {Server} server
 * @param {string} language
 */
async function visit(browser, server, language) {
  const localStorage = [
    { name: "framewise-playground/v1/place", value: `${language}/first-coroutine` },
  ];
  const origins = [{ origin: new URL(server.url).origin, localStorage }];
  const options = { viewport, storageState: { cookies: [], origins } };
  const { page } = await openPage(browser, "about:blank", options);
  await page.addInitScript(markRuns);
  server.requests.length = 0;
  await page.goto(server.url);
  const site = new Playground(page);
  await site.untilStatus("Running");
  return site;
}

/**
 * @param {Browser} browser
 * @param {Server} server
 * @param {string} language
 */
async function measureFirstView(browser, server, language) {
  const times = [];
  for (let count = 0; count < VISITS; count++) {
    const site = await visit(browser, server, language);
    times.push(await timeOf(site, "running"));
    await site.page.waitForLoadState("networkidle");
    await site.page.close();
  }
  const kilobytes = Math.round((await gzippedSize(server.requests)) / 1000);
  console.log(`First view, ${language}: ${kilobytes} KB gzipped; first frame: ${summary(times)}`);
}

/**
 * Of the page's process, which holds its workers too. The browser's other renderers are far smaller.
 * @param {Browser} browser
 */
async function residentMegabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const kilobytes = (await capture("ps", ["-o", "rss=", "-p", ids.join()])).trim().split(/\s+/);
  return Math.round(Math.max(...kilobytes.map(Number)) / 1024);
}

/**
 * @param {Browser} browser
 * @param {Server} server
 */
async function measureEditing(browser, server) {
  const site = await visit(browser, server, "c");
  const times = [];
  const memory = [];
  for (let count = 0; count <= RUNS; count++) {
    await site.editor.press("ControlOrMeta+End");
    await site.page.keyboard.insertText(`int edit_${count};`);
    await site.press("Run");
    await site.untilStatus("Running");
    times.push((await timeOf(site, "running")) - (await timeOf(site, "pressed")));
    if (count % RUNS_BETWEEN_SAMPLES === 0) memory.push(await residentMegabytes(browser));
  }
  const [cold, ...warm] = times;
  console.log(`Edit to run, C: ${Math.round(cold)} ms cold; then ${summary(warm)}`);
  console.log(`Resident MB, every ${RUNS_BETWEEN_SAMPLES} runs: ${memory.join(" ")}`);
}

await main(async () => {
  await run(process.execPath, ["tools/build-site.mjs"]);
  const browser = await launchChromium();
  const server = await serveSite();
  try {
    console.log(`Chromium ${browser.version()}`);
    for (const language of ["js", "ts", "c"]) await measureFirstView(browser, server, language);
    await measureEditing(browser, server);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
});
