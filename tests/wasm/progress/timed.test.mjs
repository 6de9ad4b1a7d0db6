// Parts that are timed waits, timeouts and tweens go on exactly.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  all,
  named,
  race,
  spawn,
  TimeoutError,
  timeout,
  tween,
  tweenValue,
  waitForFrames,
  waitForSeconds,
  waitForSecondsUnscaled,
} from "framewise";
import { once, resumable } from "framewise/progress";
import { assertNear, forever, thrownBy } from "../api/support.mjs";
import { startGame } from "./support.mjs";

const sleep = (name, seconds) => once(name, waitForSeconds(seconds));

/** The time on the new runner's clock at which a script that is loaded from `saved` ends. */
async function endAfterLoad(t, script, saved) {
  const game = startGame(
    t,
    function* (runner) {
      yield script(runner);
      return runner.time;
    },
    saved,
  );
  game.pass(1000);
  return game.handle.result;
}

for (const [name, make] of Object.entries({
  waitForSeconds: () => waitForSeconds(300),
  waitForSecondsUnscaled: () => waitForSecondsUnscaled(300),
  "a named wait": () => named(waitForSeconds(300), "siege"),
  "a function's wait": () => () => waitForSeconds(300),
  "a tick": (runner) => runner.createTicker(300).wait(),
  "a tween": () => tween({ x: 0 }, { x: 1 }, 300),
})) {
  test(`${name} goes on with the time that was left`, async (t) => {
    const script = (runner) => once("siege", make(runner));
    assert.equal(await endAfterLoad(t, script, startGame(t, script).pass(120.25)), 179.75);
  });
}

test("a wait for frames goes on with the frames that were left", (t) => {
  const script = () => once("count", waitForFrames(5));
  const game = startGame(t, script);
  game.runner.flush();
  game.pass();
  const loaded = startGame(t, script, game.pass());
  loaded.runner.flush();
  while (loaded.handle.isRunning) loaded.pass();
  assert.equal(loaded.runner.frame, 3);
});

for (const [name, script, updates] of [
  ["three frames", () => once("count", waitForFrames(3)), 4],
  ["one frame", () => once("count", waitForFrames(1)), 2],
  ["no seconds", () => sleep("count", 0), 2],
  ["a timeout of no seconds", () => thrownBy(once("count", timeout(0, forever()))), 2],
]) {
  test(`${name} is as many updates with a load before each, and no flush`, (t) => {
    const unbroken = startGame(t, script);
    let saved;
    for (let update = 1; update <= updates; update++) {
      const loaded = startGame(t, script, saved);
      saved = loaded.pass(0.1);
      unbroken.pass(0.1);
      assert.deepEqual(
        [loaded, unbroken].map(({ handle }) => handle.isRunning),
        [update < updates, update < updates],
      );
    }
  });
}

test("a tween of no length does not write again after a load", (t) => {
  const target = { x: 0 };
  const script = () => once("snap", tween(target, { x: 5 }, 0));
  const saved = startGame(t, script).pass(1);
  assert.equal(target.x++, 5);
  const loaded = startGame(t, script, saved);
  loaded.pass(1);
  assert.deepEqual([target.x, loaded.handle.status], [6, "done"]);
});

test("a ticker keeps its beat after a load", (t) => {
  const times = [];
  function* script(runner) {
    const ticker = runner.createTicker(2);
    for (;;) times.push([yield resumable("beat", ticker.wait()), runner.time]);
  }
  startGame(t, script, startGame(t, script).pass(1.5)).pass(5);
  assert.equal(times.join(" "), "1,0.5 1,2.5 1,4.5");
});

test("a part's start values are not given to another tween that it has started", (t) => {
  const [hero, dog] = [{ x: 0 }, { x: 100 }];
  startGame(t, (runner) =>
    once("walk", () => {
      runner.start(tween(dog, { x: 200 }, 2));
      return tween(hero, { x: 10 }, 2);
    }),
  ).pass(1);
  assert.deepEqual([hero.x, dog.x], [5, 150]);
});

test("the time left allows for scales, and for pauses of a scope and of a coroutine", async (t) => {
  const script = () => sleep("siege", 10);
  const game = startGame(t, script);
  game.pass(1);
  game.runner.timeScale = 2;
  game.pass(1);
  for (const held of [game.runner.rootScope, game.handle]) {
    held.pause();
    assert.equal(await endAfterLoad(t, script, game.pass(100)), 7);
    held.resume();
  }
  assert.equal(await endAfterLoad(t, script, game.pass(1)), 5);
});

for (const [what, pick, expected] of [
  ["scope", (scope) => scope, "2 at 2"],
  ["coroutine", (_, handle) => handle, "3 at 3"],
]) {
  test(`a wait for frames whose ${what} is paused within its last frame ends on time`, (t) => {
    const ends = [];
    const script = (offset) =>
      function* (runner) {
        const scope = runner.createScope();
        const child = scope.start(function* () {
          yield once("count", waitForFrames(1));
          ends.push(`${offset + runner.frame - 1} at ${offset + runner.rootScope.time - 1}`);
        });
        yield sleep("before", 1.5);
        pick(scope, child).pause();
        yield once("pause", waitForFrames(1));
        pick(scope, child).resume();
        yield child;
      };
    const game = startGame(t, script(0));
    game.pass(1);
    const loaded = startGame(t, script(2), game.pass(1));
    for (const each of [game, loaded]) while (each.handle.isRunning) each.pass(1);
    assert.deepEqual(ends, [expected, expected]);
  });
}

test("a flush after a load does not deliver a wake-up that a pause had kept, but a skip does", (t) => {
  const script = () => once("count", waitForFrames(2));
  const game = startGame(t, script);
  game.runner.flush();
  game.pass(1);
  game.runner.start(function* () {
    yield waitForSeconds(0.5);
    game.runner.rootScope.pause();
  });
  const loaded = startGame(t, script, game.pass(1));
  loaded.runner.flush();
  assert.equal(loaded.handle.isRunning, true);
  loaded.runner.rootScope.fastForward();
  assert.equal(loaded.handle.status, "done");
});

test("the time left holds when the duration is patched, but not when the kind of wait is", async (t) => {
  const saved = startGame(t, () => sleep("siege", 10)).pass(4);
  assert.equal(await endAfterLoad(t, () => sleep("siege", 2), saved), 6);
  const tweened = () => once("siege", tween({ x: 0 }, { x: 1 }, 2));
  assert.equal(await endAfterLoad(t, tweened, saved), 2);
  const endless = startGame(t, () => sleep("siege", Infinity)).pass(4);
  assert.equal(await endAfterLoad(t, () => sleep("siege", 2), endless), 2);
});

test("a child that merely has a timed wait's name is not taken for one", (t) => {
  const script = (runner) => once("join", runner.start(tween({ x: 0 }, { x: 1 }, 2)));
  assert.deepEqual(JSON.parse(startGame(t, script).pass(1)).parts, []);
});

test("timers that are due together ring in their old order after a load", async (t) => {
  function* twoHalves() {
    yield sleep("first half", 0.5);
    yield sleep("second half", 0.5);
  }
  const script = () => race([twoHalves(), sleep("whole", 1)]);
  const game = startGame(t, script);
  const loaded = startGame(t, script, game.pass(0.75));
  for (const each of [game, loaded]) {
    each.pass(0.25);
    assert.equal((await each.handle.result).index, 1);
  }
});

test("saving after a stop or a disposal gives what saving just before would have", (t) => {
  for (const end of ["handle.stop", "scope.dispose", "runner.dispose"]) {
    const target = { x: 0, y: 0 };
    let scope;
    let paused;
    const game = startGame(t, function* (runner) {
      scope = runner.createScope();
      scope.timeScale = 0.3;
      scope.start(once("limit", timeout(5, once("frames", waitForFrames(9)))));
      paused = yield spawn(sleep("paused", 3));
      yield spawn(once("move", tween(target, { x: 1, y: 1 }, 4)));
      yield sleep("first", 0.1);
      yield once("take over", tween(target, { x: 5 }, 2));
    });
    game.pass(0.7);
    paused.pause();
    const before = game.pass(0.4);
    const [owner, method] = end.split(".");
    ({ ...game, scope })[owner][method]();
    assert.equal(game.save(), before, end);
  }
});

test("a timeout goes on with the time that was left, and so does a part inside it", async (t) => {
  const script = (seconds) => () => thrownBy(once("limit", timeout(5, sleep("work", seconds))));
  assert.equal(await endAfterLoad(t, script(9), startGame(t, script(9)).pass(3)), 2);
  const quick = () => once("limit", timeout(5, sleep("work", 4)));
  assert.equal(await endAfterLoad(t, quick, startGame(t, quick).pass(3)), 1);
});

test("a timeout that has run out does so again at once, and runs nothing", async (t) => {
  let starts = 0;
  function* work() {
    starts++;
    yield forever();
  }
  const script = () => thrownBy(once("limit", timeout(5, work())));
  const game = startGame(t, script);
  const loaded = startGame(t, script, game.pass(6));
  loaded.runner.flush();
  const error = await loaded.handle.result;
  assert.ok(error instanceof TimeoutError);
  assert.deepEqual([error.message, starts], [(await game.handle.result).message, 1]);
});

test("a resumable timeout has its whole time at each try", (t) => {
  const times = [];
  const game = startGame(t, function* (runner) {
    for (;;) {
      yield thrownBy(resumable("try", timeout(2, forever())));
      times.push(runner.time);
    }
  });
  game.pass(7);
  assert.deepEqual(times, [2, 4, 6]);
});

test("a tween goes on along its curve, whatever its target holds after the load", (t) => {
  const make = () => ({ x: 10, scale: { y: 1 }, left: "4px", tint: "#102030", level: 20 });
  const script = (target) => () =>
    all([
      once(
        "move",
        tween(target, { x: 90, scale: { y: 3 }, left: "40px", tint: "#f80" }, 2, "inOutBack"),
      ),
      once(
        "fill",
        tweenValue(target.level, 100, 2, (value) => (target.level = value), "inQuad"),
      ),
    ]);
  const unbroken = make();
  const game = startGame(t, script(unbroken));
  const saved = game.pass(0.75);
  const targets = [structuredClone(unbroken), { ...make(), x: -5, left: "" }];
  const games = [game, ...targets.map((target) => startGame(t, script(target), saved))];
  for (const seconds of [0.5, 0.5, 0.25]) {
    for (const each of games) each.pass(seconds);
    assertNear(targets, [unbroken, unbroken]);
  }
  assert.deepEqual(
    [unbroken.x, ...games.map(({ handle }) => handle.status)],
    [90, "done", "done", "done"],
  );
});

test("a tween does not take back a property that it had lost to a newer one", (t) => {
  const script = (target) =>
    function* () {
      const slow = yield spawn(once("slow", tween(target, { x: 100, y: 100 }, 4)));
      yield sleep("wait", 1);
      yield once("quick", tween(target, { x: -8 }, 1));
      yield slow;
    };
  for (const seconds of [1.5, 3]) {
    const target = { x: 0, y: 0 };
    const saved = startGame(t, script(target)).pass(seconds);
    const loaded = { ...target };
    startGame(t, script(loaded), saved).pass(4 - seconds);
    assert.deepEqual(loaded, { x: -8, y: 100 });
  }
});

test("a tween whose start values no longer fit its end values starts afresh", (t) => {
  const saved = startGame(t, () => once("fade", tween({ a: "#000" }, { a: "#fff" }, 2))).pass(1);
  const target = { a: 0 };
  startGame(t, () => once("fade", tween(target, { a: 8 }, 2)), saved).pass(0.5);
  assert.equal(target.a, 2);
});

test("a tween's callback may throw, or stop it, and the part keeps its place", async (t) => {
  let act = () => {};
  const script = () =>
    once(
      "fill",
      tweenValue(0, 1, 4, () => act()),
    );
  const stopped = startGame(t, script);
  stopped.pass(1);
  act = () => stopped.handle.stop();
  stopped.pass(1);
  const failed = startGame(t, script, stopped.pass(1));
  act = () => assert.fail("no paint");
  assert.throws(() => failed.pass(1), /no paint/);
  act = () => {};
  assert.equal(await endAfterLoad(t, script, failed.pass()), 3);
});

test("a tween part that loses a race to a timed part writes that moment's value", (t) => {
  const target = { x: 0 };
  startGame(t, () => race([once("move", tween(target, { x: 8 }, 4)), sleep("bell", 1)])).pass(3);
  assert.equal(target.x, 2);
});
