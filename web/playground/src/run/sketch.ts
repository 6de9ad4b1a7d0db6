// A frame's shapes in a compact form, from which the page can paint that frame again later.
import { SHAPE_KINDS, type Shape } from "./painter.ts";

export interface Sketch {
  /** The runner's frame. */
  frame: number;
  /** `FIELDS` numbers for each shape. */
  numbers: Float32Array<ArrayBuffer>;
  /** The CSS colours and the labels' texts, as a JSON list. The numbers refer to them by place. */
  words: string;
}

const FIELDS = 9;

/** Grows to the largest picture, and is used again for each. */
let scratch = new Float32Array(64 * FIELDS);

export function makeSketch(frame: number, draw: (paint: (shape: Shape) => void) => void): Sketch {
  const words = new Map<string, number>();
  function placeOf(word: string): number {
    if (!words.has(word)) words.set(word, words.size);
    return words.get(word) as number;
  }
  let length = 0;
  draw(({ kind, x, y, width, height, size, alpha, color, text }) => {
    if (length === scratch.length) {
      const larger = new Float32Array(2 * length);
      larger.set(scratch);
      scratch = larger;
    }
    // A float holds 24 bits exactly, which is all of a colour. A negative one is a word's place.
    const ink = typeof color === "string" ? -1 - placeOf(color) : color & 0xffffff;
    const label = kind === "label" ? placeOf(`${text}`) : -1;
    scratch.set([SHAPE_KINDS.indexOf(kind), x, y, width, height, size, alpha, ink, label], length);
    length += FIELDS;
  });
  return { frame, numbers: scratch.slice(0, length), words: JSON.stringify([...words.keys()]) };
}

export function* shapesIn(sketch: Sketch): Iterable<Shape> {
  const words: string[] = JSON.parse(sketch.words);
  for (let at = 0; at < sketch.numbers.length; at += FIELDS) {
    const [kind, x, y, width, height, size, alpha, ink, label] = sketch.numbers.subarray(at);
    const [color, text] = [ink < 0 ? words[-1 - ink] : ink, words[label] ?? ""];
    yield { kind: SHAPE_KINDS[kind], x, y, width, height, size, alpha, color, text };
  }
}

const bytesOf = ({ numbers, words }: Sketch) => numbers.byteLength + 2 * words.length;

/** The inspector goes back 600 frames from the newest, which it may hear of a few frames later. */
export const SKETCH_LIMITS = { count: 640, bytes: 64 * 2 ** 20 };

/** The latest sketches of a run, within `SKETCH_LIMITS`. */
export class Sketchbook {
  readonly #sketches: Sketch[] = [];
  #bytes = 0;
  #hasDropped = false;

  add(sketch: Sketch): void {
    this.#sketches.push(sketch);
    this.#bytes += bytesOf(sketch);
    while (this.#bytes > SKETCH_LIMITS.bytes || this.#sketches.length > SKETCH_LIMITS.count) {
      this.#bytes -= bytesOf(this.#sketches.shift() as Sketch);
      this.#hasDropped = true;
    }
  }

  /** What was on the stage once the runner had reached that frame, or why there is nothing. */
  at(frame: number): Sketch | "undrawn" | "dropped" {
    const sketch = this.#sketches.findLast((each) => each.frame <= frame);
    return sketch ?? (this.#hasDropped ? "dropped" : "undrawn");
  }
}
