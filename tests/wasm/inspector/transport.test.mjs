// Who drives a runner, and what the element then shows: a session on a display of the test's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner } from "framewise";
import { shareRunner } from "framewise/inspector";
import internals from "./support/internals.mjs";
import { exchange, HeldPort } from "./support/watch.mjs";

const DT = 1 / 60;

async function steer(t, transport) {
  let now = 0;
  let callback;
  t.mock.method(Date, "now", () => now);
  t.mock.timers.enable({ apis: ["setInterval"] });
  globalThis.requestAnimationFrame = (given) => {
    callback = given;
  };
  globalThis.cancelAnimationFrame = () => {
    callback = undefined;
  };
  const runner = await createRunner();
  t.after(() => runner.dispose());
  const handle = runner.start(function* spinner() {
    for (;;) yield;
  });
  const [runnerEnd, elementEnd] = [new HeldPort(), new HeldPort()];
  shareRunner(runner, runnerEnd, { transport });
  const session = new internals.Session(() => {});
  session.connect(elementEnd);

  /** Lets frames of the display pass, with the host doing `each` in them. */
  function pass(frames, each) {
    exchange(runnerEnd, elementEnd);
    for (let i = 0; i < frames; i++) {
      now += 20;
      t.mock.timers.tick(20);
      const due = callback;
      callback = undefined;
      due?.(now);
      each?.();
      exchange(runnerEnd, elementEnd);
    }
  }
  pass(0);
  return { runner, handle, session, pass, hostLoop: () => runner.update(DT) };
}

test("speed is how many frames run, each of its usual length", async (t) => {
  const { runner, session, pass } = await steer(t);
  runner.play();
  for (const speed of [0.1, 0.5, 1, 4]) {
    const before = runner.frame;
    session.setSpeed(speed);
    pass(100);
    assert.deepEqual([runner.frame - before, runner.deltaTime], [100 * speed, 0.02]);
  }
});

test("Play before the host's loop begins leaves that loop the only driver", async (t) => {
  const { runner, session, pass, hostLoop } = await steer(t);
  session.play();
  pass(5);
  assert.equal(runner.frame, 5);
  pass(1, hostLoop);
  const before = runner.frame;
  session.play();
  pass(50, hostLoop);
  assert.equal(runner.frame - before, 50);
  assert.deepEqual([session.paused, session.live], [false, true]);
});

test("a paused runner that was updated by hand shows as paused, and plays", async (t) => {
  const { runner, session, pass, hostLoop } = await steer(t);
  pass(2, hostLoop);
  pass(100);
  assert.deepEqual([session.paused, session.holdsOnlyTheView], [true, false]);
  session.play();
  pass(10);
  assert.deepEqual([runner.frame, session.paused], [12, false]);
});

/** A transport that only keeps its word if the test's loop asks it. */
const ownTransport = () => ({
  paused: false,
  speed: 1,
  pause() {
    this.paused = true;
  },
  play() {
    this.paused = false;
  },
});

test("a host's loop that takes the transport is really paused", async (t) => {
  const transport = ownTransport();
  const { runner, session, pass, hostLoop } = await steer(t, transport);
  const loop = () => transport.paused || hostLoop();
  pass(10, loop);
  session.pause();
  pass(100, loop);
  assert.deepEqual([runner.frame, session.paused, session.holdsOnlyTheView], [10, true, false]);
  session.play();
  pass(10, loop);
  assert.deepEqual([session.frame, session.paused], [20, false]);
});

test("a program that pauses its own transport during an update shows as paused", async (t) => {
  const transport = ownTransport();
  const { runner, session, pass, hostLoop } = await steer(t, transport);
  runner.start(function* () {
    yield;
    transport.pause();
  });
  pass(5, () => transport.paused || hostLoop());
  assert.deepEqual([session.frame, session.paused, session.holdsOnlyTheView], [2, true, false]);
});

test("when a program goes on in spite of a pause, the view is held and says so", async (t) => {
  const { session, pass, hostLoop } = await steer(t, ownTransport());
  pass(10, hostLoop);
  session.pause();
  pass(10, hostLoop);
  const held = session.frame;
  pass(1000, hostLoop);
  assert.deepEqual([session.frame, session.holdsOnlyTheView], [held, true]);
  assert.equal(session.history.at(held).sample(0).resumes, held);
  session.play();
  pass(1, hostLoop);
  assert.deepEqual([session.frame, session.paused], [1021, false]);
});

test("a stop while paused, and the runner's end, leave the last frame as it ran", async (t) => {
  for (const end of [({ handle }) => handle.stop(), ({ runner }) => runner.dispose()]) {
    await t.test(async (t) => {
      const steered = await steer(t);
      const { runner, session, pass } = steered;
      runner.play();
      pass(3);
      session.pause();
      pass(1);
      end(steered);
      pass(30);
      const { history } = session;
      assert.equal(history.at(3).summary.running, 1);
      const { frame, after, running } = history.at(session.frame).summary;
      assert.deepEqual({ frame, after, running }, { frame: 3, after: true, running: 0 });
    });
  }
});
