// Serves the built playground until interrupted.
import { join } from "node:path";
import { serveFolder } from "./serve.mjs";
import { root } from "./toolchain/paths.mjs";
import { ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

const SITE = join(root, "web/playground/dist");
/** Drafts and the cached compiler belong to an origin, so the port stays the same if it can. */
const USUAL_PORT = 8080;

/** @param {string} port */
function serveOn(port) {
  return serveFolder(SITE, { port: Number(port) }).catch((error) => {
    throw new ToolError(`Cannot serve on PORT=${port}: ${error.message}`);
  });
}

await main(async () => {
  const { url } = process.env.PORT
    ? await serveOn(process.env.PORT)
    : await serveFolder(SITE, { port: USUAL_PORT }).catch(() => serveFolder(SITE));
  console.log(`\nThe playground is at ${url} (Ctrl+C stops it).`);
});
