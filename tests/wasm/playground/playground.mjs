import { readFile } from "node:fs/promises";
import { PATIENCE_MS } from "../../support/browser.mjs";

/** Works the page as a visitor would, by its accessible names where it has them. */
export class Playground {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    page.setDefaultTimeout(PATIENCE_MS);
    this.page = page;
    this.log = page.getByRole("log");
    this.editor = page.getByRole("textbox", { name: "Program", exact: true });
    this.picker = page.getByLabel("Example");
    this.fault = page.getByLabel("What went wrong");
    this.inspector = page.locator("framewise-inspector");
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** @param {string} name Of a button that gives a file. */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return file;
  }

  /**
   * @param {string} language
   * @param {string} [example]
   */
  async choose(language, example) {
    await this.page.getByLabel("Language").selectOption(language);
    if (example) await this.picker.selectOption(example);
  }

  /** @param {string} source Replaces all that is in the editor. */
  async type(source) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(source);
  }

  /** @param {string} source */
  async run(source) {
    await this.type(source);
    await this.press("Run");
  }

  /** Pauses the program, and taps the stage. The next frame sees the tap. */
  async pauseAndTap() {
    await this.press("Pause");
    await this.untilStatus("Paused");
    await this.page.locator("#stage").click();
  }

  /** @param {string} text Is typed in an empty editor, and the first completion is chosen. */
  async complete(text) {
    await this.type("");
    await this.page.keyboard.type(text);
    await this.untilCompleting();
    await this.page.keyboard.press("ArrowDown");
  }

  async untilCompleting() {
    await this.page.locator(".cm-tooltip-autocomplete:not([class*=disabled])").waitFor();
    // CodeMirror ignores keys for a moment after it has opened the list.
    await this.page.waitForTimeout(100);
  }

  /** @param {string} id That of the element which must come to have the focus. */
  untilFocused(id) {
    return this.page.locator(`#${id}:focus`).waitFor();
  }

  /** The whole program, by way of Download: the editor renders only what is in view. */
  async source() {
    const file = this.page.waitForEvent("download");
    await this.press("Download");
    if (await this.page.locator("#downloads").isVisible()) await this.press("Only the program");
    return readFile(await (await file).path(), "utf8");
  }

  /** @param {(string | RegExp)[]} titles All the visitor's own programs, as the picker has them. */
  async untilListed(titles) {
    const options = this.picker.locator("optgroup[label='Your programs'] option");
    for (const [index, hasText] of titles.entries()) {
      await options.nth(index).filter({ hasText }).waitFor({ state: "attached" });
    }
    await options.nth(titles.length).waitFor({ state: "detached" });
  }

  /** @param {RegExp} pattern What the banner must come to say. */
  async untilFault(pattern) {
    await this.fault.waitFor();
    try {
      await this.fault.filter({ hasText: pattern }).waitFor();
    } catch {
      throw new Error(`The banner says: ${await this.fault.innerText()}`);
    }
  }

  /** @param {string} text */
  untilNotice(text) {
    return this.page.getByRole("alert").filter({ hasText: text }).waitFor();
  }

  status() {
    return this.page.locator("#status").innerText();
  }

  /** @param {string | RegExp} text */
  untilStatus(text) {
    return this.page.locator("#status", { hasText: text }).waitFor();
  }

  /** @param {string | RegExp} text */
  untilLogged(text) {
    return this.log.filter({ hasText: text }).waitFor();
  }

  /** @param {string} printed What the console has held so far. Gives what it holds next. */
  async untilLoggedMoreThan(printed) {
    await this.page.waitForFunction(
      (old) => document.querySelector("#console")?.textContent?.replaceAll("\n", "") !== old,
      printed.replaceAll("\n", ""),
    );
    return this.log.innerText();
  }

  /** Waits for the program to end, and gives what the console then holds. */
  async outcome() {
    await this.untilStatus(/Finished|Failed|Idle/);
    await this.untilLogged(/./);
    return this.log.innerText();
  }

  /** Waits until the stage has shown two different pictures. */
  async untilMoving() {
    await this.untilStatus("Running");
    const picture = () => document.querySelector("canvas")?.toDataURL();
    const first = await this.page.evaluate(picture);
    while ((await this.page.evaluate(picture)) === first) await this.untilStatus("Running");
  }

  /** @param {number[]} rgba The colour of the stage's centre. */
  untilStageIs(rgba) {
    return this.page.waitForFunction((wanted) => {
      const stage = /** @type {HTMLCanvasElement} */ (document.querySelector("#stage"));
      const pixel = new OffscreenCanvas(1, 1).getContext("2d");
      pixel?.drawImage(stage, -stage.width >> 1, -stage.height >> 1);
      return String(pixel?.getImageData(0, 0, 1, 1).data) === wanted;
    }, String(rgba));
  }

  /** @param {Record<number, string>} expected The gutter's count beside each line that has one. */
  untilWaiting(expected) {
    return this.page.waitForFunction((wanted) => {
      /** @param {Element} element */
      const rowOf = (element) => element.getBoundingClientRect().top;
      const numbers = [...document.querySelectorAll(".cm-lineNumbers .cm-gutterElement")];
      const counts = [...document.querySelectorAll(".cm-waits .cm-gutterElement")].map((cell) => [
        numbers.findLast((number) => rowOf(number) === rowOf(cell))?.textContent,
        cell.textContent,
      ]);
      return JSON.stringify(Object.fromEntries(counts)) === wanted;
    }, JSON.stringify(expected));
  }
}
