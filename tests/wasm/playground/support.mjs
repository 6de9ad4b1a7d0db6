import { join } from "node:path";
import { after } from "node:test";
import { build } from "esbuild";
import { root } from "../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage } from "../../support/browser.mjs";
import { Playground } from "./playground.mjs";
import { serveSite } from "./site.mjs";

/** Imports one of the playground's TypeScript modules. */
export async function importSource(path) {
  const entryPoints = [join(root, "web/playground", path)];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** Gives a test file a server and a browser. Call the result for a first visit to the site. */
export async function useSite() {
  const browser = await launchChromium();
  const server = await serveSite();
  after(() => Promise.all([browser.close(), server.close()]));

  /** `prepare(page)` runs before the site loads. The page closes with the test, if one is given. */
  return async function visit(test, { fragment = "", prepare, ...options } = {}) {
    const viewport = { width: 1440, height: 900 };
    const { page, errors } = await openPage(browser, "about:blank", { viewport, ...options });
    test?.after(() => page.close());
    await prepare?.(page);
    server.requests.length = 0;
    await page.goto(server.url + fragment);
    return Object.assign(new Playground(page), {
      errors,
      url: server.url,
      requests: server.requests,
    });
  };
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
