// `[object, method]` wherever a generator function goes.
import assert from "node:assert/strict";
import { call, eager, fork, named, spawn } from "framewise";
import { scenario, thrownBy } from "./support.mjs";

class Enemy {
  #health = 10;

  *hurt(by) {
    yield;
    this.#health -= by;
    return this.#health;
  }

  async load() {}

  static *wave() {}
}

class Boss extends Enemy {}

scenario("every way to start keeps `this` and the arguments", async ({ runner, run }) => {
  const enemy = new Enemy();
  const hurt = [enemy, enemy.hurt];
  const scope = runner.createScope();
  const left = await run(function* () {
    return [
      yield runner.start(hurt, 1),
      yield scope.start(hurt, 1),
      yield call(hurt, 1),
      yield yield spawn(hurt, 2),
      yield yield fork(hurt, 2),
      yield eager(named(call(hurt, 3), "blow")),
    ];
  });
  assert.deepEqual(left, [9, 8, 7, 5, 3, 0]);
});

scenario("a method is named for its object's class", ({ runner }) => {
  const literal = { *live() {} };
  const bare = Object.assign(Object.create(null), literal);
  const pairs = [
    [new Enemy(), Enemy.prototype.hurt],
    [new Boss(), Enemy.prototype.hurt],
    [Enemy, Enemy.wave],
    [literal, literal.live],
    [bare, bare.live],
  ];
  assert.deepEqual(
    pairs.map((pair) => runner.start(pair).name),
    ["Enemy.hurt", "Boss.hurt", "Enemy.wave", "live", "live"],
  );
  assert.equal(runner.snapshot().slots[0].name, "Enemy.hurt");
});

scenario("a wrong pair is refused, with the right form", async ({ runner, run }) => {
  const enemy = new Enemy();
  for (const pair of [
    [],
    [enemy, enemy.hurtt],
    [enemy, "hurt"],
    [null, enemy.hurt],
    [enemy, enemy.hurt, 1],
  ]) {
    assert.throws(() => runner.start(pair), /runner.start: expected .*\[this, this.live\]/);
    assert.throws(() => runner.register("hurt", pair), /register: expected .*\[this, this.live\]/);
  }
  assert.throws(() => call([enemy, enemy.load]), /the function load, which is async/);
  assert.match(
    (await run(thrownBy, [enemy, enemy.hurt])).message,
    /yield call\(\[object, method\]\)/,
  );
});

scenario("one method is named for each class that it is started on", ({ runner }) => {
  class Wasp {
    *live() {}
  }
  class Hornet extends Wasp {}
  const { live } = Wasp.prototype;
  const sources = [[new Wasp(), live], [new Hornet(), live], live, [new Wasp(), live]];
  const names = sources.map((source) => runner.start(source).name);
  assert.deepEqual(names, ["Wasp.live", "Hornet.live", "live", "Wasp.live"]);
  assert.deepEqual(
    runner.snapshot().slots.map(({ name }) => name),
    names,
  );
});
