// Tweens, timers and fixed steps end on time, even between two frames.
// Only the racer that counts frames depends on the frame rate.
// Choose another rate above the stage, and watch the next heat.
import {
  all,
  call,
  createRunner,
  tween,
  waitForPhase,
  waitForSeconds,
} from "framewise";
import { box, circle, hue, label } from "stage";

function* glide(body) {
  yield tween(body, { x: 560 }, 2);
}

function* hop(body) {
  for (let i = 0; i < 50; i++) {
    yield waitForSeconds(0.04);
    body.x += 480 / 50;
  }
}

// Physics goes here: a fixed step is 0.02 s, whatever a frame is.
function* march(body) {
  for (let i = 0; i < 100; i++) {
    yield waitForPhase("fixed");
    body.x += 240 * runner.deltaTime;
  }
}

// The mistake: this takes 2 s only at 60 frames a second.
function* countFrames(body) {
  for (let i = 0; i < 120; i++) {
    yield;
    body.x += 4;
  }
}

function lane(y, title, move) {
  box(80, y - 1, 480, 2, "#262c47");
  const caption = label(320, y - 28, title);
  return { title, move, caption, body: circle(80, y, 12, hue(y + 120)) };
}

function* racer({ title, move, caption, body }) {
  const began = runner.time;
  body.x = 80;
  caption.text = title;
  yield call(move, body);
  caption.text = `${title}: ${(runner.time - began).toFixed(2)} s`;
  console.log(caption.text);
}

function* starter() {
  box(560, 55, 3, 265);
  const lanes = [
    lane(80, "One tween", glide),
    lane(155, "50 waits of 0.04 s", hop),
    lane(230, "100 fixed steps", march),
    lane(305, "120 frames", countFrames),
  ];
  while (true) {
    yield waitForPhase("fixed"); // Set off on a step, to be fair.
    yield all(lanes.map((each) => call(racer, each)));
    yield waitForSeconds(1.5);
  }
}

const runner = await createRunner();
runner.start(starter);
runner.play();
