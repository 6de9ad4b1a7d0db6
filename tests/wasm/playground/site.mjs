import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../../tools/toolchain/paths.mjs";
import { serveFolder } from "../../support/browser.mjs";

export const SITE = join(root, "web/playground/dist");
const BASE = "/some/where/";

/** Serves the site from a sub-path, with no header that a plain host would not send. */
export const serveSite = () => serveFolder(SITE, { base: BASE });

/**
 * What a host that compresses would have sent for these requests, in bytes.
 * @param {string[]} requests
 */
export async function gzippedSize(requests) {
  let total = 0;
  for (const path of new Set(requests)) {
    total += gzipSync(await readFile(join(SITE, path.slice(BASE.length) || "index.html"))).length;
  }
  return total;
}
