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

box(560, 45, 3, 218);
const bodies = [70, 126, 182, 238].map((y) => {
  box(70, y - 1, 490, 2, "#262c47");
  return circle(70, y, 14, hue(y + 120));
});

function* sprinter(body) {
  body.x = 70;
  while (body.x < 560) {
    const x = Math.min(body.x + random(40, 130), 560);
    yield tween(body, { x }, random(0.3, 0.7), "inOutQuad");
  }
}

function* referee() {
  const news = label(320, 315, "");
  while (true) {
    news.text = "Three seconds to reach the line";
    try {
      const heat = race(bodies.map((body) => call(sprinter, body)));
      const { index } = yield timeout(3, heat);
      news.text = `Lane ${index + 1} wins`;
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
      news.text = "Time is up: nobody wins";
    }
    console.log(news.text);
    yield waitForSeconds(1);
  }
}

const runner = await createRunner();
runner.start(referee);
runner.play();
