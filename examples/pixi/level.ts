// The scene that is played: a briefing and then three waves, under a pause menu and slow motion.
// The menu runs in the scene's scope. All else runs in the world's, which lies inside that.
import {
  all,
  type Coroutine,
  call,
  listen,
  race,
  spawn,
  type TaskFunction,
  tween,
  waitForSeconds,
  waitForSecondsUnscaled,
} from "framewise";
import { Diver, Drifter, Enemy, Weaver } from "./enemies.ts";
import { type Game, hideCard, nextCommand, type Scene, showCard } from "./game.ts";
import { SHIP_Y, Ship } from "./ship.ts";
import type { World } from "./world.ts";

type Arrival = [kind: new (world: World, lane: number) => Enemy, lane: number];

const BRIEFING = [
  "Watch, this is the harbour. Something is coming down out of the dark.",
  "Your gun fires by itself. Steer with the arrows, or tap a lane.",
  "Let three get past you, and we are lost. Slow time if you need to.",
];

// biome-ignore format: a wave to a line
const WAVES: Arrival[][] = [
  [[Drifter, 2], [Drifter, 1], [Drifter, 3]],
  [[Weaver, 0], [Drifter, 2], [Weaver, 4], [Drifter, 1]],
  [[Diver, 2], [Weaver, 3], [Diver, 0], [Drifter, 4], [Diver, 3]],
];

const PACE_STEPS = 10;

export class Level {
  readonly world: World;
  readonly ship: Ship;

  constructor(
    private readonly game: Game,
    { scope, layer }: Scene,
  ) {
    this.world = {
      scope: scope.createScope({ name: "world" }),
      layer,
      enemyLeft: game.runner.createEvent(),
      lives: 3,
    };
    this.ship = new Ship(this.world, game.controls);
    scope.defer(() => {
      for (const label of ["wave", "lives", "speech"] as const) game.hud.write(label, "");
    });
  }

  /** Gives whether the player has won. */
  *run(): Coroutine<boolean> {
    yield spawn([this, this.pauseMenu]);
    const hasWon = yield* this.world.scope.start([this, this.story]);
    this.world.scope.pause();
    return hasWon ?? false;
  }

  private *story(): Coroutine<boolean> {
    yield call([this, this.skippable], [this, this.briefing]);
    yield spawn([this.ship, this.ship.fire]);
    yield spawn([this, this.slowMotion]);
    yield race([call([this, this.waves]), call([this, this.survive])]);
    return this.world.lives > 0;
  }

  /** Skipping plays the cutscene at once, so the ship ends up just where watching would leave it. */
  private *skippable(cutscene: TaskFunction): Coroutine {
    const { controls, hud } = this.game;
    const scope = this.world.scope.createScope({ name: "cutscene" });
    const playing = scope.start(cutscene);
    hud.write("action", "Skip");
    hud.enable("confirm", true);
    const { index } = yield* race([playing, call(nextCommand, controls, "confirm")]);
    if (index === 1) scope.fastForward();
    yield playing;
    scope.dispose();
    hud.enable("confirm", false);
  }

  private *briefing(): Coroutine {
    yield all([tween(this.ship, { y: SHIP_Y }, 3, "outCubic"), call([this, this.speak])]);
  }

  private *speak(): Coroutine {
    for (const line of BRIEFING) {
      for (let length = 1; length <= line.length; length++) {
        this.game.hud.write("speech", line.slice(0, length));
        yield waitForSeconds(0.025);
      }
      yield waitForSeconds(1.5);
    }
    this.game.hud.write("speech", "");
  }

  private *waves(): Coroutine {
    const { world, game } = this;
    for (const [index, arrivals] of WAVES.entries()) {
      game.hud.write("wave", `Wave ${index + 1} of ${WAVES.length}`);
      for (const [Kind, lane] of arrivals) {
        yield waitForSeconds(1);
        new Kind(world, lane);
      }
      // An event wakes this at its very moment. A condition would wait for the end of the frame.
      while (world.layer.children.some((child) => child instanceof Enemy)) {
        yield world.enemyLeft.wait();
      }
    }
  }

  private *survive(): Coroutine {
    for (;;) {
      const { lives } = this.world;
      this.game.hud.write("lives", `Lives: ${Math.max(lives, 0)}`);
      if (lives <= 0) return;
      yield this.world.enemyLeft.wait();
    }
  }

  private *slowMotion(): Coroutine {
    const { controls, hud } = this.game;
    for (;;) {
      hud.enable("slow", true);
      yield call(nextCommand, controls, "slow");
      hud.enable("slow", false);
      yield* this.changePace(0.25, 0.2);
      yield waitForSecondsUnscaled(2);
      yield* this.changePace(1, 0.5);
      yield waitForSecondsUnscaled(3);
    }
  }

  /** By timers, since a tween of the time scale follows frames, and so would the play. */
  private *changePace(to: number, seconds: number): Coroutine {
    const { scope } = this.world;
    const from = scope.timeScale;
    for (let left = PACE_STEPS - 1; left >= 0; left--) {
      scope.timeScale = to + ((from - to) * left) / PACE_STEPS;
      yield waitForSecondsUnscaled(seconds / PACE_STEPS);
    }
  }

  private *pauseMenu(): Coroutine {
    const { controls, hud } = this.game;
    const presses = yield* listen(controls, "pause");
    hud.enable("pause", true);
    for (;;) {
      hud.write("hold", "Pause");
      yield presses.receive();
      this.world.scope.pause();
      hud.write("hold", "Resume");
      yield spawn(showCard, hud, "Paused", "The night can wait.");
      yield presses.receive();
      this.world.scope.resume();
      yield spawn(hideCard(hud));
    }
  }
}
