// A channel passes items between coroutines. Receivers sleep while it is
// empty and senders while it is full, at no cost per frame.
import { call, createRunner, tween, waitForSeconds } from "framewise";
import { box, circle, hue, label, random, ring } from "stage";

function* cook(color) {
  const dish = circle(70, 180, 12, color);
  yield tween(dish, { x: 200 }, 0.25, "outQuad");
  yield orders.send(color);
}

function* kitchen() {
  for (let order = 1; ; order++) {
    yield call(cook, hue(order * 37));
    if (order % 14 === 0) yield waitForSeconds(3);
  }
}

function* serve(y, color) {
  const dish = circle(380, 180, 12, color);
  yield tween(dish, { x: 550, y }, 0.4, "inOutQuad");
  yield tween(dish, { size: 0 }, random(1, 2));
}

function* waiter(y) {
  ring(550, y, 20);
  while (true) yield call(serve, y, yield orders.receive());
}

function* gauge() {
  const places = [350, 320, 290, 260, 230].map((x) => box(x, 168, 24, 24));
  const caption = label(302, 220, "");
  while (true) {
    for (const [i, place] of places.entries())
      place.alpha = i < orders.count ? 1 : 0.15;
    caption.text = `${orders.count} of 5 buffered`;
    yield;
  }
}

const runner = await createRunner();
const orders = runner.createChannel({ name: "orders", capacity: 5 });
runner.start(kitchen);
runner.start(gauge);
for (const y of [90, 180, 270]) runner.start(waiter, y);
runner.play();
