// Joins the game to the page. Pixi's ticker is the only loop, and updates the runner before it draws.
import { createRunner } from "framewise";
import { Application } from "pixi.js";
import { readControls } from "./controls.ts";
import { PageHud } from "./hud.ts";
import { play } from "./scenes.ts";
import { HEIGHT, WIDTH } from "./world.ts";

async function main(): Promise<void> {
  const canvas = document.querySelector("canvas") as HTMLCanvasElement;
  const app = new Application();
  const view = {
    width: WIDTH,
    height: HEIGHT,
    resolution: 2,
    antialias: true,
    background: "#111731",
  };
  await app.init({ canvas, ...view });

  const runner = await createRunner();
  app.ticker.add(({ deltaMS }) => runner.update(deltaMS / 1000));
  const controls = readControls(canvas);
  runner.start(play, { runner, stage: app.stage, hud: new PageHud(), controls });
}

main();
