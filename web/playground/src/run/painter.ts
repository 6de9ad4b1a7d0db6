import { HEIGHT, WIDTH } from "./protocol.ts";

/** In the order of `shape_kind` in runtime/stage.c. */
export const SHAPE_KINDS = ["circle", "ring", "box", "label"] as const;

/** Something on the stage. Write to its fields, or tween them. */
export interface Shape {
  readonly kind: (typeof SHAPE_KINDS)[number];
  /** The left edge of a box; the centre of anything else. */
  x: number;
  /** The top edge of a box; the centre of anything else. */
  y: number;
  /** Of a box. */
  width: number;
  /** Of a box. */
  height: number;
  /** The radius of a circle or a ring; the height of a label's letters. */
  size: number;
  /** From 0, unseen, to 1. */
  alpha: number;
  /** Any CSS colour, or a number such as 0xff8800. */
  color: string | number;
  /** Of a label. */
  text: string;
}

const RING_WIDTH = 2.5;

export function cssColor(color: Shape["color"]): string {
  return typeof color === "string" ? color : `#${(color & 0xffffff).toString(16).padStart(6, "0")}`;
}

/** Paints a frame's shapes in the worker, so that a heavy picture never holds up the page. */
export class Painter {
  readonly #canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  // A canvas that has no other kind of context always gives this one.
  readonly #context = this.#canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  #color?: Shape["color"];

  begin(pixelWidth: number): void {
    const scale = pixelWidth / WIDTH;
    if (this.#canvas.width !== pixelWidth) {
      this.#canvas.width = pixelWidth;
      this.#canvas.height = Math.ceil(HEIGHT * scale);
    }
    this.#context.setTransform(scale, 0, 0, scale, 0, 0);
    this.#context.lineWidth = RING_WIDTH;
    this.#context.textAlign = "center";
    this.#context.textBaseline = "middle";
    this.#color = undefined;
  }

  paint({ kind, x, y, width, height, size, alpha, color, text }: Shape): void {
    const context = this.#context;
    context.globalAlpha = Math.max(0, Math.min(alpha, 1));
    // Parsing a colour costs more than filling a small box.
    if (color !== this.#color) context.fillStyle = cssColor(color);
    this.#color = color;
    if (kind === "box") {
      context.fillRect(x, y, width, height);
    } else if (kind === "label") {
      context.font = `500 ${size}px system-ui, sans-serif`;
      context.fillText(text, x, y);
    } else {
      context.beginPath();
      context.arc(x, y, Math.max(size, 0), 0, 2 * Math.PI);
      if (kind === "circle") return void context.fill();
      context.strokeStyle = cssColor(color);
      context.stroke();
    }
  }

  /** Takes the picture, which leaves the canvas clear. */
  end(): ImageBitmap {
    return this.#canvas.transferToImageBitmap();
  }
}
