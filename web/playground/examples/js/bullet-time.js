// A scope is a lifetime and a clock. The turret starts its bullets in
// its own scope, so one time scale slows them all.
// Click or tap the stage for a hit-stop.
import { createRunner, tween, waitForSeconds } from "framewise";
import { circle, hue, label, pointer, ring } from "stage";

function* bullet(angle) {
  const dot = circle(320, 180, 4, hue(angle * 20));
  const x = dot.x + 380 * Math.cos(angle);
  const y = dot.y + 380 * Math.sin(angle);
  yield tween(dot, { x, y }, 1.6);
}

function* turret() {
  ring(320, 180, 14);
  for (let angle = 0; ; angle += 0.29) {
    for (let arm = 0; arm < 4; arm++)
      runner.currentScope.start(bullet, angle + (arm * Math.PI) / 2);
    yield waitForSeconds(0.05);
  }
}

// The director is outside the scope, so it keeps real time.
function* director(world) {
  const caption = label(320, 335, "");
  while (true) {
    caption.text = "Full speed";
    yield tween(world, { timeScale: 1 }, 0.4);
    yield waitForSeconds(1.5);
    caption.text = "Bullet time";
    yield tween(world, { timeScale: 0.1 }, 0.4);
    yield waitForSeconds(1.5);
  }
}

// Pauses that overlap hold the scope until the last one is over.
function* hitStop(world) {
  while (true) {
    yield () => pointer.down;
    world.pauseFor(0.3);
  }
}

const runner = await createRunner();
const world = runner.createScope({ name: "world" });
world.start(turret);
runner.start(director, world);
runner.start(hitStop, world);
runner.play();
