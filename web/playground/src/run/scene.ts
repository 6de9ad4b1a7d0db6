import type { Shape } from "./painter.ts";

interface Owner {
  readonly isRunning: boolean;
}

/** What the scene needs of the program that fills it. */
export interface Author {
  coroutine(): Owner | undefined;
  /** That of the call that it is making. */
  line(): number | undefined;
  /** Says something once, however often it is called. With no `line`, it finds the present one. */
  warn(text: string, line?: number): void;
}

const NUMBERS = ["x", "y", "width", "height", "size", "alpha"] as const;

/** Says why a shape cannot be drawn, if it cannot. A canvas would leave it out without a word. */
function findFlaw(shape: Shape): string | undefined {
  const { kind, x, y, width, height, size, alpha, text } = shape;
  if (kind === "label" && text === undefined) return "A label has no text.";
  if (Number.isFinite(x + y + width + height + size + alpha)) return undefined;
  const field = NUMBERS.find((name) => !Number.isFinite(Number(shape[name])));
  const name = field === "size" && kind !== "label" ? "size, which is its radius," : field;
  return field && `A ${kind} is not drawn: its ${name} is ${shape[field]}, and not a number.`;
}

/** The shapes of a JavaScript program in drawing order, each with the coroutine that made it. */
class Scene {
  readonly #origins = new Map<Shape, { owner?: Owner; line?: number }>();
  author?: Author;

  add(shape: Shape): Shape {
    this.#origins.set(shape, { owner: this.author?.coroutine(), line: this.author?.line() });
    return shape;
  }

  remove(shape: Shape): void {
    this.#origins.delete(shape);
  }

  /** How many shapes there are. Below `exactFrom`, it may count some that have gone. */
  count(exactFrom: number): number {
    if (this.#origins.size >= exactFrom) this.#visit(() => {});
    return this.#origins.size;
  }

  draw(paint: (shape: Shape) => void): void {
    this.#visit((shape, line) => {
      const flaw = findFlaw(shape);
      if (flaw) this.author?.warn(flaw, line);
      else paint(shape);
    });
  }

  /** Visits the shapes that remain, and forgets the rest. */
  #visit(visit: (shape: Shape, line?: number) => void): void {
    for (const [shape, { owner, line }] of this.#origins) {
      if (owner?.isRunning === false) this.remove(shape);
      else visit(shape, line);
    }
  }
}

export const scene = new Scene();
