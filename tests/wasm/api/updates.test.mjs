// What happens in one update, in what order, and what the clocks read meanwhile.
import assert from "node:assert/strict";
import { timeout, tweenValue, waitForPhase, waitForSeconds, waitUntil } from "framewise";
import { each, forever, later, logged, scenario, thrownBy } from "./support.mjs";

scenario(
  "an update runs starts, tweens, each deadline by its rank, and then frames and conditions",
  ({ runner, update, log }) => {
    const note = (what) => () => log.push(`${what} ${runner.time}`);
    let isOpen = false;
    runner.start(each, undefined, note("frame"));
    runner.start(function* () {
      yield waitUntil(() => isOpen);
      note("condition")();
    });
    runner.start(function* () {
      yield* thrownBy(timeout(0.5, forever()));
      note("timeout")();
    });
    runner.start(later, 0.5, note("timer"));
    runner.start(later, 0.25, note("early timer"));
    runner.start(each, waitForPhase("fixed"), note("step"));
    runner.start(tweenValue(0, 8, 8, (value) => log.push(`tween writes ${value}`)));
    update(1, 0);
    log.length = 0;
    isOpen = true;
    runner.start(function* () {
      note("start")();
    });
    update(1, 0.75);
    assert.deepEqual(log, [
      "start 0",
      "tween writes 0.75",
      "early timer 0.25",
      "step 0.5",
      "timer 0.5",
      "timeout 0.5",
      "frame 0.75",
      "condition 0.75",
    ]);
  },
  { fixedSeconds: 0.5 },
);

scenario(
  "a rank is woken oldest first, and all that follows from it runs before the next",
  ({ runner, update, log }) => {
    const bell = runner.createEvent();
    function* say(text) {
      log.push(text);
    }
    runner.start(later, 1, () => log.push("timer"));
    runner.start(logged, log, bell.wait());
    runner.start(each, waitForPhase("fixed"), () => {
      log.push("older step");
      runner.start(say, "started");
      bell.fire("woken");
    });
    runner.start(each, waitForPhase("fixed"), () => log.push("newer step"));
    update(1, 1);
    assert.deepEqual(log, ["older step", "newer step", "started", "woken", "timer"]);
  },
  { fixedSeconds: 1 },
);

scenario("what the host wakes runs as the next update begins", ({ runner, update, log }) => {
  const bell = runner.createEvent();
  runner.start(each, bell.wait(), () => log.push(runner.time, runner.deltaTime));
  update(1, 1);
  bell.fire();
  update(1, 0.5);
  assert.deepEqual(log, [1, 0.5]);
});

scenario("a start never waits for a frame, and a yield always does", ({ runner, update, log }) => {
  function* child(name) {
    log.push(`${name} starts at ${runner.time}`);
    yield;
    log.push(`${name} goes on at ${runner.time}`);
  }
  runner.start(child, "first");
  runner.start(later, 0.5, () => runner.start(child, "second"));
  update(2, 1);
  assert.deepEqual(log, [
    "first starts at 0",
    "second starts at 0.5",
    "first goes on at 2",
    "second goes on at 2",
  ]);
});

scenario("a flush runs what the host has started", ({ runner }) => {
  const handle = runner.start(function* () {});
  runner.flush();
  assert.deepEqual([handle.status, runner.frame], ["done", 0]);
});

scenario(
  "at a deadline the delta time is what is left of the update",
  ({ runner, update, log }) => {
    const note = () => log.push([runner.time, runner.deltaTime, runner.unscaledDeltaTime]);
    runner.timeScale = 2;
    runner.start(function* () {
      note();
      yield* later(0.5, note);
      yield* later(1.5, note);
      yield;
      note();
    });
    update(2, 1);
    note();
    assert.deepEqual(log, [
      [0, 2, 1],
      [0.5, 1.5, 0.75],
      [2, 0, 0],
      [4, 2, 1],
      [4, 2, 1],
    ]);
  },
);

scenario("after a change of scale, the delta time is how far the clock moved", (context) => {
  const { runner, update } = context;
  runner.start(later, 0.5, () => Object.assign(runner, { timeScale: 0.5 }));
  update(1, 1);
  assert.deepEqual([runner.time, runner.deltaTime, runner.unscaledDeltaTime], [0.75, 0.75, 1]);
});

scenario("deadlines within a nanosecond are one moment", ({ runner, update, log }) => {
  runner.start(logged, log, timeout(1, waitForSeconds(1 + 5e-10)));
  runner.start(logged, log, timeout(2, waitForSeconds(2 + 5e-9)));
  update(1, 3);
  assert.deepEqual(log, [undefined, "TimeoutError"]);
});

scenario("a deadline up to half a microsecond past an update is served in it", (context) => {
  const { runner, update } = context;
  const timers = [4e-7, 6e-7].map((more) => runner.start(waitForSeconds(1 + more)));
  update(1, 1);
  assert.deepEqual(
    timers.map(({ status }) => status),
    ["done", "running"],
  );
});

scenario("a negative dt counts as 0, and warns once", ({ runner, update, takeWarnings }) => {
  update(1, 1);
  update(2, -0.003);
  assert.deepEqual([runner.frame, runner.time, runner.deltaTime], [3, 1, 0]);
  assert.deepEqual(
    takeWarnings().map((text) => /dt/.test(text)),
    [true],
  );
});

scenario("a negative time scale counts as 0, and warns once", (context) => {
  const { runner, update, takeWarnings } = context;
  const scope = runner.createScope();
  runner.timeScale = -1;
  scope.timeScale = -2;
  update(1, 1);
  assert.deepEqual([runner.timeScale, scope.timeScale, runner.time], [0, 0, 0]);
  assert.deepEqual(
    takeWarnings().map((text) => /scale/.test(text)),
    [true],
  );
});
