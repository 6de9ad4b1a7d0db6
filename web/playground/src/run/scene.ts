import type { Shape } from "./painter.ts";

interface Owner {
  readonly isRunning: boolean;
}

/** The shapes of a JavaScript program in drawing order, each with the coroutine that made it. */
class Scene {
  readonly #owners = new Map<Shape, Owner | undefined>();
  currentOwner: () => Owner | undefined = () => undefined;

  add(shape: Shape): Shape {
    this.#owners.set(shape, this.currentOwner());
    return shape;
  }

  remove(shape: Shape): void {
    this.#owners.delete(shape);
  }

  /** Paints the shapes that remain, and forgets the rest. */
  draw(paint: (shape: Shape) => void): void {
    for (const [shape, owner] of this.#owners) {
      if (owner?.isRunning === false) this.remove(shape);
      else paint(shape);
    }
  }
}

export const scene = new Scene();
