import assert from "node:assert/strict";
import { after, before } from "node:test";
import { PATIENCE_MS } from "../../../support/browser.mjs";
import { startInspectorSite } from "./page.mjs";

/** Shares one browser among a file's tests. Returns a function that opens a page for one test. */
export function useInspectorPage() {
  let site;
  before(async () => {
    site = await startInspectorSite();
  });
  after(() => site.close());

  return async (test, options) => {
    const { page, errors } = await site.open(options);
    test.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    return page;
  };
}

/** Retries `check` until it passes, since the element draws a little after the runner has run. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
}

async function textsOf(locator) {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** Waits until the elements that `locator` finds have these texts, or their texts match. */
export function shows(locator, expected) {
  return eventually(async () => {
    const texts = await textsOf(locator);
    if (expected instanceof RegExp) assert.match(texts.join(" | "), expected);
    else assert.deepEqual(texts, expected);
  });
}

export const cards = (page) => page.getByRole("listbox", { name: "Slot map" }).getByRole("option");
export const details = (page) => page.getByRole("group", { name: "Details" });
export const position = (page) => page.locator(".position");
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const openTab = (page, name) => page.getByRole("tab", { name }).click();

export function chooseFile(page, name, contents) {
  const file = { name, mimeType: "application/json", buffer: Buffer.from(contents) };
  return page.locator("input[type=file]").setInputFiles(file);
}
