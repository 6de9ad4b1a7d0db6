// waitForEvent in Chromium, on events that the browser itself sends. Unless a test plays its runner,
// no update follows the first, so all of its events come within one frame.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { root } from "../../../tools/toolchain/paths.mjs";
import { launchChromium, openPage, serveFolder } from "../../support/browser.mjs";

const browser = await launchChromium();
const server = await serveFolder(root);
const address = `${server.url}tests/wasm/api/fixtures/real-events/`;
const { page, errors } = await openPage(browser, address);
after(() => Promise.all([browser.close(), server.close()]));

/**
 * Loads the page afresh, and runs a generator function in it up to its first wait. The function is
 * given the package, and a `log` that notes an event's type unless a script has made the event.
 */
async function begin(body) {
  await page.goto(address);
  await page.evaluate(`(async () => {
    const fw = await import("/web/dist/index.js");
    globalThis.logged = [];
    const log = (event, where = "") => logged.push(event.isTrusted && event.type + where);
    globalThis.runner = await fw.createRunner();
    runner.start(${body}, fw, log);
    runner.update(0);
  })()`);
}

async function assertLogged(expected) {
  assert.deepEqual(await page.evaluate(() => globalThis.logged), expected);
  assert.deepEqual(errors, []);
}

test("a drag is released by a click that begins and ends within one frame", async () => {
  await begin(function* ({ waitForEvent }, log) {
    for (;;) {
      log(yield waitForEvent(document.querySelector("button"), "pointerdown"));
      log(yield waitForEvent(window, "pointerup"));
    }
  });
  await page.getByRole("button").dblclick();
  await assertLogged(["pointerdown", "pointerup", "pointerdown", "pointerup"]);
});

test("a drag that races its moves against the release sees each of them", async () => {
  await begin(function* ({ race, waitForEvent }, log) {
    log(yield waitForEvent(window, "pointerdown"));
    for (let index = 0; index === 0; ) {
      const next = yield race(
        ["pointermove", "pointerup"].map((type) => waitForEvent(window, type)),
      );
      log(next.value);
      index = next.index;
    }
  });
  await page.mouse.move(10, 10);
  await page.mouse.down();
  await page.mouse.move(20, 20);
  await page.mouse.move(30, 30);
  await page.mouse.up();
  await assertLogged(["pointerdown", "pointermove", "pointermove", "pointerup"]);
});

test("a waiter can keep a key from being typed", async () => {
  await begin(function* ({ waitForEvent }) {
    for (;;) {
      const event = yield waitForEvent(window, "keydown");
      if (event.key === "b") event.preventDefault();
    }
  });
  await page.getByRole("textbox").pressSequentially("abcb");
  assert.equal(await page.getByRole("textbox").inputValue(), "ac");
});

test("a waiter can keep a link from being followed, for as long as it waits", async () => {
  await begin(function* ({ waitForEvent }) {
    (yield waitForEvent(document.querySelector("a"), "click")).preventDefault();
  });
  const hashAfterClick = async () => {
    await page.getByRole("link").click();
    return page.evaluate(() => location.hash);
  };
  assert.deepEqual([await hashAfterClick(), await hashAfterClick()], ["", "#followed"]);
});

test("a waiter can keep the context menu shut", async () => {
  await begin(function* ({ waitForEvent }, log) {
    addEventListener("contextmenu", (event) => log(event, ` prevented: ${event.defaultPrevented}`));
    (yield waitForEvent(document.querySelector("button"), "contextmenu")).preventDefault();
  });
  await page.getByRole("button").click({ button: "right" });
  await assertLogged(["contextmenu prevented: true"]);
});

test("the click that opens a menu does not close it as it bubbles, and the next does", async () => {
  await begin(function* ({ waitForEvent }, log) {
    log(yield waitForEvent(document.querySelector("button"), "click"), " opens");
    log(yield waitForEvent(document, "click"), " closes");
  });
  await page.getByRole("button").click();
  await assertLogged(["click opens"]);
  await page.getByRole("button").click();
  await assertLogged(["click opens", "click closes"]);
});

test("a bubbling click is passed over only by the wait that began during it", async () => {
  await begin(function* ({ all, waitForEvent }, log) {
    function* menu() {
      yield waitForEvent(document.querySelector("button"), "click");
      log(yield waitForEvent(document, "click"), " for the menu");
    }
    function* bystander() {
      log(yield waitForEvent(document, "click"), " for the bystander");
    }
    yield all([menu(), bystander()]);
  });
  await page.getByRole("button").click();
  await assertLogged(["click for the bystander"]);
  await page.getByRole("textbox").click();
  await assertLogged(["click for the bystander", "click for the menu"]);
});

test("a coroutine saves as the page is hidden, although no frame follows", async () => {
  await begin(function* ({ waitForEvent }) {
    const { isTrusted } = yield waitForEvent(document, "visibilitychange");
    localStorage.save = JSON.stringify({ isTrusted, state: document.visibilityState });
  });
  await page.evaluate(() => globalThis.runner.play());
  // Leaving is what hides a page in a headless browser.
  await page.goto(`${address}?next`);
  const saved = await page.waitForFunction(() => localStorage.save, null, { polling: 10 });
  assert.deepEqual(JSON.parse(await saved.jsonValue()), { isTrusted: true, state: "hidden" });
  assert.deepEqual(errors, []);
});
