import { createRunner } from "../../../../web/dist/index.js";
import { shareRunner } from "../../../../web/dist/inspector.js";

// Posts the other end of its channel to the page.
const { port1, port2 } = new MessageChannel();
const runner = await createRunner();
shareRunner(runner, port1);
postMessage(port2, [port2]);

runner.start(function* remote() {
  for (;;) yield;
});
runner.play();
