// Both racers need 3 s. But a wait ends on a frame, so the hopper
// loses a little in each of its 75. In exact time it loses nothing.
// Choose another frame rate above the stage, and watch two heats.
import { createRunner, tween, waitForSeconds } from "framewise";
import { box, circle, hue, label } from "stage";

let runner;

function* glider(body) {
  yield tween(body, { x: 560 }, 3);
  return runner.time;
}

function* hopper(body) {
  for (let hop = 1; hop <= 75; hop++) {
    yield waitForSeconds(0.04);
    body.x = 80 + (480 * hop) / 75;
  }
  return runner.time;
}

function lane(y, caption) {
  box(80, y - 1, 480, 2, "#262c47");
  label(320, y - 34, caption);
  return circle(80, y, 14, hue(y + 60));
}

function* heat(title) {
  const news = label(320, 315, title);
  box(560, 80, 3, 180);
  const a = runner.start(glider, lane(120, "One tween of 3 s"));
  const b = runner.start(hopper, lane(220, "75 waits of 0.04 s"));
  const gap = Math.abs((yield b) - (yield a));
  news.text = `${title}: ${gap.toFixed(2)} s apart`;
  console.log(news.text);
  yield waitForSeconds(1.5);
}

for (let exactTime = false; ; exactTime = !exactTime) {
  runner = await createRunner({ exactTime });
  const title = exactTime ? "Exact time" : "Frame by frame";
  runner.play();
  await runner.start(heat, title).result;
  runner.dispose();
}
