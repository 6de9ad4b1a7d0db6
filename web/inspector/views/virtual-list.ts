import { h, setAttribute } from "./dom.ts";
import { measure, type Size } from "./measure.ts";

export interface ListOptions<Item> {
  role: "listbox" | "tree";
  label: string;
  rowHeight: number;
  /** With this, a row holds as many items as fit. */
  itemWidth?: number;
  create(): Item;
  /** An item has been clicked, or reached with the keyboard. */
  choose(index: number): void;
  redraw(): void;
}

/** A scrolling list or grid of any length, with elements only for the items in sight. */
export class VirtualList<Item extends { element: HTMLElement }> {
  readonly element: HTMLElement;
  readonly size: Readonly<Size>;
  scrollTop = 0;
  /** The items in sight: from `first` up to, but not including, `past`. */
  first = 0;
  past = 0;

  readonly #options: ListOptions<Item>;
  readonly #content = h("div", { class: "list-content" });
  readonly #items: Item[] = [];
  #count = 0;
  #active = -1;

  constructor(options: ListOptions<Item>) {
    this.#options = options;
    const { role, label } = options;
    this.element = h(
      "div",
      { class: "list", role, "aria-label": label, tabindex: "0" },
      this.#content,
    );
    this.size = measure(this.element, () => this.#onScroll());
    this.element.addEventListener("scroll", () => this.#onScroll());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("click", ({ target }) => {
      const position = this.#items.findIndex((item) => item.element.contains(target as Node));
      if (position >= 0) options.choose(this.first + position);
    });
  }

  get #columns(): number {
    const { itemWidth } = this.#options;
    return itemWidth ? Math.max(1, Math.floor(this.size.width / itemWidth)) : 1;
  }

  /** `active` is the index of the item that the keyboard moves on from, or -1. */
  draw(
    count: number,
    active: number,
    fill: (item: Item, index: number) => void,
    selected = active,
  ): void {
    const { rowHeight } = this.#options;
    const columns = this.#columns;
    const firstRow = Math.floor(this.scrollTop / rowHeight);
    this.#count = count;
    this.#active = active;
    this.first = Math.min(firstRow * columns, count);
    this.past = Math.min((firstRow + Math.ceil(this.size.height / rowHeight) + 1) * columns, count);

    Object.assign(this.#content.style, {
      height: `${Math.ceil(count / columns) * rowHeight}px`,
      paddingTop: `${(this.first / columns) * rowHeight}px`,
      gridAutoRows: `${rowHeight}px`,
      gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
    });
    this.#resizePool(this.past - this.first);
    for (const [position, item] of this.#items.entries()) {
      setAttribute(item.element, "aria-selected", this.first + position === selected);
      fill(item, this.first + position);
    }
    const activeItem = this.#items[active - this.first];
    setAttribute(this.element, "aria-activedescendant", activeItem?.element.id);
  }

  /** Scrolls as little as it takes to bring an item into sight. */
  reveal(index: number): void {
    const { rowHeight } = this.#options;
    const top = Math.floor(index / this.#columns) * rowHeight;
    const lowest = top + rowHeight - this.size.height;
    const wanted = Math.max(Math.min(this.scrollTop, top), lowest);
    if (index >= 0 && this.size.height && wanted !== this.scrollTop)
      this.element.scrollTop = wanted;
  }

  #resizePool(length: number): void {
    const { role, label, create } = this.#options;
    for (const item of this.#items.splice(length)) item.element.remove();
    while (this.#items.length < length) {
      const item = create();
      item.element.id = `${label.replaceAll(" ", "-")}-${this.#items.length}`;
      item.element.setAttribute("role", role === "tree" ? "treeitem" : "option");
      this.#items.push(item);
      this.#content.append(item.element);
    }
  }

  #onScroll(): void {
    this.scrollTop = Math.max(this.element.scrollTop, 0);
    this.#options.redraw();
  }

  #onKey(event: KeyboardEvent): void {
    const columns = this.#columns;
    const page = Math.floor(this.size.height / this.#options.rowHeight) * columns;
    const moves: Record<string, number | undefined> = {
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -this.#count,
      End: this.#count,
      ...(this.#options.itemWidth ? { ArrowLeft: -1, ArrowRight: 1 } : {}),
    };
    const move = moves[event.key];
    if (move === undefined || !this.#count || event.altKey || event.metaKey) return;
    event.preventDefault();
    const entering = this.#active < 0 && event.key.startsWith("Arrow");
    const wanted = entering ? this.first : this.#active + move;
    // Keys can repeat faster than frames are drawn.
    this.#active = Math.min(Math.max(wanted, 0), this.#count - 1);
    this.reveal(this.#active);
    this.#options.choose(this.#active);
  }
}
