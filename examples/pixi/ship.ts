// The player's ship, which fires by itself, and its bolts.
import {
  type Coroutine,
  listen,
  race,
  spawn,
  tween,
  waitForPhase,
  waitForSeconds,
} from "framewise";
import { Graphics } from "pixi.js";
import type { Controls } from "./controls.ts";
import { Enemy } from "./enemies.ts";
import { Actor, HEIGHT, LANES, laneX, type World } from "./world.ts";

/** Where the ship flies, once it has arrived. */
export const SHIP_Y = HEIGHT - 40;

const BOLT_SPEED = 600;
/** Far enough that a bolt and a diver cannot pass each other between two fixed steps. */
const REACH = 22;

class Bolt extends Actor {
  /** It flies up the lane that the ship is bound for, and is only drawn as leaving the ship. */
  constructor({ world, lane, x }: Ship) {
    super(
      world,
      new Graphics().roundRect(-2, -8, 4, 16, 2).fill("#bae6fd"),
      laneX(lane),
      SHIP_Y - 20,
    );
    this.x = x;
  }

  protected *live(): Coroutine {
    yield spawn(tween(this, { x: this.spot.x }, 0.1, "outQuad"));
    yield race([this.glide("fly", "y", 0, this.spot.y / BOLT_SPEED), this.strike()]);
    this.scope.dispose();
  }

  private *strike(): Coroutine {
    for (;;) {
      yield waitForPhase("fixed");
      const target = this.world.layer.children.find((other) => this.touches(other));
      if (target) return target.hit();
    }
  }

  private touches(other: unknown): other is Enemy {
    if (!(other instanceof Enemy) || other.health <= 0) return false;
    const { x, y } = this.spot;
    return Math.abs(other.spot.x - x) < REACH && Math.abs(other.spot.y - y) < REACH;
  }
}

export class Ship extends Actor {
  constructor(
    world: World,
    private readonly controls: Controls,
    public lane: number,
  ) {
    const look = new Graphics().poly([0, -18, 16, 14, 0, 6, -16, 14]).fill("#7dd3fc");
    super(world, look, laneX(lane), HEIGHT + 30);
  }

  protected *live(): Coroutine {
    const steering = yield* listen(this.controls, "steer");
    for (;;) {
      const choose = yield* steering.receive();
      this.lane = Math.min(Math.max(choose(this.lane), 0), LANES - 1);
      // Unscaled, so that the ship stays quick while the world is slow. The newest tween wins.
      const how = { easing: "outQuad", unscaled: true } as const;
      yield spawn(tween(this, { x: laneX(this.lane) }, 0.15, how));
    }
  }

  *fire(): Coroutine {
    for (;;) {
      new Bolt(this);
      yield waitForSeconds(0.35);
    }
  }
}
