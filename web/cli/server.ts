// The server behind `framewise inspect`. It has three addresses: the page, the page's script, and
// the one recording. No part of a request ever becomes a path.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { readFrom } from "./file.ts";

const CHUNK_BYTES = 4 * 2 ** 20;

/** A web site can point a name of its own at this machine, and would then be of the same origin. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

type Reply = [status: number, type: string, body: string | Uint8Array];

const refusal = (status: number, reason: string): Reply => [status, "text/plain", reason];

function pageFor(path: string): string {
  const name = basename(path).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name} · Framewise</title>
<link rel="icon" href="data:,">
<script type="module" src="page.js"></script>
<main><framewise-inspector data-file="${name}"></framewise-inspector></main>
`;
}

async function recordingFrom(path: string, offset: string): Promise<Reply> {
  if (!/^\d{1,15}$/.test(offset)) return refusal(400, '"from" should be a number of bytes.');
  try {
    return [200, "application/octet-stream", await readFrom(path, Number(offset), CHUNK_BYTES)];
  } catch (error) {
    return refusal(404, (error as Error).message);
  }
}

/** Resolves to the page's address once it is being served. */
export async function serveInspector(path: string, port: number): Promise<string> {
  const script = await readFile(new URL("cli-page.js", import.meta.url));

  async function answer({ headers, method, url = "" }: IncomingMessage): Promise<Reply> {
    if (!LOOPBACK_HOST.test(headers.host ?? "")) return refusal(403, "Use localhost or 127.0.0.1.");
    if (method !== "GET" && method !== "HEAD") return refusal(405, "Only reading is allowed.");
    const [address, query] = url.split("?");
    if (address === "/") return [200, "text/html", pageFor(path)];
    if (address === "/page.js") return [200, "text/javascript", script];
    if (address !== "/recording") return refusal(404, "Not found.");
    return recordingFrom(path, new URLSearchParams(query).get("from") ?? "0");
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request);
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw error.code === "EADDRINUSE"
      ? new Error(`Port ${port} is in use. Choose another.`)
      : error;
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
