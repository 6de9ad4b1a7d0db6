import { generationOf, type Id, indexOf, parseHandle } from "../model/handle.ts";
import { judgeHandle } from "../model/verdict.ts";
import type { World } from "../model/world.ts";
import { h, setAttribute, setText, show, span } from "./dom.ts";
import type { Scene, View, ViewContext } from "./view.ts";

/** Half of a handle: its value, and its 32 bits with the leading zeros dimmed. */
class Half {
  readonly #value = h("strong");
  readonly #zeros = span("zeros");
  readonly #bits = h("b");
  readonly element: HTMLElement;

  constructor(name: string, range: string) {
    const caption = h("div", {}, `${name} `, this.#value, span("range", `bits ${range}`));
    this.element = h("div", { class: "half" }, caption, h("code", {}, this.#zeros, this.#bits));
  }

  draw(value: number): void {
    const bytes = value
      .toString(2)
      .padStart(32, "0")
      .replace(/.{8}(?!$)/g, "$& ");
    const significant = value ? bytes.indexOf("1") : bytes.length;
    setText(this.#value, String(value));
    setText(this.#zeros, bytes.slice(0, significant));
    setText(this.#bits, bytes.slice(significant));
  }
}

/** Takes a handle apart, and says why it is live or stale. */
export class Decoder implements View {
  readonly #input = h("input", {
    id: "handle",
    placeholder: "#3.2, 0x200000003 or 8589934595",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-describedby": "handle-help",
  });
  readonly #help = h(
    "p",
    { id: "handle-help", class: "hint" },
    "Write #index.generation, as a dump does, or a 64-bit id in decimal or hexadecimal.",
  );
  readonly #generation = new Half("Generation", "63–32");
  readonly #index = new Half("Index", "31–0");
  readonly #word = span("state");
  readonly #reason = span("reason");
  readonly #result = h(
    "div",
    {},
    h("p", { class: "verdict" }, this.#word, " ", this.#reason),
    this.#generation.element,
    this.#index.element,
  );
  readonly element = h(
    "div",
    { class: "decoder" },
    h("label", { for: "handle", class: "caption" }, "Handle decoder"),
    this.#input,
    this.#help,
    this.#result,
  );
  /** The handle that the input spells. */
  #typed?: Id;
  #isAnswerDue = false;

  constructor({ session }: ViewContext) {
    this.#input.addEventListener("input", () => {
      this.#typed = parseHandle(this.#input.value);
      this.#isAnswerDue = true;
      session.select(this.#typed);
    });
  }

  draw({ world, selection }: Scene): void {
    if (selection !== this.#typed) {
      this.#typed = selection;
      this.#input.value = selection ? `0x${selection.slice(2).padStart(16, "0")}` : "";
    }
    const invalid = !selection && this.#input.value.trim() !== "";
    setAttribute(this.#input, "aria-invalid", invalid);
    show(this.#help, invalid);
    show(this.#result, selection);
    if (selection) this.#drawAnswer(world, selection);
    // The details above have just grown or shrunk, and the answer appears below what was in view.
    if (this.#isAnswerDue) this.element.scrollIntoView({ block: "nearest" });
    this.#isAnswerDue = false;
  }

  #drawAnswer(world: World, selection: Id): void {
    const { word, reason } = judgeHandle(world, selection);
    this.#generation.draw(generationOf(selection));
    this.#index.draw(indexOf(selection));
    setAttribute(this.#word, "data-look", word);
    setText(this.#word, word);
    setText(this.#reason, reason);
  }
}
