// The order of the scenes, and the change from one to the next.
import { all, type Coroutine, call, spawn, type Task, tween } from "framewise";
import { Container, Graphics } from "pixi.js";
import { type Game, hideCard, nextCommand, type Scene, showCard } from "./game.ts";
import { Level } from "./level.ts";
import { loadNight, type Night, saveNight } from "./save.ts";
import { HEIGHT, LANES, laneX } from "./world.ts";

/**
 * Runs `body` in a scope and on a layer of its own. However it ends, nothing of it is left. Gives
 * its result, or `undefined` if it was stopped.
 */
function* inScene<T>(
  game: Game,
  name: string,
  body: (scene: Scene) => Task<T>,
): Coroutine<T | undefined> {
  const scope = game.runner.currentScope.createScope({ name });
  const layer = game.stage.addChild(new Container());
  scope.defer(() => layer.destroy({ children: true }));
  try {
    const result = yield* scope.start(body({ scope, layer }));
    for (const command of ["pause", "slow", "confirm"] as const) game.hud.enable(command, false);
    yield all([tween(layer, { alpha: 0 }, 0.4), hideCard(game.hud)]);
    return result;
  } finally {
    scope.dispose();
  }
}

function* card({ hud, controls }: Game, heading: string, detail: string): Coroutine {
  hud.write("action", "Start");
  hud.enable("confirm", true);
  yield spawn(showCard, hud, heading, detail);
  yield call(nextCommand, controls, "confirm");
}

function level(game: Game, scene: Scene, loaded?: Night): Task<boolean> {
  const lanes = scene.layer.addChild(new Graphics());
  for (let lane = 1; lane < LANES; lane++) lanes.rect(laneX(lane - 0.5), 0, 1, HEIGHT);
  lanes.fill("#1d2547");
  const played = new Level(game, scene, loaded);
  const save = () => saveNight(played.save());
  game.controls.on("leave", save);
  scene.scope.defer(() => game.controls.off("leave", save));
  return call([played, played.run]);
}

export function* play(game: Game): Coroutine {
  let loaded = loadNight();
  if (!loaded) {
    yield* inScene(game, "title", () =>
      call(card, game, "Night Watch", "Guard the harbour until dawn."),
    );
  }
  for (;;) {
    const hasWon = yield* inScene(game, "level", (scene) => level(game, scene, loaded));
    loaded = undefined;
    saveNight(null);
    const heading = hasWon ? "Dawn at last" : "The harbour is lost";
    yield* inScene(game, "ending", () =>
      call(card, game, heading, "Start again for another night."),
    );
  }
}
