// What runs again and what does not, where a part belongs, and the mistakes that name a part.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { all, call, race, spawn, timeout, waitForSeconds, waitUntil, withFrame } from "framewise";
import { once, Progress, resumable, withProgress } from "framewise/progress";
import { forever, scenario, settle, thrownBy } from "../api/support.mjs";
import { outline, startGame } from "./support.mjs";

const sleep = (name, seconds = 1) => once(name, waitForSeconds(seconds));

test("a finished part gives its result at once and runs nothing, and the rest runs again", (t) => {
  const log = [];
  function* intro(who) {
    log.push(`intro for ${who}`);
    yield;
    return { seen: true };
  }
  function* quest() {
    log.push("outside");
    log.push(yield once("intro", intro, "Ada"));
    log.push(yield* once("roll", (sides) => log.push("rolled") && sides, 6));
    yield forever();
  }
  const first = startGame(t, quest);
  first.pass();
  const saved = first.pass();
  assert.deepEqual(log.splice(0), ["outside", "intro for Ada", { seen: true }, "rolled", 6]);
  startGame(t, quest, saved).runner.flush();
  assert.deepEqual(log, ["outside", { seen: true }, 6]);
});

test("a part may be a method, a generator, a promise, or a function that returns any wait", async (t) => {
  const hero = {
    name: "Ada",
    greet() {
      return this.name;
    },
    *walk(steps) {
      return `${this.name} ${steps}`;
    },
  };
  let isOpen = false;
  function* quest() {
    return [
      yield once("method", [hero, hero.greet]),
      yield once("generator method", [hero, hero.walk], 1),
      yield once("object", hero.walk(2)),
      yield once("returns a generator", () => hero.walk(3)),
      yield once("returns a wait", () => all([hero.walk(4)])),
      yield once("promise", Promise.resolve(5)),
      yield once("async", async () => 6),
      yield once("not polled", () => isOpen),
      yield once(
        "condition",
        waitUntil(() => isOpen),
      ),
    ];
  }
  const expected = ["Ada", "Ada 1", "Ada 2", "Ada 3", ["Ada 4"], 5, 6, false, undefined];
  const game = startGame(t, quest);
  for (let frame = 0; frame < 5; frame++) await settle(game.pass());
  assert.ok(game.handle.isRunning);
  isOpen = true;
  const loaded = startGame(t, quest, game.pass());
  loaded.runner.flush();
  assert.deepEqual([await game.handle.result, await loaded.handle.result], [expected, expected]);
});

test("finishing drops the records inside a part, and a resumable part is forgotten", (t) => {
  function* steps() {
    yield sleep("a");
    yield sleep("b");
  }
  const game = startGame(t, function* () {
    yield once("first", steps);
    for (;;) yield resumable("round", steps);
  });
  assert.deepEqual(
    [1.5, 1, 1, 1].map((seconds) => outline(game.pass(seconds))),
    ["first(a b)", "first round(a)", "first round(a b)", "first round(a)"],
  );
});

test("an hour of an endless resumable loop makes the save no larger", (t) => {
  let rounds = 0;
  function* patrol() {
    yield all([sleep("walk", 0.5), sleep("look", 0.75)]);
    yield once("count", () => void rounds++);
    yield sleep("rest", 0.25);
  }
  const game = startGame(t, function* () {
    for (;;) yield resumable("patrol", patrol);
  });
  const first = game.pass(0.625);
  for (let minute = 0; minute < 60; minute++) assert.equal(game.pass(60), first);
  assert.equal(rounds, 3600);
});

test("a part belongs to the nearest part among its starters, in whatever scope", (t) => {
  const game = startGame(t, function* (runner) {
    runner.start(sleep("detached"));
    yield once("act", function* () {
      yield spawn(sleep("spawned"));
      try {
        const cutscene = runner.createScope().start(function* () {
          yield race([call(sleep("line")), forever()]);
        });
        yield cutscene;
      } finally {
        runner.start(sleep("fade"));
      }
    });
  });
  assert.equal(outline(game.pass()), "act(spawned line) detached");
  // The stop is the host's, but the `finally` block is the part's.
  game.progress.forget("act", "line");
  game.handle.stop();
  assert.equal(outline(game.pass()), "act(spawned fade) detached");
});

test("a withProgress inside a script keeps its parts to itself", (t) => {
  const inner = new Progress();
  const game = startGame(t, function* () {
    yield withProgress(sleep("a"), inner);
    yield sleep("b");
  });
  assert.deepEqual([outline(game.pass(1.5)), outline(JSON.stringify(inner))], ["b", "a"]);
});

test("what outlives its part still runs, and adds nothing to the save", (t) => {
  const log = [];
  function* music() {
    yield sleep("verse");
    yield once("chorus", () => void log.push("chorus"));
  }
  const game = startGame(t, (runner) => once("begin", () => void runner.start(music)));
  assert.deepEqual([outline(game.pass(0.5)), outline(game.pass(1))], ["begin", "begin"]);
  assert.deepEqual(log, ["chorus"]);
});

test("a stop or a failure drops nothing, and the part goes on when it is next reached", (t) => {
  const log = [];
  let tries = 0;
  function* work() {
    yield once("dig", () => void log.push("dig"));
    yield sleep("dry", 3);
    if (tries++ === 0) throw new Error("rain");
  }
  const game = startGame(t, function* (runner) {
    yield race([once("work", work), waitForSeconds(1)]);
    yield waitForSeconds(10);
    log.push((yield thrownBy(once("work", work))).message, runner.time);
    yield once("work", work);
    log.push(runner.time);
  });
  assert.equal(outline(game.pass(20)), "work");
  assert.deepEqual(log, ["dig", "rain", 13, 13]);
});

test("the exception of a part's condition is thrown at its yield, and is not also reported", async (t) => {
  const isOpen = () => assert.fail("no door");
  const game = startGame(t, () => thrownBy(once("door", waitUntil(isOpen))));
  for (let update = 0; update < 2; update++) game.pass();
  assert.equal((await game.handle.result).message, "no door");
});

test("forget starts a part afresh, at any depth, and leaves a running one unsaved", (t) => {
  const log = [];
  const note = (name) => once(name, () => void log.push(name));
  function* act() {
    yield note("a");
    yield note("b");
    yield sleep("wait");
  }
  function* quest() {
    yield note("first");
    yield once("act", act);
    log.push("end");
  }
  const game = startGame(t, quest);
  game.pass();
  game.progress.forget("act", "b");
  game.progress.forget("no", "such", "part");
  startGame(t, quest, game.save()).pass();
  game.progress.forget("act");
  assert.equal(outline(game.pass(1)), "first");
  assert.deepEqual(log, ["first", "a", "b", "b", "end"]);
  game.progress.forget();
  assert.equal(outline(game.save()), "");
});

for (const [how, act] of [
  ["pauses its own scope", (scope) => scope.pause()],
  ["stuns its own scope", (scope) => scope.pauseFor(5)],
]) {
  test(`a part that ${how} as it returns has finished`, (t) => {
    let gold = 0;
    const quest = (runner) =>
      once("reward", function* () {
        gold += 10;
        act(runner.currentScope);
      });
    startGame(t, quest, startGame(t, quest).pass()).pass();
    assert.equal(gold, 10);
  });
}

test("a plain function that stops its own script has finished", (t) => {
  const game = startGame(t, (runner) => once("die", () => runner.rootScope.stop()));
  assert.deepEqual([outline(game.pass()), game.handle.status], ["die", "stopped"]);
});

test("a part whose function stops its script before giving a wait can be reached again", (t) => {
  for (const wait of [waitForSeconds(1), waitForSeconds(0), call(forever)]) {
    let isFirst = true;
    const script = (runner) =>
      once("rest", () => {
        if (isFirst) runner.rootScope.stop();
        isFirst = false;
        return wait;
      });
    const game = startGame(t, script);
    game.pass();
    const again = game.runner.start(withProgress(script(game.runner), game.progress));
    game.pass();
    assert.deepEqual([game.handle.status, again.status], ["stopped", "running"]);
  }
});

test("a part whose item goes back to its channel has not finished", (t) => {
  let mail;
  const game = startGame(t, function* (runner) {
    mail = runner.createChannel({ capacity: 1 });
    mail.trySend("letter");
    yield race([all([once("read", mail.receive()), forever()]), waitForSeconds(1)]);
    yield waitForSeconds(1);
    yield all([once("read", mail.receive())]);
  });
  assert.deepEqual([outline(game.pass(1.5)), mail.count], ["", 1]);
  assert.deepEqual([outline(game.pass(1)), mail.count], ["read", 0]);
});

test("what is recorded of a task in a custom frame is what the frame gives", async (t) => {
  const doubling = { name: "doubling", get: (frame) => 2 * frame.outcome() };
  const quest = () =>
    once(
      "sum",
      withFrame(
        call(function* () {
          return 21;
        }),
        doubling,
      ),
    );
  const loaded = startGame(t, quest, startGame(t, quest).pass());
  loaded.pass();
  assert.equal(await loaded.handle.result, 42);
});

test("a save loads into a script whose parts are added, removed and reordered", (t) => {
  const log = [];
  const script = (names) =>
    function* () {
      for (const name of names) log.push(yield once(name, () => log.push(`runs ${name}`) && name));
      yield sleep("siege", 10);
    };
  const saved = startGame(t, script(["a", "b", "c"])).pass(4);
  log.length = 0;
  const patched = startGame(t, script(["c", "new", "a"]), saved);
  const again = patched.pass(5.5);
  assert.deepEqual(log.splice(0), ["c", "runs new", "new", "a"]);
  assert.ok(patched.handle.isRunning);
  patched.pass(0.5);
  assert.equal(patched.handle.status, "done");
  // The record of the part that was removed is still there when a later patch brings it back.
  startGame(t, script(["b"]), again).pass();
  assert.deepEqual(log, ["b"]);
});

// Results

test("results are copied, and undefined comes back at any depth", async (t) => {
  const make = () => ({
    list: [undefined, null, -0, 1e21, [{ deep: undefined }]],
    texts: ["~", "~~", "", "\ud800\0\n"],
    own: JSON.parse('{"__proto__": {"polluted": "~"}}'),
  });
  const original = make();
  function* quest() {
    const result = yield once("result", () => original);
    assert.deepEqual(result, make());
    result.list.length = original.texts.length = 0;
  }
  const loaded = startGame(t, quest, startGame(t, quest).pass());
  loaded.pass();
  assert.deepEqual([loaded.handle.status, {}.polluted], ["done", undefined]);
});

test("a plain result from another realm, or with no prototype, is taken", async (t) => {
  const result = [runInNewContext("({ list: [1] })"), Object.create(null)];
  const game = startGame(t, () => once("result", () => result));
  game.pass();
  assert.deepEqual(await game.handle.result, [{ list: [1] }, {}]);
});

const cycle = { next: [] };
cycle.next.push(cycle);

for (const [result, fault] of [
  [Number.NaN, "it is NaN"],
  [{ range: [0, Infinity] }, '"range.1" is Infinity'],
  [1n, "it is 1n"],
  [{ when: new Date(0) }, '"when" is an object of class Date'],
  [new Map(), "it is an object of class Map"],
  [{ toJSON() {} }, '"toJSON" is the function toJSON'],
  [[Symbol("key")], '"0" is Symbol(key)'],
  [{ [Symbol("key")]: 1 }, "it is an object with a symbol as a key"],
  [new Array(2), "it is an array with holes"],
  ["a".match(/a/), "it is an array with holes or with named properties"],
  [cycle, '"next.0" is an object that contains itself'],
  [JSON.parse(`${"[".repeat(101)}${"]".repeat(101)}`), "is nested more than 100 deep"],
]) {
  test(`a result is refused if ${fault}`, (t) => {
    const returning = function* () {
      return result;
    };
    for (const what of [() => result, returning]) {
      const game = startGame(t, () => once("quest", () => once("loot", what)));
      assert.throws(
        () => game.pass(),
        ({ message }) =>
          message.startsWith('The result of the part "quest" > "loot" would not come back equal') &&
          message.includes(fault),
      );
      assert.equal(outline(game.save()), "");
    }
  });
}

// Mistakes

scenario(
  "a part outside any progress is an error, also after some script has had one",
  async ({ run }) => {
    await assert.rejects(run(sleep("lost")), /The part "lost" is outside any progress/);
    await run(withProgress(sleep("kept"), new Progress()));
    await assert.rejects(run(sleep("lost")), /The part "lost" is outside any progress/);
  },
);

test("one name cannot run twice at once", (t) => {
  const game = startGame(t, () => once("wave", all([sleep("guard"), sleep("guard")])));
  assert.throws(() => game.pass(), /The part "wave" > "guard" is running already/);
});

test("a finished name cannot be reached again in one run of its parent, even after a load", (t) => {
  function* waves() {
    for (;;) yield sleep("wave");
  }
  const game = startGame(t, waves);
  const mistake = /The part "wave" has finished, and is reached again/;
  assert.throws(() => game.pass(1), mistake);
  assert.throws(() => startGame(t, waves, game.save()).pass(), mistake);
});

test("parts nest 64 deep and load again, and one more is refused", (t) => {
  const nest = (depth) => once("in", () => (depth > 1 ? nest(depth - 1) : waitForSeconds(1)));
  const loaded = startGame(t, () => nest(64), startGame(t, () => nest(64)).pass(0.5));
  loaded.pass(0.5);
  assert.equal(loaded.handle.status, "done");
  assert.throws(() => startGame(t, () => nest(65)).pass(), /"in" is nested more than 64 deep/);
});

test("wrong arguments are refused at the call", () => {
  assert.throws(() => once(1, forever), /once's name: expected a string, but got 1/);
  assert.throws(() => once("roll", 4), /once\("roll"\): expected a function or a wait, but got 4/);
  assert.throws(() => resumable("roll"), /resumable\("roll"\): expected a function or a wait/);
  assert.throws(() => once("walk", forever(), 3), /arguments only after a function, but got 3/);
  assert.throws(() => withProgress(forever(), {}), /expected a Progress/);
  assert.throws(() => withProgress(4, new Progress()), /withProgress cannot start 4/);
  assert.throws(() => new Progress().forget(["a"]), /forget: expected a string/);
});

test("a part goes by its name, and under debug has its line", (t) => {
  const game = startGame(t, () => timeout(1, sleep("siege", 5)), undefined, { debug: true });
  game.pass();
  assert.match(game.runner.dump(), /siege.*0 s of 5 s.*parts\.test\.mjs:\d+/);
  assert.throws(() => game.pass(1), /"siege" timed out after 1 s/);
});
