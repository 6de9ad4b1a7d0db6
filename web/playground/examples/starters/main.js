import { createRunner, tween } from "framewise";
import { circle, hue } from "stage";

function* hero() {
  const body = circle(120, 180, 20, hue(200));
  yield tween(body, { x: 520 }, 2);
  console.log("arrived");
}

const runner = await createRunner();
runner.start(hero);
runner.play();
