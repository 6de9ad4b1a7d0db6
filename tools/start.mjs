// Serves the built playground and manual until interrupted.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { root } from "./toolchain/paths.mjs";
import { ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

const SITE = join(root, "web/playground/dist");
/** Drafts and the cached compiler belong to an origin, so the port stays the same if it can. */
const USUAL_PORT = 8080;

/**
 * Serves the site on the loopback interface, and gives its address. Port 0 means any free one.
 * @param {number} port
 */
async function serveOn(port) {
  // With `dev`, a site that is built again is served without a restart.
  const serve = sirv(SITE, { dev: true, etag: true });
  const server = createServer((request, response) => {
    // The manual's addresses are relative, so its folder needs the slash that a static host adds.
    if (request.url === "/manual") response.writeHead(302, { Location: "/manual/" }).end();
    else serve(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

await main(async () => {
  const { PORT } = process.env;
  const url = await serveOn(PORT ? Number(PORT) : USUAL_PORT).catch((error) => {
    if (PORT) throw new ToolError(`Cannot serve on PORT=${PORT}: ${error.message}`);
    return serveOn(0);
  });
  console.log(`\nThe playground is at ${url} and the manual at ${url}manual/ (Ctrl+C stops both).`);
});
