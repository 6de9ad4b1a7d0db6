// A frame type decides how a coroutine starts and hands over its result.
// This one holds each result back until the next beat, so dancers that
// take different times still set off together.
import { call, createRunner, tween, withFrame } from "framewise";
import { circle, hue, label, random } from "stage";

const held = [];

const onTheBeat = {
  name: "on the beat",
  finalSuspend(frame) {
    held.push(frame);
    return "later";
  },
};

function* leap(body, y) {
  yield tween(body, { y }, random(0.2, 0.9), "outBack");
  return y;
}

function* dancer(x) {
  const body = circle(x, 250, 14, hue(170 + x / 3));
  let y = body.y;
  while (true) y = yield withFrame(call(leap, body, 330 - y), onTheBeat);
}

function* metronome() {
  const caption = label(320, 325, "");
  const ticker = runner.createTicker(1.2);
  for (let beat = 1; ; beat++) {
    caption.text = `Beat ${beat}`;
    yield ticker.wait();
    for (const frame of held.splice(0)) frame.release();
  }
}

const runner = await createRunner();
runner.start(metronome);
for (let x = 80; x <= 560; x += 48) runner.start(dancer, x);
runner.play();
