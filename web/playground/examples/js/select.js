// A race of receives is a select. It takes one item,
// and the other stays queued: no number is skipped.
import {
  createRunner,
  race,
  TimeoutError,
  timeout,
  tween,
} from "framewise";
import { box, circle, hue, label, ring } from "stage";

const runner = await createRunner();
const names = ["top", "bottom"];
const belts = names.map((name) =>
  runner.createChannel({ name, capacity: 1 }),
);

function* feed(belt) {
  const y = 100 + 140 * belt;
  box(60, y + 18, 300, 3, "#262c47");
  const parcel = circle(60, y, 14, hue(y));
  for (let number = 1; ; number++) {
    parcel.x = 60;
    yield tween(parcel, { x: 360 }, 1.6 + belt * 1.6);
    yield belts[belt].send(number);
  }
}

function* sorter() {
  const hand = ring(360, 170, 22);
  const news = label(500, 170, "Waiting");
  while (true) {
    try {
      const select = race(belts.map((belt) => belt.receive()));
      const { index, value } = yield timeout(1, select);
      news.text = `Parcel ${value}, ${names[index]}`;
      console.log(`took parcel ${value} from the ${names[index]}`);
      hand.y = 100 + 140 * index;
      yield tween(hand, { y: 170 }, 0.2, "outQuad");
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
      news.text = "Nothing for 1 s";
      console.log("nothing came");
    }
  }
}

runner.start(feed, 0);
runner.start(feed, 1);
runner.start(sorter);
runner.play();
