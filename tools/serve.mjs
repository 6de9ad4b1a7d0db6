import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".c": "text/plain; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} ServeOptions
 * @property {number} [port] Any free one by default.
 * @property {string} [base] The sub-path to serve under, with a slash at both ends.
 * @property {Record<string, string>} [headers] Added to every file's response.
 */

/**
 * Reads the file that a request names. Throws if there is none inside the folder.
 * @param {string} folder
 * @param {string} base
 * @param {string} url
 */
async function readRequested(folder, base, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
  if (!path.startsWith(base) || !file.startsWith(folder + sep)) throw new Error("Out of bounds");
  const type = CONTENT_TYPES[extname(file)] ?? "application/octet-stream";
  return { type, body: await readFile(file) };
}

/**
 * Serves a folder on the loopback interface, as plainly as a static host would.
 * `requests` lists the paths asked for so far.
 * @param {string} folder
 * @param {ServeOptions} [options]
 */
export async function serveFolder(folder, { port = 0, base = "/", headers = {} } = {}) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer(async ({ url = "/" }, response) => {
    requests.push(url);
    try {
      const { type, body } = await readRequested(resolve(folder), base, url);
      response.writeHead(200, { "content-type": type, "content-length": body.length, ...headers });
      response.end(body);
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    requests,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
