// Builds the site into web/playground/dist: the playground, if its sources have changed, and then
// the manual.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { unlessFresh } from "./package/freshness.mjs";
import { root } from "./toolchain/paths.mjs";
import { run } from "./toolchain/process.mjs";
import { main, step } from "./toolchain/progress.mjs";

const SITE = "web/playground";
const OTHER_SOURCES = ["package-lock.json", "LICENSE", "lib", "web/binding", "web/src", "web/dist"];

async function buildSite() {
  const { build } = await import("vite");
  // V8 would spend longer on optimising the C compiler than the examples do on running it.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  await step("Building the playground", () => build({ root: join(root, SITE) }));
}

await main(async () => {
  await run(process.execPath, ["tools/build-package.mjs"]);
  const names = (await readdir(join(root, SITE))).filter((name) => name !== "dist");
  const sources = [...OTHER_SOURCES, ...names.map((name) => join(SITE, name))];
  await unlessFresh("site", sources, buildSite, [join(SITE, "dist/index.html")]);
  await run(process.execPath, ["tools/build-manual.mjs"]);
});
