import { root } from "../../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage, serveFolder } from "../../../support/browser.mjs";

/** Nothing inline, no markup from strings: the inspector has to work under this everywhere. */
const STRICT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "require-trusted-types-for 'script'",
].join("; ");

/** Starts a browser, and a server for a page that holds one inspector. The caller closes them. */
export async function startInspectorSite() {
  const server = await serveFolder(root, { headers: { "content-security-policy": STRICT_POLICY } });
  const browser = await launchChromium();
  return {
    /** @param {import("playwright-core").BrowserContextOptions} [options] */
    open(options) {
      const url = `${server.url}tests/wasm/inspector/page/`;
      return openPage(browser, url, { viewport: { width: 1000, height: 600 }, ...options });
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
