// The enemies. Each kind has its own way down the field, and they share being hit and getting through.
import { all, type Coroutine, race, tween, waitForSeconds } from "framewise";
import { once, type Progress } from "framewise/progress";
import { Graphics } from "pixi.js";
import { Actor, type Curve, HEIGHT, LANES, laneX, type World } from "./world.ts";

const BELOW = HEIGHT + 20;
const STUN_SECONDS = 0.1;

const outCubic: Curve = (t) => 1 - (1 - t) ** 3;
const inBack: Curve = (t) => t * t * (2.7 * t - 1.7);
const inOutBack: Curve = (t) => (t < 0.5 ? inBack(2 * t) / 2 : 1 - inBack(2 - 2 * t) / 2);

/** Its place and looks are left out, since its script brings them back. */
export interface SavedEnemy {
  kind: keyof typeof ENEMIES;
  lane: number;
  health: number;
  time: number;
  progress: Progress;
}

export abstract class Enemy extends Actor {
  abstract readonly kind: SavedEnemy["kind"];
  health = 1;

  constructor(
    world: World,
    readonly lane: number,
    shape: Graphics,
    readonly color: `#${string}`,
  ) {
    super(world, shape.fill("#fff"), laneX(lane), -20);
    this.tint = color;
  }

  static load(world: World, { kind, lane, health, time, progress }: SavedEnemy): void {
    const enemy: Enemy = new ENEMIES[kind](world, lane);
    enemy.health = health;
    enemy.timeBeforeLoad = time - enemy.scope.time;
    enemy.progress = progress;
  }

  save(): SavedEnemy {
    const { kind, lane, health, time, progress } = this;
    return { kind, lane, health, time, progress };
  }

  protected abstract descend(): Coroutine;

  protected *live(): Coroutine {
    yield* this.descend();
    this.world.lives--;
    this.leave();
  }

  /** A hit that it survives holds it still, and white, for a moment. */
  hit(): void {
    this.health--;
    this.tint = "#fff";
    if (this.health > 0) {
      this.scope.pauseFor(STUN_SECONDS);
      this.scope.start(tween(this, { tint: this.color }, 0.3));
    } else {
      this.scope.stop();
      this.scope.start([this, this.burst]);
    }
  }

  private *burst(): Coroutine {
    yield tween(this, { alpha: 0, scale: { x: 2, y: 2 } }, 0.25, "outQuad");
    this.leave();
  }

  private leave(): void {
    this.scope.dispose();
    this.world.enemyLeft.fire();
  }
}

/** Sinks straight down. */
export class Drifter extends Enemy {
  readonly kind = "drifter";

  constructor(world: World, lane: number) {
    super(world, lane, new Graphics().circle(0, 0, 14), "#6ee7b7");
  }

  protected *descend(): Coroutine {
    yield* this.glide("sink", "y", BELOW, 6);
  }
}

/** Hops to the next lane and back. */
export class Weaver extends Enemy {
  readonly kind = "weaver";
  override health = 2;

  constructor(world: World, lane: number) {
    super(world, lane, new Graphics().roundRect(-14, -14, 28, 28, 5), "#c4a5fd");
  }

  protected *descend(): Coroutine {
    yield race([this.glide("sink", "y", BELOW, 8), this.weave()]);
  }

  private *weave(): Coroutine {
    const other = this.lane + (this.lane < LANES / 2 ? 1 : -1);
    for (let hops = 1; ; hops++) {
      yield once(`rest ${hops}`, waitForSeconds(1.2));
      const x = laneX(hops % 2 ? other : this.lane);
      yield all([
        this.glide(`hop ${hops}`, "x", x, 0.4, inOutBack),
        once(`turn ${hops}`, tween(this, { angle: hops * 90 }, 0.4, inOutBack)),
      ]);
      this.angle = hops * 90;
    }
  }
}

/** Hovers, reddens as a warning, and dives. */
export class Diver extends Enemy {
  readonly kind = "diver";
  override health = 3;

  constructor(world: World, lane: number) {
    super(world, lane, new Graphics().poly([-16, -12, 16, -12, 0, 16]), "#fcd34d");
  }

  protected *descend(): Coroutine {
    yield* this.glide("arrive", "y", 90, 1, outCubic);
    const warning = { tint: "#f43f5e", scale: { x: 1, y: 1.4 } } as const;
    yield once("warn", tween(this, warning, 1.5));
    Object.assign(this, warning);
    yield* this.glide("dive", "y", BELOW, 1.2, inBack);
  }
}

const ENEMIES = { drifter: Drifter, weaver: Weaver, diver: Diver };
