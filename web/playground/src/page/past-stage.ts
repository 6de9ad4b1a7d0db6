import { Painter } from "../run/painter.ts";
import { type Sketch, Sketchbook, shapesIn } from "../run/sketch.ts";
import { element } from "./dom.ts";

const NOTHING = {
  undrawn: "Nothing had been drawn yet",
  dropped: "This picture is no longer kept",
};

/** Covers the stage with an earlier frame's picture, while the inspector shows that frame. */
export class PastStage {
  readonly #figure = element("#past");
  readonly #canvas = element<HTMLCanvasElement>("#past canvas");
  readonly #caption = element("#past figcaption");
  readonly #painter = new Painter();
  #sketchbook = new Sketchbook();

  add(sketch: Sketch): void {
    this.#sketchbook.add(sketch);
  }

  /** Forgets every picture, as frames are about to be counted afresh. */
  clear(): void {
    this.#sketchbook = new Sketchbook();
    this.hide();
  }

  show(frame: number, pixelWidth: number): void {
    const sketch = this.#sketchbook.at(frame);
    const isKept = typeof sketch !== "string";
    this.#painter.begin(pixelWidth);
    for (const shape of isKept ? shapesIn(sketch) : []) this.#painter.paint(shape);
    const picture = this.#painter.end();
    Object.assign(this.#canvas, { width: picture.width, height: picture.height });
    this.#canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
    // A program that updates several times for each picture has none of the frames in between.
    this.#caption.textContent = isKept
      ? `Frame ${sketch.frame.toLocaleString("en")}`
      : NOTHING[sketch];
    this.#figure.hidden = false;
  }

  hide(): void {
    this.#figure.hidden = true;
  }
}
