import { RAN, STATES } from "../model/records.ts";
import type { World } from "../model/world.ts";
import { h } from "./dom.ts";
import { measure, type Size } from "./measure.ts";
import { lookOf } from "./slot-look.ts";
import type { ViewContext } from "./view.ts";

const LARGEST_CELL = 14;
/** Briefer than a card's glow, since here it hides the slot's state. */
const FLASH_FRAMES = 5;

/** Every slot at once, one pixel of a stretched canvas each. The cards are its close-up. */
export class Overview {
  readonly #canvas = h("canvas");
  readonly #lens = h("div", { class: "lens" });
  readonly #sheet = h("div", { class: "sheet" }, this.#canvas, this.#lens);
  readonly element = h("div", { class: "overview", "aria-hidden": "true" }, this.#sheet);
  readonly #context: ViewContext;
  readonly #size: Readonly<Size>;
  #image = new ImageData(1, 1);

  constructor(context: ViewContext, choose: (index: number) => void) {
    this.#context = context;
    this.#size = measure(this.element, context.redraw);
    this.#canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const { width, height, clientWidth, clientHeight } = this.#canvas;
      const row = Math.floor((offsetY / clientHeight) * height);
      choose(row * width + Math.floor((offsetX / clientWidth) * width));
    });
  }

  /** The lens marks the slots from `first` to `past`. */
  draw(world: World, first: number, past: number): void {
    const { width, height } = this.#size;
    if (!width || !height) return;
    const roomyRows = Math.ceil(world.slots / Math.ceil(width / LARGEST_CELL));
    this.element.style.maxHeight = `${roomyRows * LARGEST_CELL}px`;
    const fitting = Math.sqrt((width * height) / world.slots);
    const columns = Math.ceil(width / Math.min(fitting, LARGEST_CELL));
    const rows = Math.ceil(world.slots / columns);
    const rowHeight = Math.min(width / columns, height / rows);
    this.#paint(world, columns, rows);

    const sheet = this.#sheet;
    sheet.style.height = `${rows * rowHeight}px`;
    sheet.style.setProperty("--columns", `${columns}`);
    sheet.style.setProperty("--rows", `${rows}`);
    sheet.classList.toggle("ruled", rowHeight >= 6);
    const top = Math.floor(first / columns);
    this.#lens.style.top = `${top * rowHeight}px`;
    this.#lens.style.height = `${(Math.ceil(past / columns) - top) * rowHeight}px`;
  }

  #paint(world: World, width: number, height: number): void {
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#canvas, { width, height });
    }
    const { palette } = this.#context;
    const [still, ran] = [0, RAN].map((flags) =>
      STATES.map((_, state) => palette.pixel(lookOf(state, flags))),
    );
    const flash = palette.pixel("reused");
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0, world.slots);
    for (let index = 0; index < world.slots; index++) {
      const colors = world.flags(index) & RAN ? ran : still;
      const flashing = world.sinceReuse(index) < FLASH_FRAMES;
      pixels[index] = flashing ? flash : colors[world.state(index)];
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }
}
