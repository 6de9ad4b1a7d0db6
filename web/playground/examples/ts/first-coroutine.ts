// A coroutine is a generator: each `yield` waits, and the runner
// resumes it in a later frame. Change something, then press Run.
// Types are removed before it runs, and are not checked.
import {
  type Coroutine,
  createRunner,
  tween,
  waitForSeconds,
} from "framewise";
import { circle, hue, random, ring } from "stage";

// A shape stays on the stage until the coroutine that made it ends.
function* ripple(x: number, y: number, color: string): Coroutine {
  const wave = ring(x, y, 2, color);
  while (wave.alpha > 0) {
    wave.size += 70 * runner.deltaTime;
    wave.alpha -= runner.deltaTime;
    yield; // Until the next frame.
  }
}

function* raindrop(x: number, color: string): Coroutine {
  const drop = circle(x, 0, 4, color);
  yield tween(drop, { y: random(110, 290) }, 0.35, "inQuad");
  for (let i = 0; i < 3; i++) {
    // Each start takes a free slot: watch the inspector.
    runner.start(ripple, x, drop.y, color);
    yield waitForSeconds(0.14);
  }
}

function* rain(): Coroutine {
  while (true) {
    const x = random(70, 570);
    runner.start(raindrop, x, hue(170 + x / 4));
    yield waitForSeconds(0.2);
  }
}

const runner = await createRunner();
runner.start(rain);
runner.play();
