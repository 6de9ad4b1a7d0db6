import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./support.mjs";

const visit = await useSite();
const saying = (text) => `#include <stdio.h>\nint main(void) { puts("${text}"); }`;

test("a broken download is named, Run tries again, and a later visit finds it cached", async (t) => {
  const site = await visit(t);
  await site.choose("c");
  await site.page
    .context()
    .route("**/llvm.core.wasm*", (route) => route.fulfill({ body: "short" }));
  await site.run(saying("first"));
  assert.match(await site.outcome(), /compiler could not be loaded: 5 bytes came instead of \d+/);

  await site.page.context().unrouteAll();
  await site.press("Run");
  await site.untilLogged(/^first/);

  await site.page.reload();
  site.requests.length = 0;
  await site.run(saying("second"));
  await site.untilLogged(/^second/);
  assert.deepEqual(
    site.requests.filter((path) => path.endsWith(".bin")),
    [],
  );
});

test("Stop ends a stalled download, and Run then replaces a damaged copy in the cache", async (t) => {
  const site = await visit(t);
  await site.choose("c");
  const context = site.page.context();
  const stalled = new Promise((resolve) => context.route("**/binaryen.js*", resolve));
  await site.run(saying("stalled"));
  await stalled;
  const [compiler] = site.page.workers().filter((worker) => /\/worker-/.test(worker.url()));
  await Promise.all([compiler.waitForEvent("close"), site.press("Stop")]);

  await context.unrouteAll();
  await site.page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    const key = (await cache.keys()).find(({ url }) => url.includes("core2"));
    const bytes = new Uint8Array(await (await cache.match(key)).arrayBuffer());
    await cache.put(key, new Response(bytes.fill(7, 500, 600)));
  });
  site.requests.length = 0;
  await site.run(saying("mended"));
  await site.untilLogged(/^mended/);
  assert.equal(site.requests.filter((path) => path.includes("llvm.core.wasm")).length, 0);

  // This takes the preprocessor far longer than any test waits.
  const doubling = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`);
  const endless = `#define M0\n${doubling.join("")}M40\n${saying("discarded")}`;
  await site.run(endless);
  await site.page.getByText("Compiling…").waitFor();
  await site.press("Reset");
  await site.untilMoving();
  await site.run(saying("last"));
  await site.untilLogged("exited");
  assert.equal(await site.outcome(), "last\nThe program exited with status 0.");
});
