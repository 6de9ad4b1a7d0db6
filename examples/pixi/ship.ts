// The player's ship, which fires by itself, and its bolts.
import { type Coroutine, listen, spawn, tween, waitForSeconds } from "framewise";
import { Graphics } from "pixi.js";
import type { Controls } from "./controls.ts";
import { Enemy } from "./enemies.ts";
import { Actor, HEIGHT, LANES, laneX, type World } from "./world.ts";

const BOLT_SPEED = 600;
const REACH = 20;

class Bolt extends Actor {
  constructor(world: World, x: number, y: number) {
    super(world, new Graphics().roundRect(-2, -8, 4, 16, 2).fill("#bae6fd"), x, y);
  }

  protected *live(): Coroutine {
    let target: Enemy | undefined;
    while (!target && this.y > 0) {
      yield;
      const from = this.y;
      this.y -= BOLT_SPEED * this.scope.deltaTime;
      target = this.world.layer.children.find((other) => this.passed(other, from));
    }
    target?.hit();
    this.scope.dispose();
  }

  /** By its whole path, since in a long frame it moves further than an enemy is tall. */
  private passed(other: unknown, from: number): other is Enemy {
    if (!(other instanceof Enemy) || other.health <= 0) return false;
    return Math.abs(other.x - this.x) < REACH && other.y > this.y && other.y < from + REACH;
  }
}

export class Ship extends Actor {
  lane = 2;

  constructor(
    world: World,
    private readonly controls: Controls,
  ) {
    const look = new Graphics().poly([0, -18, 16, 14, 0, 6, -16, 14]).fill("#7dd3fc");
    super(world, look, laneX(2), HEIGHT + 30);
  }

  protected *live(): Coroutine {
    const steering = yield* listen(this.controls, "steer");
    for (;;) {
      const choose = yield* steering.receive();
      this.lane = Math.min(Math.max(choose(this.lane), 0), LANES - 1);
      // Unscaled, so that the ship stays quick while the world is slow.
      const how = { easing: "outQuad", unscaled: true, overwrite: true } as const;
      yield spawn(tween(this, { x: laneX(this.lane) }, 0.15, how));
    }
  }

  *fire(): Coroutine {
    for (;;) {
      new Bolt(this.world, this.x, this.y - 20);
      yield waitForSeconds(0.35);
    }
  }
}
