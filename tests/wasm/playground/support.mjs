import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage } from "../../support/browser.mjs";
import { Playground } from "./playground.mjs";
import { serveSite } from "./site.mjs";

/** Imports one of the playground's TypeScript modules. */
export async function importSource(path) {
  const entryPoints = [join(root, "web/playground", path)];
  const define = { "import.meta.url": JSON.stringify(pathToFileURL(entryPoints[0])) };
  const options = { entryPoints, define, bundle: true, format: "esm", write: false };
  const { outputFiles } = await build(options);
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

export const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));

/** Gives whole numbers below its argument. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const V8_FLAGS = [
  // V8 would otherwise spend longer on optimising the C compiler than a test does on running it.
  "--no-wasm-dynamic-tiering --no-wasm-tier-up",
  // Debian's headless shell, unlike the browser, crashes on the signal of an access out of bounds.
  "--wasm-enforce-bounds-checks",
];

/** Gives a test file a server and a browser. Call the result for a first visit to the site. */
export async function useSite(browserArguments = []) {
  const browser = await launchChromium([`--js-flags=${V8_FLAGS.join(" ")}`, ...browserArguments]);
  const server = await serveSite();
  after(() => Promise.all([browser.close(), server.close()]));
  const { hostname, origin } = new URL(server.url);

  /** `prepare(page)` runs before the site loads. Its tabs close with the test, if one is given. */
  async function visit(test, { fragment = "", prepare, host = hostname, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    test?.after(() => context.close());
    const { page, errors } = await openPage(context, "about:blank");
    const site = new Playground(page);
    await prepare?.(page);
    server.requests.length = 0;
    const url = server.url.replace(hostname, host);
    await page.goto(url + fragment);
    return Object.assign(site, { errors, url, requests: server.requests });
  }
  return Object.assign(visit, { origin });
}

/** A C program whose `main` starts `subject()`, which `body` defines. */
export const cProgram = (body) => `#include <assert.h>
#include <framewise/framewise.h>
#include <stdio.h>
#include <stdlib.h>
${body}
int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(subject());
    fw_run(runner);
    fw_runner_destroy(runner);
}
`;

/** The same in JavaScript. In both, `body` begins on line 5. */
export const jsProgram = (body) => `import * as fw from "framewise";
import * as stage from "stage";
const runner = await fw.createRunner();
runner.play();
${body}
runner.start(subject);
`;
