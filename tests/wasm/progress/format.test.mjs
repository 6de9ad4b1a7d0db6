// The save itself: its kept fixture, names, size, and what is refused.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { all, timeout, tween, tweenValue, waitForFrames, waitForSeconds } from "framewise";
import { once, Progress } from "framewise/progress";
import { forever, thrownBy } from "../api/support.mjs";
import { startGame } from "./support.mjs";

const fixture = await readFile(new URL("fixtures/version-1.json", import.meta.url), "utf8");

/** The script that the fixture was saved from, after one update of 1.5 s. It has every field. */
const questOf = (world) =>
  function* (runner) {
    world.loot = yield once("loot", () => ({ ...world.chest }));
    world.late = (yield thrownBy(once("ferry", timeout(0.5, forever())))).message;
    const { hero } = world;
    yield once(
      "siege",
      all([
        once("walk", tween(hero, { x: 100, y: 100, tint: "#fff" }, 4)),
        once("jump", tween(hero, { y: 7 }, 0.25)),
        once(
          "heal",
          tweenValue(hero.health, 50, 2, (value) => (hero.health = value)),
        ),
        once("limit", timeout(9, once("wait", waitForSeconds(3)))),
        once("count", waitForFrames(3)),
        once("snap", tween(hero, { size: 2 }, 0)),
        once("bell", runner.createTicker(2).wait()),
      ]),
    );
  };

const newWorld = () => ({
  chest: { gold: 5, key: undefined, note: "~" },
  hero: { x: 0, y: 0, tint: "#000", health: 10, size: 1 },
});

test("a save of version 1 still loads, and goes on", (t) => {
  const world = { hero: { x: 25, y: 7, tint: "#404040", health: 30 } };
  const game = startGame(t, questOf(world), fixture);
  game.pass(0.5);
  assert.deepEqual(world, {
    loot: newWorld().chest,
    late: '"(anonymous)" timed out after 0.5 s',
    hero: { x: 37.5, y: 7, tint: "#606060", health: 40 },
  });
  for (const seconds of [1, 1, 0.25]) game.pass(seconds);
  assert.ok(game.handle.isRunning);
  game.pass(0.25);
  assert.equal(game.handle.status, "done");
});

test("today's save is that of version 1, and loading and saving changes nothing", (t) => {
  const expected = JSON.parse(fixture);
  assert.deepEqual(JSON.parse(startGame(t, questOf(newWorld())).pass(1.5)), expected);
  assert.deepEqual(new Progress(fixture).toJSON(), expected);
});

test("a save loads with its keys in any order, and without its empty lists", () => {
  const reversed = JSON.parse(fixture, (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
  );
  assert.deepEqual(new Progress(reversed).toJSON(), JSON.parse(fixture));
  const { parts, ...bare } = new Progress(null).toJSON();
  assert.deepEqual(new Progress(bare).toJSON(), { parts, ...bare });
});

test("a save's text loads as an editor may have stored it", () => {
  const edited = `\uFEFF${fixture.replaceAll("\n", "\r\n")}`;
  assert.deepEqual(new Progress(edited).toJSON(), JSON.parse(fixture));
});

test("any text is a name", (t) => {
  const names = ["__proto__", "constructor", "toJSON", "", "a/b", "a", "0", "\0", "\ud800", "名"];
  names.push("x".repeat(100_000));
  const log = [];
  const inner = (name) =>
    function* () {
      yield once(name, () => log.push(name));
      yield forever();
    };
  const script = () => all(names.map((name) => once(name, inner(name))));
  const loaded = startGame(t, script, startGame(t, script).pass());
  loaded.progress.forget("__proto__", "__proto__");
  loaded.pass();
  assert.deepEqual(log, [...names, "__proto__"]);
});

/** The fixture, after `change` has had its way with it. */
function changed(change) {
  const saved = JSON.parse(fixture);
  change(saved, saved.parts[2].parts[0]);
  return saved;
}

const nested = (depth) =>
  JSON.parse(`${'[{"name":"a","parts":'.repeat(depth)}[]${"}]".repeat(depth)}`);

for (const [saved, cause] of [
  [
    changed((save) => (save.version = 2)),
    /has version 2, and this Framewise reads up to version 1/,
  ],
  [changed((save) => (save.version = "1")), /damaged, as it has "1" for its version/],
  [{ gold: 5 }, /{"gold":5} is not a save/],
  [0, /0 is not a save/],
  ["", /cut short, or is not JSON/],
  [changed((save) => save.parts.pop()), /damaged or cut short, as its checksum does not match/],
  [changed((_, walk) => walk.left++), /checksum does not match/],
  [changed((_, walk) => (walk.left = -1)), /the part "siege" > "walk" has -1 for its left/],
  [changed((_, walk) => (walk.starts = "[1]")), /"walk" has \[1\] for its starts/],
  [changed((_, walk) => (walk.wait = "years")), /"walk" has "years" for its wait/],
  [changed((save) => (save.parts[0].result = "{")), /the part "loot" has "{" for its result/],
  [changed((save) => save.parts.push(save.parts[0])), /has "loot" for its next part's name/],
  [changed((save) => (save.parts = {})), /has {} for its list of parts/],
  [changed((save) => (save.parts = nested(50_000))), /nested more than 64 deep/],
]) {
  test(`a save is refused with its cause: ${cause.source.replaceAll("\\", "")}`, () => {
    assert.throws(() => new Progress(saved), cause);
  });
}

test("a save that is cut anywhere, or has any one character changed, never loads as another", () => {
  const text = JSON.stringify(JSON.parse(fixture));
  for (let index = 0; index < text.length; index++) {
    const other = String.fromCharCode(text.charCodeAt(index) ^ 1);
    for (const end of ["", other + text.slice(index + 1)]) {
      assert.throws(() => new Progress(text.slice(0, index) + end), /The save cannot be loaded: /);
    }
  }
});

/** Runs `work`, and gives how many items of maps and arrays it has looked up or walked over. */
function countWork(t, work) {
  let count = 0;
  const spy = (owner, name, cost) => {
    const original = owner[name];
    owner[name] = function (...args) {
      count += cost(this);
      return original.apply(this, args);
    };
    return () => (owner[name] = original);
  };
  const walks = ["find", "findIndex", "indexOf", "includes", "filter", "map", "slice", "concat"];
  const undos = [
    ...["get", "has", "set"].map((name) => spy(Map.prototype, name, () => 1)),
    spy(Map.prototype, Symbol.iterator, (map) => map.size),
    ...[...walks, Symbol.iterator].map((name) => spy(Array.prototype, name, (list) => list.length)),
    spy(String.prototype, "charCodeAt", () => 1),
  ];
  try {
    work(t);
    return count;
  } finally {
    for (const undo of undos) undo();
  }
}

test("10,000 finished parts are played, saved, loaded and passed with linear work", (t) => {
  const workFor = (count) => {
    let runs = 0;
    function* script() {
      for (let part = 0; part < count; part++) yield once(`part ${1e5 + part}`, () => void runs++);
    }
    const work = countWork(t, () => {
      const loaded = startGame(t, script, startGame(t, script).pass());
      loaded.runner.flush();
      assert.equal(loaded.handle.status, "done");
    });
    assert.equal(runs, count);
    return work;
  };
  const [small, large] = [workFor(1000), workFor(10_000)];
  assert.ok(large > 5 * small && large <= 10.1 * small, `${small} and ${large}`);
});
