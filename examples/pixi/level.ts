// The scene that is played: a briefing and then three waves, under a pause menu and slow motion.
// The menu runs in the scene's scope. All else runs in the world's, which lies inside that.
// The story is in named parts, so it goes on from a save.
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
import { once, Progress, resumable, withProgress } from "framewise/progress";
import { Diver, Drifter, Enemy, Weaver } from "./enemies.ts";
import { type Game, hideCard, nextCommand, type Scene, showCard } from "./game.ts";
import type { Night } from "./save.ts";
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
  private readonly progress: Progress;

  constructor(
    private readonly game: Game,
    { scope, layer }: Scene,
    private readonly loaded?: Night,
  ) {
    this.progress = loaded?.progress ?? new Progress();
    this.world = {
      scope: scope.createScope({ name: "world" }),
      layer,
      enemyLeft: game.runner.createEvent(),
      lives: loaded?.lives ?? 3,
    };
    this.ship = new Ship(this.world, game.controls, loaded?.lane ?? 2);
    for (const enemy of loaded?.enemies ?? []) Enemy.load(this.world, enemy);
    scope.defer(() => {
      for (const label of ["wave", "lives", "speech"] as const) game.hud.write(label, "");
    });
  }

  save(): Night {
    const enemies = this.enemies.filter(({ health }) => health > 0).map((enemy) => enemy.save());
    return { lives: this.world.lives, lane: this.ship.lane, enemies, progress: this.progress };
  }

  private get enemies(): Enemy[] {
    return this.world.layer.children.filter((child) => child instanceof Enemy);
  }

  /** Gives whether the player has won. */
  *run(): Coroutine<boolean> {
    yield spawn([this, this.pauseMenu]);
    const hasWon = yield* this.world.scope.start(withProgress([this, this.story], this.progress));
    this.world.scope.pause();
    return hasWon ?? false;
  }

  private *story(): Coroutine<boolean> {
    this.game.hud.write("action", "Skip");
    yield once("briefing", [this, this.skippable], [this, this.briefing]);
    this.ship.y = SHIP_Y;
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
    for (const [index, arrivals] of WAVES.entries()) {
      this.game.hud.write("wave", `Wave ${index + 1} of ${WAVES.length}`);
      yield once(`wave ${index + 1}`, [this, this.wave], arrivals);
    }
  }

  private *wave(arrivals: Arrival[]): Coroutine {
    for (const [index, [Kind, lane]] of arrivals.entries()) {
      yield once(`gap ${index}`, waitForSeconds(1));
      yield once(`arrival ${index}`, () => void new Kind(this.world, lane));
    }
    // An event wakes this at its very moment. A condition would wait for the end of the frame.
    while (this.enemies.length > 0) yield this.world.enemyLeft.wait();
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
    for (;;) yield resumable("slow motion", [this, this.slowSpell]);
  }

  /** The button and the time scale are set outside the parts, so a load sets them again. */
  private *slowSpell(): Coroutine {
    const { controls, hud } = this.game;
    hud.enable("slow", true);
    yield once("asked", nextCommand, controls, "slow");
    hud.enable("slow", false);
    yield* this.changePace("slowing", 0.25, 0.2);
    yield once("slow", waitForSecondsUnscaled(2));
    yield* this.changePace("quickening", 1, 0.5);
    yield once("recharging", waitForSecondsUnscaled(3));
  }

  /** By timers, since a tween of the time scale follows frames, and so would the play. */
  private *changePace(name: string, to: number, seconds: number): Coroutine {
    const { scope } = this.world;
    const from = scope.timeScale;
    for (let left = PACE_STEPS - 1; left >= 0; left--) {
      scope.timeScale = to + ((from - to) * left) / PACE_STEPS;
      yield once(`${name} ${left}`, waitForSecondsUnscaled(seconds / PACE_STEPS));
    }
  }

  private *pauseMenu(): Coroutine {
    const { controls, hud } = this.game;
    const presses = yield* listen(controls, "pause");
    hud.enable("pause", true);
    for (let isBack = this.loaded !== undefined; ; isBack = false) {
      hud.write("hold", "Pause");
      // A night that is loaded begins paused, as soon as its scripts have put everything back.
      yield isBack ? waitForSeconds(1e-6) : presses.receive();
      this.world.scope.pause();
      hud.write("hold", "Resume");
      yield spawn(
        showCard,
        hud,
        "Paused",
        isBack ? "All is as you left it." : "The night can wait.",
      );
      yield presses.receive();
      this.world.scope.resume();
      yield spawn(hideCard(hud));
    }
  }
}
