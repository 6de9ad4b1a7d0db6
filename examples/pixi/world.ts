// The field, and the base class of all that moves on it.
import {
  type Coroutine,
  type CoroutineEvent,
  call,
  race,
  type Scope,
  tween,
  waitForPhase,
} from "framewise";
import { once, Progress, withProgress } from "framewise/progress";
import { Container, type Graphics } from "pixi.js";

export const WIDTH = 360;
export const HEIGHT = 480;
export const LANES = 5;

export const laneX = (lane: number) => ((lane + 0.5) * WIDTH) / LANES;

/** Maps the part of a move's time that has passed to the part of its way. */
export type Curve = (progress: number) => number;

/** What actors live in. Pausing or slowing its scope does so to them all. */
export interface World {
  readonly scope: Scope;
  readonly layer: Container;
  /** Fired when an enemy has been destroyed or has got through. */
  readonly enemyLeft: CoroutineEvent;
  lives: number;
}

/** A sprite with a scope. Disposing of the scope stops what it is doing and takes it off stage. */
export abstract class Actor extends Container {
  readonly scope: Scope;
  /** Where it is for hits, as of the latest fixed step. `x` and `y` are only for drawing. */
  readonly spot: { x: number; y: number };
  /** How far `live` has come. Each actor has its own, and a load replaces it before `live` runs. */
  protected progress = new Progress();
  /** What to add to the scope's time, which begins again after a load. */
  protected timeBeforeLoad = 0;

  constructor(
    readonly world: World,
    look: Graphics,
    x: number,
    y: number,
  ) {
    super({ x, y, children: [look] });
    this.spot = { x, y };
    world.layer.addChild(this);
    this.scope = world.scope.createScope();
    // Not a `finally` in `live`, which would not run if the scope ended before its first turn.
    this.scope.defer(() => this.destroy({ children: true }));
    this.scope.start([this, this.liveOn]);
  }

  protected get time(): number {
    return this.timeBeforeLoad + this.scope.time;
  }

  private *liveOn(): Coroutine {
    yield withProgress([this, this.live], this.progress);
  }

  protected abstract live(): Coroutine;

  /**
   * Moves the sprite by a tween, which is smooth at any frame rate, and `spot` along the same curve
   * in fixed steps, which are the same at any frame rate. After a load, the move of that `name`
   * goes on from where it was.
   */
  protected *glide(
    name: string,
    axis: "x" | "y",
    to: number,
    seconds: number,
    curve: Curve = (t) => t,
  ): Coroutine {
    const { spot } = this;
    const from = spot[axis];
    const began = yield* once(`${name} began`, () => this.time);
    const passed = () => (this.time - began) / seconds;
    function* moveSpot(): Coroutine {
      for (;;) {
        yield waitForPhase("fixed");
        spot[axis] = from + (to - from) * curve(passed());
      }
    }
    const end = axis === "x" ? { x: to } : { y: to };
    yield race([once(name, tween<Container>(this, end, seconds, curve)), call(moveSpot)]);
    // After a load a finished part does nothing, so this line puts the sprite back.
    spot[axis] = this[axis] = to;
  }
}
