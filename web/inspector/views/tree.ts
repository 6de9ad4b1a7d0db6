import { indexOf } from "../model/handle.ts";
import { foldKey, type TreeRow, treeRows } from "../model/tree.ts";
import type { World } from "../model/world.ts";
import { TreeRowView } from "./tree-row.ts";
import type { Scene, View, ViewContext } from "./view.ts";
import { VirtualList } from "./virtual-list.ts";

/** Sorting the rows may take up one part in this many of the time. */
const SORTING_SHARE = 10;

/** Who owns and awaits whom, by scope. */
export class Tree implements View {
  readonly element: HTMLElement;
  readonly #context: ViewContext;
  readonly #list: VirtualList<TreeRowView>;
  readonly #folded = new Set<string>();
  #rows: TreeRow[] = [];
  #scene?: Scene;
  /** Scopes cannot be selected, but the keyboard has to pass over them. */
  #activeScope?: string;
  #active = -1;
  #sorted = { roster: undefined as unknown, notBefore: 0 };

  constructor(context: ViewContext) {
    this.#context = context;
    this.#list = new VirtualList({
      role: "tree",
      label: "Coroutines by scope",
      rowHeight: 26,
      create: () => new TreeRowView(),
      choose: (position) => this.#choose(position),
      redraw: context.redraw,
    });
    this.element = this.#list.element;
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("click", ({ target }) => {
      if ((target as Element).matches(".twisty")) this.#fold();
    });
  }

  draw(scene: Scene): void {
    const { world, selection, onShow } = scene;
    const reselected = selection !== this.#scene?.selection;
    this.#scene = scene;
    if (selection) this.#activeScope = undefined;
    if (this.#sort(world) || reselected) this.#active = this.#findActive(scene);

    this.#list.draw(this.#rows.length, this.#active, (view, position) => {
      const row = this.#rows[position];
      const key = foldKey(world, row.node);
      view.draw(world, row, this.#folded.has(key));
      if (typeof row.node === "number" && key) onShow.push(key);
    });
    if (reselected) this.#list.reveal(this.#active);
  }

  /** Returns whether the rows are new. A very large tree is sorted less often than it is drawn. */
  #sort(world: World): boolean {
    if (world.roster === this.#sorted.roster) return false;
    const began = performance.now();
    if (began < this.#sorted.notBefore) {
      this.#context.redraw();
      return false;
    }
    this.#rows = treeRows(world, this.#folded);
    const notBefore = began + (performance.now() - began) * SORTING_SHARE;
    this.#sorted = { roster: world.roster, notBefore };
    return true;
  }

  #findActive({ world, selection }: Scene): number {
    const slot = selection && world.holds(selection) ? indexOf(selection) : -1;
    if (slot < 0 && !this.#activeScope) return -1;
    return this.#rows.findIndex(({ node }) =>
      typeof node === "number" ? node === slot : node.id === this.#activeScope,
    );
  }

  #choose(position: number): void {
    const { node } = this.#rows[position];
    const isSlot = typeof node === "number";
    this.#active = position;
    this.#activeScope = isSlot ? undefined : node.id;
    this.#context.session.select(isSlot ? this.#scene?.world.tenant(node)?.id : undefined);
  }

  /** Folds or unfolds the active row. With no argument it does whichever changes something. */
  #fold(folded?: boolean): void {
    const row = this.#rows[this.#active];
    if (!row?.hasChildren || !this.#scene) return;
    const key = foldKey(this.#scene.world, row.node);
    if (folded ?? !this.#folded.has(key)) this.#folded.add(key);
    else this.#folded.delete(key);
    this.#sorted = { roster: undefined, notBefore: 0 };
    this.#context.redraw();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    this.#fold(event.key === "ArrowLeft");
  }
}
