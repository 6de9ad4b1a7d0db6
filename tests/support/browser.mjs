import { chromium } from "playwright-core";
import { findChromium } from "../../tools/toolchain/browsers.mjs";

export { serveFolder } from "../../tools/serve.mjs";

/**
 * Starts headless Chromium. The caller closes it.
 * @param {string[]} [args] Further command-line switches.
 */
export async function launchChromium(args = []) {
  return chromium.launch({
    executablePath: await findChromium(),
    args: ["--disable-gpu", "--disable-quic", ...args],
  });
}

/**
 * Opens a page in a context of its own. `errors` collects uncaught exceptions and console errors.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(browser, url, options) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    const isFavicon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isFavicon) errors.push(message.text());
  });
  await page.goto(url);
  return { page, errors };
}
