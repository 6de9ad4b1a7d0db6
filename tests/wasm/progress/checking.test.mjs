// `checkSaves`, of `framewise/testing`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { race, tween, waitForFrames, waitForSeconds } from "framewise";
import { once } from "framewise/progress";
import { checkSaves } from "framewise/testing";

const sleep = (name) => once(name, waitForSeconds(0.25));
const dt = 0.1;

test("a sound script passes, and the check gives its end and leaves the given state alone", async () => {
  const runners = new Set();
  function* quest(game, runner) {
    runners.add(runner);
    yield once("walk", tween(game.hero, { x: 7 }, 0.35, "outBack"));
    yield once("frames", waitForFrames(3));
    yield once("frame", waitForFrames(1));
    const price = yield once("load", async () => 3);
    yield once("pay", () => (game.gold -= price));
    yield sleep("rest");
  }
  const state = { hero: { x: 0 }, gold: 5 };
  assert.deepEqual(await checkSaves(quest, state, { dt }), { hero: { x: 7 }, gold: 2 });
  assert.deepEqual([state, runners.size], [{ hero: { x: 0 }, gold: 5 }, 1 + 11]);
});

test("a script that needs no frame passes", async () => {
  assert.deepEqual(await checkSaves((game) => once("pay", () => game.push(1)), []), [1]);
});

for (const [mistake, script, message] of [
  [
    "an effect outside a part",
    function* (game) {
      game.purse.gold++;
      yield sleep("rest");
    },
    /state\.purse\.gold is 3, but 1 in the unbroken run/,
  ],
  [
    "a timed wait that is no part",
    function* guard() {
      yield waitForSeconds(0.25);
    },
    /has not ended after the unbroken run's 3 frames.*\n.*0\.1 s of 0\.25 s/s,
  ],
  [
    "a result that depends on the clock",
    function* (_game, runner) {
      yield sleep("rest");
      return Math.round(runner.time * 100);
    },
    /the result is 5, but 25 in the unbroken run/,
  ],
  [
    "an earlier end",
    function* (game) {
      if (game.hasSlept) return;
      game.hasSlept = true;
      yield race([sleep("rest")]);
    },
    /the last frame is 1, but 3 in the unbroken run/,
  ],
  [
    "a failure that comes only after a load",
    function* (game) {
      assert.ok(!game.hasBegun, "begun twice");
      game.hasBegun = true;
      yield sleep("rest");
    },
    /begun twice/,
  ],
  [
    "a state that JSON would lose",
    (game) =>
      once("visit", () => {
        game.seen = new Set();
      }),
    /the state would not come back equal from JSON: "seen" is an object of class Set/,
  ],
  ["a script with no end", () => waitForSeconds(2), /has not ended after 1 s/],
]) {
  test(`the check finds ${mistake}`, () =>
    assert.rejects(checkSaves(script, { purse: { gold: 0 } }, { dt, maxSeconds: 1 }), message));
}
