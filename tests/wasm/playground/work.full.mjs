// The visitor's work, in the real page: tabs, the list of programs, and what the page says of them.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Playground } from "./playground.mjs";
import { fixture, useSite } from "./support.mjs";

const INSECURE_HOST = "playground.test";
const visit = await useSite([`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`]);
const links = fixture("links-v1.json");

async function secondTab(site) {
  const page = await site.page.context().newPage();
  await page.goto(site.url);
  return new Playground(page);
}

test("tabs see each other's edits and deletions, and two edits of one example both survive", async (t) => {
  const first = await visit(t);
  await first.untilStatus("Running");
  const second = await secondTab(first);
  await second.untilStatus("Running");
  await first.type("// first");
  await second.untilListed([/\(edited\)$/]);
  await second.type("// second");
  await first.untilListed([/\(edited\) 2$/, /\(edited\)$/]);
  assert.equal(await first.source(), "// first");

  await second.picker.selectOption(await first.picker.inputValue());
  await first.type("// first, and more");
  await second.editor.filter({ hasText: "first, and more" }).waitFor();
  await first.press("Reset");
  await second.untilNotice("deleted in another tab");
  await second.press("Undo");
  await first.untilListed([/\(edited\)$/, /\(edited\) 2$/]);
});

test("programs are made, renamed, duplicated, deleted, restored and opened from files", async (t) => {
  const site = await visit(t);
  const inList = async (name) => {
    await site.press("Your programs");
    await site.press(name);
  };
  await inList("New JavaScript program");
  await site.press("Run");
  await site.untilLogged("arrived");

  const name = "<img src=x> & co";
  await inList("Rename Untitled");
  await site.page.keyboard.type(`${name}\n`);
  await site.press(`Duplicate ${name}`);
  await site.untilListed([`${name} (copy)`, name]);
  await inList(`Delete ${name}`);
  await site.untilListed([`${name} (copy)`]);
  await site.press("Undo");
  await site.untilListed([`${name} (copy)`, name]);

  await inList(`Delete ${name}`);
  await site.page.reload();
  await site.press("Your programs");
  await site.page.getByText("Recently deleted").click();
  await site.press(`Restore ${name}`);
  assert.match(await site.source(), /arrived/);
  assert.equal(await site.page.locator("img[src=x]").count(), 0);

  const open = (name, text) =>
    site.page.locator("#file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
  await open("game.c", "\ufeffint a;\r\n");
  await site.untilListed(["game.c", /copy\) · JavaScript/, /co · JavaScript/]);
  await open("game.py", "");
  await site.untilNotice("game.py was not opened");
  assert.deepEqual([await site.source(), await site.status()], ["int a;\n", "Ready"]);
  assert.deepEqual(site.errors, []);
});

test("a double click deletes one program, and all can be saved and opened elsewhere", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      navigator.storage.persist = async () => console.error("asked to keep");
    });
  const site = await visit(t, { prepare });
  await site.untilStatus("Running");
  assert.deepEqual(site.errors, []);
  for (const language of ["C", "TypeScript", "JavaScript"]) {
    await site.press("Your programs");
    await site.press(`New ${language} program`);
  }
  await site.press("Your programs");
  await site.page.getByRole("button", { name: "Delete" }).nth(1).dblclick();
  await site.untilListed([/^Untitled$/, "Untitled · C"]);
  const file = await site.download("Save all");
  assert.deepEqual(site.errors, ["asked to keep"]);

  const elsewhere = await visit(t);
  const buffer = await readFile(await file.path());
  const name = file.suggestedFilename();
  await elsewhere.page.locator("#file").setInputFiles({ name, mimeType: "", buffer });
  await elsewhere.untilNotice("2 programs were added");
  await elsewhere.untilListed([/^Untitled$/, "Untitled · C"]);
});

test("work done after sharing and reloading is there at the plain address", async (t) => {
  const site = await visit(t);
  await site.type("// shared");
  const original = await site.picker.inputValue();
  await site.press("Your programs");
  await site.press("Duplicate First coroutine (edited)");
  await site.picker.selectOption(original);
  await site.press("Share");
  await site.page.waitForURL(/#v1/);
  await site.page.reload();
  await site.editor.filter({ hasText: "// shared" }).waitFor();
  await site.type("// later");
  await site.page.waitForURL(site.url);
  assert.equal(await (await secondTab(site)).source(), "// later");
  await site.untilListed([/\(edited\)$/, /\(copy\)$/]);
  const file = await site.download("Download");
  assert.equal(file.suggestedFilename(), "first-coroutine-edited.js");
});

test("the address and the notices stay true as a link is edited, reopened and reset", async (t) => {
  const [{ link, source }] = links;
  const site = await visit(t, { fragment: link.slice(0, -9) });
  await site.untilNotice("cut short");
  await site.page.goto(site.url + link);
  await site.page.getByText("came from a link").waitFor();
  assert.equal(await site.page.locator("#notice").isVisible(), false);

  await site.press("Share");
  await site.untilNotice("whole program");
  await site.type("// mine");
  await site.page.waitForURL(site.url);
  assert.equal(await site.page.locator("#notice").isVisible(), false);

  await site.page.goto(site.url + link);
  await site.untilNotice("You have an edited copy");
  assert.equal(await site.source(), source);
  await site.press("Open yours");
  await site.page.waitForURL(site.url);
  assert.equal(await site.source(), "// mine");

  await site.page.reload();
  await site.press("Reset");
  await site.page.getByText("came from a link").waitFor();
  await site.page.waitForURL(site.url + link);
  assert.equal(await site.source(), source);
});

test("a visitor who comes back with version 1's storage finds the draft open", async (t) => {
  const localStorage = Object.entries(fixture("storage-v1.json")).map(([name, value]) => ({
    name,
    value,
  }));
  const origins = [{ origin: visit.origin, localStorage }];
  const site = await visit(t, { storageState: { cookies: [], origins } });
  await site.untilListed(["Channels (edited)"]);
  assert.equal(await site.source(), "// Café\nint main(void) {}\n");
});

test("a host that is not a secure context keeps programs, shares them and compiles C", async (t) => {
  const site = await visit(t, { host: INSECURE_HOST });
  assert.equal(await site.page.evaluate(() => isSecureContext), false);
  await site.choose("c");
  await site.type(links[1].source);
  await site.press("Share");
  await site.untilNotice("in the address bar");
  await site.page.reload();
  await site.untilListed([/\(edited\)$/]);
  await site.press("Run");
  await site.untilLogged(/^from a link/);
  assert.deepEqual(site.errors, []);
});
