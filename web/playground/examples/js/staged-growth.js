// Slot storage never moves during an update. A start that finds no
// free slot is staged, and joins the map as the next update begins.
// Pause the inspector and step through a burst to see it happen.
import { createRunner, tween, waitForSeconds } from "framewise";
import { circle, hue, label, random } from "stage";

function* spark(angle, color) {
  const dot = circle(320, 165, 4, color);
  const reach = random(60, 140);
  const x = dot.x + reach * Math.cos(angle);
  const y = dot.y + reach * Math.sin(angle);
  yield tween(dot, { x, y }, 0.8, "outCubic");
  yield tween(dot, { alpha: 0 }, 0.3);
}

function* fireworks() {
  const caption = label(320, 335, "");
  for (let size = 12; ; size = Math.min(size + 12, 360)) {
    for (let i = 0; i < size; i++) {
      runner.start(
        spark,
        (i / size) * 2 * Math.PI,
        hue(size * 5 + random(0, 60)),
      );
    }
    const staged = runner
      .snapshot()
      .slots.filter((slot) => slot.state === "staged");
    const reused = size - staged.length;
    const counts = `${reused} reused, ${staged.length} staged`;
    caption.text = `${size} starts: ${counts}`;
    yield waitForSeconds(1.3);
  }
}

const runner = await createRunner();
runner.start(fireworks);
runner.play();
