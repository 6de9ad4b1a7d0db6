// The module that programs import as "stage": the twin of runtime/include/stage.h. The comments on
// its exports are shown in the editor's completions.
import { controls } from "./host.ts";
import { JsShape } from "./js-shape.ts";
import type { Shape } from "./painter.ts";
import * as protocol from "./protocol.ts";
import { scene } from "./scene.ts";

export type { Shape };

const LABEL_SIZE = 17;
const WHITE: Shape["color"] = "#dfe4f2";

function add(kind: Shape["kind"], fields: Partial<Shape>): Shape {
  return scene.add(Object.assign(new JsShape(kind), { color: WHITE, ...fields }));
}

/** The width of the stage, in the units that shapes use. The origin is at the top left. */
export const WIDTH: number = protocol.WIDTH;

/** The height of the stage, in the units that shapes use. */
export const HEIGHT: number = protocol.HEIGHT;

/** Where the mouse or a finger last was on the stage, and whether it is down. Keys work it too. */
export const pointer: Readonly<{ x: number; y: number; down: boolean }> = controls.pointer;

/** A filled circle, which lasts until the calling coroutine ends. */
export function circle(x: number, y: number, radius: number, color = WHITE): Shape {
  return add("circle", { x, y, size: radius, color });
}

/** The outline of a circle, which lasts until the calling coroutine ends. */
export function ring(x: number, y: number, radius: number, color = WHITE): Shape {
  return add("ring", { x, y, size: radius, color });
}

/** A filled rectangle, which lasts until the calling coroutine ends. */
export function box(x: number, y: number, width: number, height: number, color = WHITE): Shape {
  return add("box", { x, y, width, height, color });
}

/** A line of text, which lasts until the calling coroutine ends. */
export function label(x: number, y: number, text: string): Shape {
  return add("label", { x, y, size: LABEL_SIZE, text });
}

/** Takes a shape off the stage early. */
export function remove(shape: Shape): void {
  scene.remove(shape);
}

/** A bright colour from the wheel: 0 is red, 120 green and 240 blue. */
export function hue(degrees: number): string {
  return `hsl(${degrees} 90% 66%)`;
}

/** A number from `low` up to `high`. */
export function random(low: number, high: number): number {
  return low + (high - low) * Math.random();
}

/**
 * Whether a key, such as "ArrowLeft", "Space" or "KeyA", is held while the stage has the focus. From
 * then on, that key no longer works the pointer.
 */
export function keyDown(code: string): boolean {
  return controls.isKeyDown(code);
}
