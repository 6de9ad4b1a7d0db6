import { type Coroutine, createRunner, tween } from "framewise";
import { circle, hue, type Shape } from "stage";

function* walk(body: Shape, x: number): Coroutine<string> {
  yield tween(body, { x }, 2);
  return "arrived";
}

function* hero(): Coroutine {
  // `yield*` gives a result its type.
  console.log(yield* walk(circle(120, 180, 20, hue(200)), 520));
}

const runner = await createRunner();
runner.start(hero);
runner.play();
