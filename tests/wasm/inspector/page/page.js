// Puts the built package where a test's page.evaluate can reach it.
import * as fw from "../../../../web/dist/index.js";
import "../../../../web/dist/inspector.js";

const inspector = document.querySelector("framewise-inspector");

/** The runner's real clock, in milliseconds. It stands still unless a test moves it. */
const clock = { now: 0 };

Object.assign(globalThis, {
  fw,
  inspector,
  clock,
  async attach(options) {
    globalThis.runner = await fw.createRunner({ now: () => clock.now, onError() {}, ...options });
    inspector.runner = runner;
    return runner;
  },
  update(frames = 1) {
    for (let i = 0; i < frames; i++) runner.update(1 / 60);
  },
  *idle() {
    yield fw.waitForSeconds(1000);
  },
  *busy() {
    for (;;) yield;
  },
});
