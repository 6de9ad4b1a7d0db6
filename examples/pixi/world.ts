// The field, and the base class of all that moves on it.
import type { Coroutine, Scope } from "framewise";
import { Container, type Graphics } from "pixi.js";

export const WIDTH = 360;
export const HEIGHT = 480;
export const LANES = 5;

export const laneX = (lane: number) => ((lane + 0.5) * WIDTH) / LANES;

/** What actors live in. Pausing or slowing its scope does so to them all. */
export interface World {
  readonly scope: Scope;
  readonly layer: Container;
  lives: number;
}

/** A sprite with a scope. Disposing of the scope stops what it is doing and takes it off stage. */
export abstract class Actor extends Container {
  readonly scope: Scope;

  constructor(
    readonly world: World,
    look: Graphics,
    x: number,
    y: number,
  ) {
    super({ x, y, children: [look] });
    world.layer.addChild(this);
    this.scope = world.scope.createScope();
    // Not a `finally` in `live`, which would not run if the scope ended before the next update.
    this.scope.defer(() => this.destroy({ children: true }));
    this.scope.start([this, this.live]);
  }

  protected abstract live(): Coroutine;
}
