import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findChromium } from "../../tools/toolchain/browsers.mjs";

/** How long a test waits for a page. It is only there to end a hang, however busy the machine. */
export const PATIENCE_MS = 120_000;

/**
 * Serves a folder on a free port of the loopback interface, as plainly as a static host would.
 * `requests` lists the paths asked for so far.
 * @param {string} folder
 * @param {object} [options]
 * @param {string} [options.base] The sub-path to serve under, with a slash at both ends.
 * @param {Record<string, string>} [options.headers] Added to every response.
 */
export async function serveFolder(folder, { base = "/", headers = {} } = {}) {
  /** @type {string[]} */
  const requests = [];
  const serve = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    const { url = "/" } = request;
    requests.push(url);
    if (!url.startsWith(base)) return response.writeHead(404).end();
    request.url = url.slice(base.length - 1);
    serve(request, response.setHeaders(new Headers(headers)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${base}`,
    requests,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

/**
 * Starts headless Chromium. The caller closes it.
 * @param {string[]} [args] Further command-line switches.
 */
export async function launchChromium(args = []) {
  return chromium.launch({
    executablePath: await findChromium(),
    // The headless shell would round each letter to whole pixels, as no desktop's browser does.
    args: ["--disable-gpu", "--disable-quic", "--font-render-hinting=none", ...args],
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
  page.setDefaultTimeout(PATIENCE_MS);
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
