import assert from "node:assert/strict";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { gzippedSize, SITE } from "./site.mjs";
import { fixture, useSite } from "./support.mjs";

const visit = await useSite();
const links = fixture("links-v1.json");

test("the first view moves and reuses slots, on under 500 KB from its own folder", async (t) => {
  const fetched = [];
  const prepare = (page) => page.on("request", (request) => fetched.push(request.url()));
  const site = await visit(t, { prepare });
  await site.untilMoving();
  await site.inspector.getByText("g2", { exact: true }).first().waitFor();

  assert.ok((await gzippedSize(site.requests)) < 500_000);
  const outside = fetched.filter((url) => !url.startsWith(site.url) && !url.startsWith("blob:"));
  assert.deepEqual(outside, []);
  assert.deepEqual(site.errors, []);
});

test("no file of the site exceeds 25 MiB, and the notices cover the toolchain", async () => {
  for (const path of await readdir(SITE, { recursive: true })) {
    assert.ok((await stat(join(SITE, path))).size <= 25 * 2 ** 20, path);
  }
  const notices = await readFile(join(SITE, "licences.txt"), "utf8");
  const expected = ["LLVM Exceptions", "binaryen", "Emscripten", "musl", "@lezer/lr", "OPEN FONT"];
  for (const text of expected) assert.ok(notices.includes(text), text);
});

test("an edit survives a change of example and a reload, and Reset can be undone", async (t) => {
  const site = await visit(t);
  await site.choose("js", "channels");
  const original = await site.source();
  await site.type("// mine");
  await site.press("Next in the tour");
  assert.match(await site.source(), /is a select/);
  await site.choose("js", "channels");
  await site.press("Open yours");
  await site.page.reload();
  await site.untilStatus("Ready");

  for (const undo of [() => site.press("Undo"), () => site.editor.press("ControlOrMeta+z")]) {
    assert.equal(await site.source(), "// mine");
    await site.press("Reset");
    await site.untilStatus("Running");
    assert.equal(await site.source(), original);
    await undo();
  }
  assert.equal(await site.source(), "// mine");
});

test("Share copies a link that brings the program to another visitor", async (t) => {
  const sender = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await sender.type('console.log("héllo")');
  await sender.press("Share");
  await sender.page.getByText("Link copied").waitFor();
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());

  const receiver = await visit(t, { fragment: new URL(link).hash });
  await receiver.page.getByText("came from a link").waitFor();
  await receiver.press("Run");
  assert.equal(await receiver.outcome(), "héllo");
});

test("a link's program never starts by itself, and leaves other work alone", async (t) => {
  const site = await visit(t);
  await site.type("// mine");
  const isWaiting = async () => {
    await site.page.getByText("came from a link").waitFor();
    assert.deepEqual([await site.status(), await site.log.innerText()], ["Ready", ""]);
  };
  for (const { link, language, source } of links) {
    await site.page.goto(site.url + link);
    await site.editor.filter({ hasText: source.split("\n")[0] }).waitFor();
    await isWaiting();
    await site.page.reload();
    await isWaiting();
    assert.equal(site.page.workers().length, 0);
    assert.equal(await site.page.getByLabel("Language").inputValue(), language);
  }
  await site.choose("js", "first-coroutine");
  await site.press("Open yours");
  assert.equal(await site.source(), "// mine");
  assert.equal(site.page.url(), site.url);
});

test("a link that is cut short says so, and the tour opens instead", async (t) => {
  const site = await visit(t, { fragment: links[0].link.slice(0, -9) });
  await site.page.getByRole("alert").filter({ hasText: "cut short" }).waitFor();
  await site.untilMoving();
});

test("a link that would inflate to megabytes is refused without reading to its end", async (t) => {
  // Only a reader that got as far as the missing end could call this link cut short.
  const payload = gzipSync(Buffer.alloc(20e6)).toString("base64url").slice(0, -100);
  const site = await visit(t, { fragment: `#v1/c/${payload}` });
  assert.match(await site.page.getByRole("alert").innerText(), /more than 256 KiB/);
});
