// The shapes of a JavaScript program. A canvas ignores a colour that it cannot read and paints with
// the last one, so a colour is checked as it is set, where the error has the program's line.
import { formatValue } from "../../../inspector/live/format-value.ts";
import type { Shape } from "./painter.ts";

// A canvas that has no other kind of context always gives this one.
const judge = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
const NO_COLOR = judge.createLinearGradient(0, 0, 1, 1);

function isColor(color: unknown): boolean {
  if (typeof color === "number") return Number.isInteger(color) && color >= 0 && color <= 0xffffff;
  if (typeof color !== "string") return false;
  judge.fillStyle = NO_COLOR;
  judge.fillStyle = color;
  return typeof judge.fillStyle === "string";
}

export class JsShape implements Shape {
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  size = 0;
  alpha = 1;
  text = "";
  #color: Shape["color"] = 0;

  constructor(readonly kind: Shape["kind"]) {}

  get color(): Shape["color"] {
    return this.#color;
  }

  set color(color: Shape["color"]) {
    if (color !== this.#color && !isColor(color)) {
      const advice = 'Use a CSS colour, such as "blue" or "#00ffff", or a number such as 0x00ffff.';
      throw new TypeError(`${formatValue(color)} is not a colour. ${advice}`);
    }
    this.#color = color;
  }
}
