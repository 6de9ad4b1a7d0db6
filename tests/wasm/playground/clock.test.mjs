import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { Clock } = await importSource("src/run/clock.ts");

/** The lengths of the frames in ten seconds of a 50 Hz display. */
function framesOf(frameRate, speed = 1) {
  const clock = new Clock();
  clock.takeFrames(0, frameRate);
  clock.setSpeed(speed);
  return Array.from({ length: 500 }, (_, i) => clock.takeFrames(20 * (i + 1), frameRate)).flat();
}

test("a chosen frame rate gives that many equal frames, be it above the display's or below", () => {
  for (const rate of [10, 30, 60, 144]) {
    assert.deepEqual(framesOf(rate), Array(10 * rate).fill(1000 / rate));
  }
  assert.deepEqual(framesOf(undefined), Array(500).fill(20));
});

test("the speed changes the number of frames, and not their length", () => {
  assert.deepEqual(framesOf(undefined, 0.1), Array(50).fill(20));
  assert.deepEqual(framesOf(30, 2), Array(600).fill(1000 / 30));
});

test("a step is one frame of the chosen rate, and a hidden tab causes no rush", () => {
  const clock = new Clock();
  clock.takeFrames(0, 30);
  assert.equal(clock.takeFrames(60_000, 30).length, 3);
  clock.pause();
  clock.step();
  assert.deepEqual(clock.takeFrames(60_020, 30), [1000 / 30]);
  assert.deepEqual(clock.takeFrames(60_040, 30), []);
});

test("timers run in order on the clock's time, several to a frame if need be", () => {
  const clock = new Clock();
  const { setTimeout, setInterval, clearInterval } = clock.timers.functions;
  const log = [];
  const beat = setInterval(() => log.push("beat"), 10);
  setTimeout(() => setTimeout((word) => log.push(word), 10, "nested"), 5);
  setTimeout(() => clearInterval(beat), 35);
  clock.runFrame(9);
  assert.deepEqual([log, clock.isWanted], [[], true]);
  clock.runFrame(100);
  assert.deepEqual([log, clock.isWanted], [["beat", "nested", "beat", "beat"], false]);
});
