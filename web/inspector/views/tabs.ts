import { button, h, setAttribute, show } from "./dom.ts";
import type { Scene, View } from "./view.ts";

export interface Tab {
  label: (string | Node)[];
  view: View;
}

/** Several views, of which only the one in front is drawn. */
export class Tabs implements View {
  readonly element: HTMLElement;
  readonly #tabs: { button: HTMLElement; panel: HTMLElement; view: View }[];
  readonly #redraw: () => void;
  #front = 0;

  constructor(tabs: Tab[], redraw: () => void) {
    this.#redraw = redraw;
    this.#tabs = tabs.map(({ label, view }, i) => {
      const tab = button("tab", () => this.#bringToFront(i), ...label);
      Object.assign(tab, { id: `tab-${i}`, role: "tab" });
      tab.setAttribute("aria-controls", `panel-${i}`);
      const attributes = { id: `panel-${i}`, role: "tabpanel", "aria-labelledby": tab.id };
      return { button: tab, panel: h("div", attributes, view.element), view };
    });
    const buttons = this.#tabs.map((tab) => tab.button);
    const list = h("div", { role: "tablist", "aria-label": "Views" }, ...buttons);
    list.addEventListener("keydown", (event) => this.#onKey(event));
    this.element = h("div", { class: "tabs" }, list, ...this.#tabs.map((tab) => tab.panel));
    this.#bringToFront(0);
  }

  draw(scene: Scene): void {
    this.#tabs[this.#front].view.draw(scene);
  }

  #bringToFront(front: number): void {
    this.#front = front;
    for (const [i, { button, panel }] of this.#tabs.entries()) {
      setAttribute(button, "aria-selected", i === front);
      button.tabIndex = i === front ? 0 : -1;
      show(panel, i === front);
    }
    this.#redraw();
  }

  #onKey(event: KeyboardEvent): void {
    const targets: Record<string, number | undefined> = {
      ArrowLeft: this.#front - 1,
      ArrowRight: this.#front + 1,
      Home: 0,
      End: -1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    this.#bringToFront((target + this.#tabs.length) % this.#tabs.length);
    this.#tabs[this.#front].button.focus();
  }
}
