// The first to finish wins a race, and the losers are stopped there and
// then. A timeout is a race against the clock, and the two nest.
import {
  call,
  createRunner,
  race,
  TimeoutError,
  timeout,
  tween,
  waitForSeconds,
} from "framewise";
import { box, circle, hue, label, random } from "stage";

const LANES = [0, 1, 2, 3];

function* sprinter(lane) {
  const body = circle(70, 70 + lane * 56, 14, hue(190 + lane * 50));
  while (body.x < 560) {
    const x = Math.min(body.x + random(40, 130), 560);
    yield tween(body, { x }, random(0.3, 0.7), "inOutQuad");
  }
}

function* referee() {
  const news = label(320, 315, "Three seconds to reach the line");
  while (true) {
    try {
      const heat = race(LANES.map((lane) => call(sprinter, lane)));
      const { index } = yield timeout(3, heat);
      news.text = `Lane ${index + 1} wins`;
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
      news.text = "Time is up: nobody wins";
    }
    console.log(news.text);
    yield waitForSeconds(0.5);
  }
}

for (const lane of LANES) box(70, 69 + lane * 56, 490, 2, "#262c47");
box(560, 45, 3, 218);

const runner = await createRunner();
runner.start(referee);
runner.play();
