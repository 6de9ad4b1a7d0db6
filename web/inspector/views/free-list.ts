import { idOf } from "../model/handle.ts";
import { FREE } from "../model/records.ts";
import type { World } from "../model/world.ts";
import { button, h, setText, show, showText, span } from "./dom.ts";
import { formatCount } from "./format.ts";
import { measure, type Size } from "./measure.ts";
import type { ViewContext } from "./view.ts";

const MAX_LINKS = 16;

/** The free list as a chain, from the slot that the next start will take. */
export class FreeList {
  readonly #links = Array.from({ length: MAX_LINKS }, (_, position) =>
    button("chip", () => this.#choose(position)),
  );
  readonly #rest = span("rest");
  readonly #chain = h("ol", {}, ...this.#links.map((link) => h("li", {}, link)));
  readonly element = h(
    "div",
    { class: "free-list", role: "group", "aria-label": "Free list" },
    span("caption", "Free list"),
    this.#chain,
    this.#rest,
  );
  readonly #context: ViewContext;
  readonly #size: Readonly<Size>;
  #ids: string[] = [];

  constructor(context: ViewContext) {
    this.#context = context;
    this.#size = measure(this.element, context.redraw);
  }

  draw(world: World): void {
    const linkWidth = 42 + 7 * String(world.slots).length;
    const room = Math.floor((this.#size.width - 150) / linkWidth);
    const slots = world.freeList(Math.min(Math.max(room, 1), MAX_LINKS));
    this.#ids = slots.map((index) => idOf(index, world.generation(index)));
    for (const [position, link] of this.#links.entries()) {
      show(this.#chain.children[position], position < slots.length);
      if (position < slots.length) setText(link, `#${slots[position]}`);
    }
    show(this.#chain, slots.length);
    const more = world.counts[FREE] - slots.length;
    if (slots.length) showText(this.#rest, more ? `→ ${formatCount(more)} more` : undefined);
    else showText(this.#rest, "empty: the next start adds a slot");
  }

  #choose(position: number): void {
    this.#context.session.select(this.#ids[position]);
  }
}
