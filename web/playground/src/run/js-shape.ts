// The shapes of a JavaScript program. A canvas ignores a colour that it cannot read and paints with
// the last one, so a colour is checked as it is set, where the error has the program's line. A
// program may keep fields of its own in a shape, but is told of one that looks like a mistake.
import { formatValue } from "../../../inspector/live/format-value.ts";
import { cssColor, type Shape } from "./painter.ts";
import { scene } from "./scene.ts";

// A canvas that has no other kind of context always gives this one.
const judge = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
const NO_COLOR = judge.createLinearGradient(0, 0, 1, 1);

/** For each field, what a program may have written for it, in any case. */
const MISTAKEN_FOR = Object.entries({
  x: /^(x|left|cx)$/i,
  y: /^(y|top|cy)$/i,
  width: /^(width|widht|witdh|with)$/i,
  height: /^(height|heigth|hieght|hight)$/i,
  size: /^(size|radius|font_?size)$/i,
  alpha: /^(alpha|aplha|alfa|opacity|visible)$/i,
  color: /^(colou?r|fill|fill_?(style|colou?r)|tint)$/i,
  text: /^(text|label|caption)$/i,
});

/** A colour as "#rrggbb" or "rgba(...)", which a tween can read, if CSS has it in those terms. */
function spell(color: unknown): string | undefined {
  if (typeof color === "number") return color === (color & 0xffffff) ? cssColor(color) : undefined;
  if (typeof color !== "string") return undefined;
  judge.fillStyle = NO_COLOR;
  judge.fillStyle = color;
  return typeof judge.fillStyle === "string" ? judge.fillStyle : undefined;
}

function checked(color: unknown): string {
  const spelt = spell(color);
  if (spelt) return spelt;
  const advice = 'Use a CSS colour, such as "blue" or "#00ffff", or a number such as 0x00ffff.';
  throw new TypeError(`${formatValue(color)} is not a colour. ${advice}`);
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
    if (color !== this.#color) checked(color);
    this.#color = color;
  }

  /** `color` as a tween moves it: by channel, whatever form it was given in. */
  get tweenedColor(): string {
    return this.#color === "transparent" ? this.#color : checked(this.#color);
  }

  set tweenedColor(color: string) {
    const staysNumber = typeof this.#color === "number" && color.startsWith("#");
    this.#color = staysNumber ? Number.parseInt(color.slice(1), 16) : color;
  }
}

// Only a field that a shape lacks is looked for this far up, so the others cost nothing.
Object.setPrototypeOf(
  JsShape.prototype,
  new Proxy(
    {},
    {
      set(target, key, value, shape) {
        const [field] = MISTAKEN_FOR.find(([, pattern]) => pattern.test(String(key))) ?? [];
        if (field)
          scene.author?.warn(`A shape's “${String(key)}” is not drawn. Did you mean “${field}”?`);
        return Reflect.set(target, key, value, shape);
      },
    },
  ),
);

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** A tween's end values, with each shape's colour in the terms that a tween can move. */
export function withTweenedColors(target: unknown, to: unknown, around: unknown[] = []): unknown {
  if (!isObject(target) || !isObject(to) || around.includes(to)) return to;
  let isChanged = false;
  const entries = Object.entries(to).map(([key, value]) => {
    const isColor = key === "color" && target instanceof JsShape;
    const inner =
      isObject(value) && withTweenedColors(Reflect.get(target, key), value, [...around, to]);
    isChanged ||= isColor || (inner !== false && inner !== value);
    if (!isColor) return [key, inner || value];
    return ["tweenedColor", value === "transparent" ? value : checked(value)];
  });
  return isChanged ? Object.fromEntries(entries) : to;
}
