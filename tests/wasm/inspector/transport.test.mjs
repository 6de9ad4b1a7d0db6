// Who drives a runner, and what the element then shows: a session on a display of the test's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRunner, waitForPhase } from "framewise";
import { shareRunner } from "framewise/inspector";
import internals from "./support/internals.mjs";
import { exchange, HeldPort } from "./support/watch.mjs";

const DT = 1 / 60;

async function steer(t, transport) {
  let now = 0;
  let callback;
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
  const channels = [];
  const deliver = () => channels.map((ends) => exchange(...ends));

  /** Attaches one more inspector. */
  function attach() {
    const [runnerEnd, elementEnd] = [new HeldPort(), new HeldPort()];
    channels.push([runnerEnd, elementEnd]);
    const stopSharing = shareRunner(runner, runnerEnd, { transport });
    const session = new internals.Session(() => {});
    session.connect(elementEnd);
    deliver();
    return { session, stopSharing };
  }

  /** Lets frames of the display pass, with the host doing `each` in them. */
  async function pass(frames, each) {
    deliver();
    for (let i = 0; i < frames; i++) {
      now += 20;
      t.mock.timers.tick(20);
      const due = callback;
      callback = undefined;
      due?.(now);
      each?.();
      deliver();
      await null;
    }
  }
  return { runner, handle, ...attach(), attach, pass, hostLoop: () => runner.update(DT) };
}

test("speed is how many frames run, each of its usual length", async (t) => {
  const { runner, session, pass } = await steer(t);
  runner.play();
  await pass(20);
  for (const speed of [0.1, 0.5, 1, 4]) {
    const before = runner.frame;
    session.setSpeed(speed);
    await pass(100);
    assert.deepEqual([runner.frame - before, runner.deltaTime], [100 * speed, 0.02]);
  }
});

test("a host's loop stays the only driver, before it begins and however long it rests", async (t) => {
  const { runner, session, pass, hostLoop } = await steer(t);
  for (const frames of [0, 10, 10]) {
    await pass(frames, hostLoop);
    const before = runner.frame;
    await pass(200);
    for (const order of ["step", "play", "pause", "step", "play"]) {
      session[order]();
      session.setSpeed(4);
      await pass(5);
    }
    assert.deepEqual([runner.frame, runner.isPlaying, session.speed], [before, false, 1]);
  }
});

test("a runner is steered from play() until its program pauses it and updates it by hand", async (t) => {
  const { runner, attach, pass, hostLoop } = await steer(t);
  async function framesFromAStep() {
    const [before, { session }] = [runner.frame, attach()];
    session.step();
    await pass(0);
    session.connect(null);
    await pass(0);
    return runner.frame - before;
  }
  runner.play();
  runner.pause();
  assert.equal(await framesFromAStep(), 1);
  hostLoop();
  assert.equal(await framesFromAStep(), 0);
  runner.play();
  assert.equal(await framesFromAStep(), 1);
});

test("Play over a program's own pause gives way as soon as its loop updates", async (t) => {
  const { runner, session, pass, hostLoop } = await steer(t);
  runner.play();
  runner.pause();
  session.play();
  await pass(5);
  assert.equal(runner.frame, 5);
  hostLoop();
  await pass(50, hostLoop);
  assert.deepEqual([runner.frame, session.paused, session.live], [56, false, true]);
});

test("a step of a played runner is a whole frame, with its fixed steps and its late phase", async (t) => {
  const { runner, session, pass } = await steer(t);
  const runs = { fixed: 0, late: 0 };
  for (const phase of ["fixed", "late"]) {
    runner.start(function* () {
      for (; ; runs[phase]++) yield waitForPhase(phase);
    });
  }
  runner.play();
  await pass(20);
  session.pause();
  await pass(0);
  runs.fixed = runs.late = 0;
  for (let i = 0; i < 12; i++) {
    session.step();
    await pass(20);
  }
  assert.deepEqual(runs, { fixed: 10, late: 12 });
  assert.deepEqual(session.frameOnShow, { frame: 32, past: false, recording: false });
  assert.equal(session.history.at(session.frame).summary.after, false);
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
  setSpeed(speed) {
    this.speed = speed;
  },
});

const LEAVINGS = {
  "leaves the document": ({ session }) => session.setWatching(false),
  "is given no runner": ({ session }) => session.connect(null),
  "is no longer shared with": ({ stopSharing }) => stopSharing(),
};

for (const [how, leave] of Object.entries(LEAVINGS)) {
  test(`an inspector that ${how} takes back its pauses and its speed`, async (t) => {
    const steered = await steer(t);
    const { runner, handle, session, attach, pass } = steered;
    runner.play();
    await pass(20);
    session.setSpeed(0.1);
    session.control("pause", internals.idFromBigInt(handle.id));
    session.pause();
    await pass(20);
    const other = attach().session;
    assert.deepEqual([other.paused, other.speed, handle.isPaused], [true, 0.1, true]);
    leave(steered);
    await pass(20);
    assert.deepEqual([runner.frame, handle.isPaused], [40, false]);
    assert.deepEqual([other.paused, other.speed], [false, 1]);
  });

  test(`an inspector that ${how} gives a transport its own pace back`, async (t) => {
    const transport = { ...ownTransport(), speed: 2 };
    const steered = await steer(t, transport);
    for (const speed of [0.1, 0.5]) steered.session.setSpeed(speed);
    steered.session.pause();
    await steered.pass(0);
    assert.deepEqual([transport.paused, transport.speed], [true, 0.5]);
    leave(steered);
    await steered.pass(0);
    assert.deepEqual([transport.paused, transport.speed], [false, 2]);
  });
}

test("a pause that the program makes meanwhile outlasts the inspector, as does one before it", async (t) => {
  const { runner, session, attach, pass } = await steer(t);
  runner.play();
  await pass(20);
  session.pause();
  await pass(0);
  runner.pause();
  session.connect(null);
  await pass(20);
  assert.equal(runner.frame, 20);
  const second = attach().session;
  second.play();
  await pass(5);
  second.connect(null);
  await pass(20);
  assert.deepEqual([runner.frame, runner.isPlaying], [25, false]);
});

test("an inspector that has only watched takes back nothing of another's", async (t) => {
  const { runner, session, attach, pass } = await steer(t);
  runner.play();
  session.setSpeed(0.5);
  attach().session.connect(null);
  await pass(20);
  assert.equal(runner.frame, 10);
});

test("a transport may take a step long after, as several updates", async (t) => {
  const transport = { ...ownTransport(), step() {} };
  const { session, pass, hostLoop } = await steer(t, transport);
  for (let step = 1; step <= 3; step++) {
    session.step();
    await pass(100);
    await pass(1, () => [hostLoop(), hostLoop(), hostLoop()]);
    assert.deepEqual([session.frame, session.live, session.paused], [3 * step, true, true]);
  }
});

test("a view that has been held for long steps on frame by frame, and says where that ends", async (t) => {
  const { session, pass, hostLoop } = await steer(t);
  await pass(100, hostLoop);
  session.pause();
  await pass(1300, hostLoop);
  for (let frame = 101; frame <= 700; frame++) {
    session.step();
    assert.deepEqual([session.frame, session.notice], [frame, undefined]);
  }
  assert.equal(session.history.at(700).sample(0).resumes, 700);
  session.step();
  assert.deepEqual([session.frame, session.history.firstFrame], [700, 0]);
  assert.match(session.notice, /dropped while the view was held/);
  session.play();
  assert.deepEqual([session.frame, session.notice], [1400, undefined]);
});

test("a runner that is stuck is sent no order to act on later, and can be looked through", async (t) => {
  const { runner, handle, session, pass } = await steer(t);
  runner.play();
  await pass(20);
  session.setBusy(true);
  session.control("stop", internals.idFromBigInt(handle.id));
  session.seek(5);
  assert.deepEqual(session.frameOnShow, { frame: 5, past: true, recording: false });
  session.setBusy(false);
  await pass(5);
  assert.deepEqual([runner.frame, handle.status, session.frame], [25, "running", 5]);
});

test("a host's loop that takes the transport is really paused", async (t) => {
  const transport = ownTransport();
  const { runner, session, pass, hostLoop } = await steer(t, transport);
  const loop = () => transport.paused || hostLoop();
  await pass(10, loop);
  session.pause();
  await pass(100, loop);
  assert.deepEqual([runner.frame, session.paused, session.holdsOnlyTheView], [10, true, false]);
  session.play();
  await pass(10, loop);
  assert.deepEqual([session.frame, session.paused], [20, false]);
});

test("a program that pauses its own transport during an update shows as paused", async (t) => {
  const transport = ownTransport();
  const { runner, session, pass, hostLoop } = await steer(t, transport);
  runner.start(function* () {
    yield;
    transport.pause();
  });
  await pass(5, () => transport.paused || hostLoop());
  assert.deepEqual([session.frame, session.paused, session.holdsOnlyTheView], [2, true, false]);
});

test("when a program goes on in spite of a pause, the view is held and says so", async (t) => {
  const { session, pass, hostLoop } = await steer(t, ownTransport());
  await pass(10, hostLoop);
  session.pause();
  await pass(10, hostLoop);
  const held = session.frame;
  await pass(1000, hostLoop);
  assert.deepEqual([session.frame, session.holdsOnlyTheView], [held, true]);
  assert.equal(session.history.at(held).sample(0).resumes, held);
  session.play();
  await pass(1, hostLoop);
  assert.deepEqual([session.frame, session.paused], [1021, false]);
});

test("a stop while paused, and the runner's end, leave the last frame as it ran", async (t) => {
  for (const end of [({ handle }) => handle.stop(), ({ runner }) => runner.dispose()]) {
    await t.test(async (t) => {
      const steered = await steer(t);
      const { runner, session, pass } = steered;
      runner.play();
      await pass(3);
      session.pause();
      await pass(1);
      end(steered);
      await pass(30);
      const { history } = session;
      assert.equal(history.at(3).summary.running, 1);
      const { frame, after, running } = history.at(session.frame).summary;
      assert.deepEqual({ frame, after, running }, { frame: 3, after: true, running: 0 });
    });
  }
});
