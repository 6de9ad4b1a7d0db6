// What a pause does to time: a coroutine's pause, and a scope's `pauseFor`.
import assert from "node:assert/strict";
import {
  call,
  race,
  spawn,
  timeout,
  tween,
  tweenValue,
  waitForSeconds,
  waitForSecondsUnscaled,
  waitUntil,
} from "framewise";
import {
  assertNear,
  atAnyRate,
  each,
  forever,
  later,
  logged,
  scenario,
  thrownBy,
  waitingFor,
} from "./support.mjs";

atAnyRate("a pause freezes the timed waits of a coroutine and all that it owns", (context) => {
  const { runner, pass, log } = context;
  function* noteEnd(wait) {
    yield wait;
    log.push(runner.time);
  }
  const handle = runner.start(function* () {
    yield spawn(noteEnd, waitForSecondsUnscaled(1));
    yield spawn(noteEnd, thrownBy(timeout(2, forever())));
    yield call(noteEnd, waitForSeconds(3));
  });
  runner.start(later, 0.25, () => handle.pause());
  runner.start(later, 5.25, () => handle.resume());
  pass(10);
  assertNear(log, [6, 7, 8]);
});

scenario("a tween that is paused at 25 of 100 goes on from there", ({ runner, update }) => {
  const box = { x: 0 };
  const handle = runner.start(tween(box, { x: 100 }, 2));
  update(1, 0.5);
  handle.pause();
  update(1, 1);
  assert.deepEqual([box.x, runner.time], [25, 1.5]);
  handle.resume();
  update(1, 0.5);
  assert.equal(box.x, 50);
});

atAnyRate("a frozen ticker goes on from where it was, with no backlog", ({ runner, pass, log }) => {
  const ticker = runner.createTicker(1);
  const handle = runner.start(each, ticker.wait(), (count) => log.push([count, runner.time]));
  runner.start(later, 1.25, () => handle.pause());
  runner.start(later, 6.75, () => handle.resume());
  pass(9);
  assertNear(log, [
    [1, 1],
    [1, 7.5],
    [1, 8.5],
  ]);
});

atAnyRate(
  "a wait that is begun under a pause is frozen from its start",
  ({ runner, pass, log }) => {
    const handle = runner.start(function* () {
      runner.current.pause();
      yield waitForSeconds(1);
      log.push(runner.time);
    });
    runner.start(later, 3, () => handle.resume());
    pass(5);
    assertNear(log, [4]);
  },
);

for (const [callback, waitThatCalls] of Object.entries({
  predicate: (pause) => waitUntil(pause),
  "tween's writer": (pause) => tweenValue(0, 1, 0.01, (value) => value === 1 && pause()),
  "loser's cleanup": (pause) =>
    race([
      waitForSeconds(0.01),
      call(function* () {
        try {
          yield* forever();
        } finally {
          pause();
        }
      }),
    ]),
})) {
  scenario(`a pause from the ${callback} that ends a wait holds the body`, (context) => {
    const { runner, update, log } = context;
    let calls = 0;
    const pauseOnce = () => calls++ > 0 || handle.pause();
    const handle = runner.start(logged, log, waitThatCalls(pauseOnce));
    update(5);
    assert.deepEqual([log.length, handle.isPaused], [0, true]);
    handle.resume();
    update();
    assert.deepEqual([log.length, handle.status], [1, "done"]);
  });
}

scenario("a wait that is over but held is described as such", ({ runner, update }) => {
  const handle = runner.start(waitUntil(() => runner.frame > 1 && handle.pause()));
  update(2);
  assert.equal(waitingFor(runner, handle), "the end of a pause");
});

scenario("an item that a paused race has won goes back if it is stopped", ({ runner, update }) => {
  const channel = runner.createChannel({ capacity: 1 });
  function* loser() {
    try {
      yield* forever();
    } finally {
      handle.pause();
    }
  }
  const handle = runner.start(race([channel.receive(), call(loser)]));
  update();
  channel.trySend("job");
  update();
  assert.deepEqual([handle.isPaused, channel.tryReceive()?.value], [true, undefined]);
  handle.stop();
  assert.equal(channel.tryReceive()?.value, "job");
});

/** Gives a scope with a member that logs the root's time once it has run for a second. */
function scopeWithTimer({ runner, log }, parent = runner) {
  const scope = parent.createScope({ name: "orc" });
  scope.start(later, 1, () => log.push(runner.rootScope.time));
  return scope;
}

for (const stuns of [
  [3, 1],
  [1, 2.75],
]) {
  atAnyRate(`stuns of ${stuns.join(" s and ")} s hold until the latest end`, (context) => {
    const orc = scopeWithTimer(context);
    context.runner.start(later, 0.25, () => orc.pauseFor(stuns[0]));
    context.runner.start(later, 0.5, () => orc.pauseFor(stuns[1]));
    context.pass(5);
    assertNear(context.log, [4]);
  });
}

atAnyRate("a stun lasts on the clock around its scope", (context) => {
  const world = context.runner.createScope();
  const orc = scopeWithTimer(context, world);
  world.timeScale = 0.5;
  orc.timeScale = 4;
  orc.pauseFor(1);
  world.pauseFor(1);
  context.pass(5);
  assertNear(context.log, [1 + 2 + 0.5]);
});

scenario("a hit-stop of the root scope lasts on the host's dt", ({ runner, update }) => {
  runner.timeScale = 0.5;
  runner.start(later, 0.25, () => runner.rootScope.pauseFor(1));
  update(1, 1);
  assert.deepEqual([runner.time, runner.rootScope.pausedFor], [0.25, 0.5]);
  update(1, 1);
  assert.deepEqual([runner.time, runner.rootScope.pausedFor], [0.5, 0]);
});

scenario("pauseFor is independent of pause and resume", (context) => {
  const orc = scopeWithTimer(context);
  orc.pauseFor(1);
  orc.resume();
  context.update(1, 0.6);
  assertNear([orc.isPaused, orc.pausedFor, orc.time], [false, 0.4, 0]);
  assert.match(context.runner.dump(), /scope orc .*, paused for 0.4 s more/);
  orc.pause();
  context.update(1, 5);
  assertNear([orc.isPaused, orc.pausedFor, orc.time], [true, 0, 0]);
  orc.resume();
  context.update(1, 1);
  assertNear(context.log, [6.6]);
});

scenario("a pause for no time does nothing, nor does one of a scope that is gone", (context) => {
  const [orc, gone] = [scopeWithTimer(context), context.runner.createScope()];
  gone.pauseFor(0.5);
  gone.dispose();
  gone.pauseFor(0.5);
  for (const seconds of [0, -1]) orc.pauseFor(seconds);
  context.update(1, 1);
  assert.deepEqual([context.log, gone.pausedFor], [[1], 0]);
});
