import { generationOf, idOf, indexOf } from "../model/handle.ts";
import { STATES } from "../model/records.ts";
import type { World } from "../model/world.ts";
import { h, show, span } from "./dom.ts";
import { FreeList } from "./free-list.ts";
import { Overview } from "./overview.ts";
import { SlotCard } from "./slot-card.ts";
import type { Scene, View, ViewContext } from "./view.ts";
import { VirtualList } from "./virtual-list.ts";

/** With more slots than this, the cards cannot show the whole. */
const OVERVIEW_FROM = 100;

function legend(): HTMLElement {
  const keys = [...STATES, "reused"].map((look) => {
    const key = span("state", look === "running" ? "ran this frame" : look);
    key.dataset.look = look;
    return key;
  });
  return h("div", { class: "legend", "aria-hidden": "true" }, ...keys);
}

/** Each slot's index, generation and state, and the free list. */
export class SlotMap implements View {
  readonly element: HTMLElement;
  readonly #context: ViewContext;
  readonly #cards: VirtualList<SlotCard>;
  readonly #overview: Overview;
  readonly #freeList: FreeList;
  readonly #legend = legend();
  readonly #empty = h("p", { class: "empty" }, "No slots yet. The first start makes one.");
  #world?: World;
  #selected = -1;

  constructor(context: ViewContext) {
    this.#context = context;
    const choose = (index: number) => this.#choose(index);
    this.#overview = new Overview(context, choose);
    this.#freeList = new FreeList(context);
    this.#cards = new VirtualList({
      role: "listbox",
      label: "Slot map",
      rowHeight: 66,
      itemWidth: 108,
      create: () => new SlotCard(),
      choose,
      redraw: context.redraw,
    });
    const parts = [this.#overview.element, this.#legend, this.#cards.element, this.#empty];
    this.element = h("div", { class: "slot-map" }, ...parts, this.#freeList.element);
  }

  draw({ world, selection }: Scene): void {
    this.#world = world;
    const selected = selection && indexOf(selection) < world.slots ? indexOf(selection) : -1;
    // A stale handle's slot belongs to its successor, which is not what was selected.
    const outlined =
      selection && generationOf(selection) === world.generation(selected) ? selected : -1;
    this.#cards.draw(world.slots, selected, (card, index) => card.draw(world, index), outlined);
    if (selected !== this.#selected) this.#cards.reveal(selected);
    this.#selected = selected;

    const crowded = world.slots > OVERVIEW_FROM;
    if (crowded) this.#overview.draw(world, this.#cards.first, this.#cards.past);
    this.#freeList.draw(world);
    show(this.#overview.element, crowded);
    show(this.#legend, crowded);
    show(this.#cards.element, world.slots);
    show(this.#empty, !world.slots);
  }

  #choose(index: number): void {
    if (!this.#world || index >= this.#world.slots) return;
    this.#context.session.select(idOf(index, this.#world.generation(index)));
  }
}
