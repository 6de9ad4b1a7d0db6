import { h } from "./dom.ts";

/** The style sheet's colours, resolved for use on a canvas. */
export class Palette {
  /** Its colour has a transition, whose end is the only sign that the colour scheme has changed. */
  readonly element = h("span", { class: "palette" });
  readonly #colors = new Map<string, string>();

  constructor(changed: () => void) {
    this.element.addEventListener("transitionend", () => {
      this.#colors.clear();
      changed();
    });
  }

  /** The value of the custom property `--name`, as "rgb(...)". */
  color(name: string): string {
    let color = this.#colors.get(name);
    if (!color) {
      const sample = this.element.appendChild(h("span"));
      sample.style.color = `var(--${name})`;
      color = getComputedStyle(sample).color;
      sample.remove();
      this.#colors.set(name, color);
    }
    return color;
  }

  /** The same as one pixel of an `ImageData`. */
  pixel(name: string): number {
    const [red, green, blue] =
      this.color(name)
        .match(/[\d.]+/g)
        ?.map(Number) ?? [];
    return new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer)[0];
  }

  get font(): string {
    return `11px ${getComputedStyle(this.element).fontFamily}`;
  }
}
