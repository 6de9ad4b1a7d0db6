// A handle is a slot's index and its generation. A reused slot has a
// new generation, so an old handle can never reach the next tenant.
import { createRunner, tween, waitForSeconds } from "framewise";
import { circle, hue, label } from "stage";

const describe = (handle) =>
  `slot ${handle.index}, generation ${handle.generation}`;

function* tenant() {
  const { generation } = runner.current;
  const body = circle(320, 150, 0, hue(generation * 47));
  label(320, 250, describe(runner.current));
  yield tween(body, { size: 64 }, 0.5, "outBack");
  yield waitForSeconds(0.9);
  yield tween(body, { size: 0 }, 0.25, "inBack");
}

function* landlord() {
  let old = null;
  while (true) {
    const handle = runner.start(tenant);
    if (old) {
      old.stop(); // The same slot, but a stale handle: nothing happens.
      console.log(
        `stopped ${describe(old)}; its successor is ${handle.status}`,
      );
    }
    yield handle;
    old = handle;
  }
}

const runner = await createRunner();
runner.start(landlord);
runner.play();
