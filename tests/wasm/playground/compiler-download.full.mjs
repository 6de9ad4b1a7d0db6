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

test("a run that is stopped or replaced while it compiles never starts", async (t) => {
  const site = await visit(t);
  await site.choose("c");
  await site.run(saying("stopped"));
  await site.press("Stop");
  await site.untilStatus("Stopped");
  await site.run(saying("replaced"));
  await site.run(saying("last"));
  await site.untilLogged("exited");
  assert.equal(await site.outcome(), "last\nThe program exited with status 0.");
});
