import { generationOf, idOf, indexOf } from "../model/handle.ts";
import type { History } from "../model/history.ts";
import { type Lane, lanesOf } from "../model/lanes.ts";
import { placeOf } from "../model/records.ts";
import { h, setAttribute, setText } from "./dom.ts";
import { counted } from "./format.ts";
import { beginDrawing } from "./measure.ts";
import {
  type FrameWindow,
  LANE_HEIGHT,
  RULER_HEIGHT,
  TimelinePainter,
} from "./timeline-painter.ts";
import type { Scene, View, ViewContext } from "./view.ts";
import { VirtualList } from "./virtual-list.ts";

/** The room for the slots' indices, to the left of the canvas. */
const GUTTER = 60;
const MIN_FRAMES = 60;
const MIN_FRAME_WIDTH = 2;

/** Slots against frames, with one band for each generation. */
export class Timeline implements View {
  readonly element: HTMLElement;
  readonly #context: ViewContext;
  readonly #canvas = h("canvas", { "aria-hidden": "true" });
  readonly #rows: VirtualList<{ element: HTMLElement }>;
  #window: FrameWindow = { from: 0, past: 0, scale: 1 };
  #lanes: Lane[] = [];
  #scene?: Scene;

  constructor(context: ViewContext) {
    this.#context = context;
    this.#rows = new VirtualList({
      role: "listbox",
      label: "Timeline lanes",
      rowHeight: LANE_HEIGHT,
      create: () => ({ element: h("div", { class: "lane" }) }),
      choose: (index) => this.#chooseSlot(index),
      redraw: context.redraw,
    });
    this.element = h("div", { class: "timeline" }, this.#rows.element, this.#canvas);
    this.element.style.setProperty("--gutter", `${GUTTER}px`);
    this.element.style.setProperty("--ruler", `${RULER_HEIGHT}px`);
    this.element.addEventListener("click", (event) => this.#onClick(event));
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  draw(scene: Scene): void {
    const { history, world, selection } = scene;
    const rows = this.#rows;
    const selected = selection && indexOf(selection) < history.slots ? indexOf(selection) : -1;
    rows.draw(history.slots, selected, ({ element }, index) => {
      const generations = index < world.slots ? world.generation(index) : 0;
      setText(element, `#${index}`);
      setAttribute(element, "aria-description", counted(generations, "generation"));
    });
    if (selection !== this.#scene?.selection) rows.reveal(selected);
    this.#scene = scene;

    const size = { width: rows.size.width - GUTTER, height: rows.size.height + RULER_HEIGHT };
    if (size.width <= 0) return;
    this.#window = this.#windowAround(history, placeOf(world.summary), size.width);
    this.#lanes = lanesOf(history, rows.first, rows.past - rows.first, this.#window.past - 1);
    this.#canvas.style.width = `${size.width}px`;

    const pen = beginDrawing(this.#canvas, size);
    const painter = new TimelinePainter(pen, this.#context.palette, this.#window);
    for (const [position, lane] of this.#lanes.entries()) {
      const index = rows.first + position;
      const generation = selection && index === selected ? generationOf(selection) : undefined;
      painter.lane(lane, RULER_HEIGHT + index * LANE_HEIGHT - rows.scrollTop, generation);
    }
    painter.ruler(size.width);
    for (const frame of history.skipFrames) painter.skip(frame, size.height);
    painter.cursor(placeOf(world.summary), size.height);
  }

  /** The window moves only as far as it must to keep the frame in sight. */
  #windowAround({ firstFrame, lastFrame }: History, frame: number, width: number): FrameWindow {
    const most = Math.floor(width / MIN_FRAME_WIDTH);
    const frames = Math.min(Math.max(lastFrame - firstFrame + 1, MIN_FRAMES), most);
    const margin = Math.floor(frames / 8);
    const near = Math.max(Math.min(this.#window.from, frame - margin), frame + margin + 1 - frames);
    const from = Math.max(Math.min(near, lastFrame + 1 - frames), firstFrame);
    return { from, past: Math.min(from + frames, lastFrame + 1), scale: width / frames };
  }

  #chooseSlot(index: number): void {
    const world = this.#scene?.world;
    const generation = world && index < world.slots ? world.generation(index) : 1;
    this.#context.session.select(idOf(index, generation));
  }

  /** A click on a band selects its coroutine; one on the ruler goes to that frame. */
  #onClick({ clientX, clientY }: MouseEvent): void {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top - RULER_HEIGHT];
    if (x < 0 || x >= width) return;
    const { session } = this.#context;
    const frame = this.#window.from + Math.floor(x / this.#window.scale);
    if (y < 0) {
      session.seek(frame);
      return;
    }
    const index = Math.floor((y + this.#rows.scrollTop) / LANE_HEIGHT);
    const bands = this.#lanes[index - this.#rows.first]?.bands;
    const band = bands?.findLast(({ from, to }) => from <= frame && frame < to);
    if (band) session.select(idOf(index, band.generation));
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    const { session } = this.#context;
    session.seek(session.frame + (event.key === "ArrowLeft" ? -1 : 1));
  }
}
