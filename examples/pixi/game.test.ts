// @vitest-environment jsdom
// The game without a renderer, on virtual time. Run it with `npx vitest run --root examples/pixi`.
import { createRunner, waitForSeconds, waitUntil } from "framewise";
import { advance, runUntilDone } from "framewise/testing";
import { Container } from "pixi.js";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { type Command, Controls } from "./controls.ts";
import { Diver, Drifter, Enemy, Weaver } from "./enemies.ts";
import type { Hud, Label } from "./hud.ts";
import { play } from "./scenes.ts";
import { Ship } from "./ship.ts";
import { HEIGHT, LANES, laneX, WIDTH } from "./world.ts";

beforeEach(() => localStorage.clear());

async function newRunner() {
  const runner = await createRunner();
  onTestFinished(() => runner.dispose());
  return runner;
}

async function newWorld() {
  const runner = await newRunner();
  const [scope, enemyLeft] = [runner.createScope(), runner.createEvent()];
  return { runner, world: { scope, layer: new Container(), enemyLeft, lives: 3 } };
}

/** Starts the game as a page does, and runs it for half a second. */
async function openGame(dt = 1 / 60) {
  const runner = await newRunner();
  const shown: Partial<Record<Label, string>> = {};
  const written: string[] = [];
  const hud: Hud = {
    cardAlpha: 0,
    write(label, text) {
      shown[label] = text;
      written.push(`${runner.rootScope.time.toFixed(6)} ${label}: ${text}`);
    },
    enable() {},
  };
  const game = { runner, stage: new Container(), hud, controls: new Controls() };
  const handle = runner.start(play, game);
  const press = (command: Command, seconds = 0.1) => {
    game.controls.emit(command);
    return advance(runner, seconds, { dt });
  };
  const actors = () => game.stage.children[0].children;
  await advance(runner, 0.5, { dt });
  return {
    ...game,
    handle,
    shown,
    written,
    press,
    ship: () => actors().find((actor) => actor instanceof Ship) as Ship,
    enemies: () => actors().filter((actor) => actor instanceof Enemy),
  };
}

/** Starts the game and leaves its title, so that the briefing has just begun. */
async function newGame(dt?: number) {
  const game = await openGame(dt);
  await game.press("confirm", 0.5);
  return { ...game, ship: game.ship() };
}

test("an enemy that gets through costs a life, and leaves the stage", async () => {
  const { runner, world } = await newWorld();
  new Drifter(world, 0);
  await advance(runner, 5.9);
  expect(world.lives).toBe(3);
  await advance(runner, 0.1);
  expect([world.lives, world.layer.children, runner.count]).toEqual([2, [], 0]);
});

test("a diver reddens before it dives, and three hits end it", async () => {
  const { runner, world } = await newWorld();
  const diver = new Diver(world, 1);
  await advance(runner, 2.5);
  expect([diver.tint, Math.round(diver.y)]).toEqual([0xf43f5e, 90]);
  for (let hits = 0; hits < 3; hits++) diver.hit();
  await advance(runner, 0.4);
  expect([diver.destroyed, world.lives]).toEqual([true, 3]);
});

test("a hit that an enemy survives holds it for a tenth of a second", async () => {
  const { runner, world } = await newWorld();
  const [hit, missed] = [new Weaver(world, 0), new Weaver(world, 4)];
  await advance(runner, 0.5);
  hit.hit();
  await advance(runner, 0.1);
  const reached = missed.y;
  expect([hit.y < reached, hit.tint]).toEqual([true, 0xffffff]);
  await advance(runner, 0.1);
  expect(hit.y).toBeCloseTo(reached);
});

test("at 144 frames a second a sprite moves in every frame, and by the same amount", async () => {
  const { runner, world } = await newWorld();
  const drifter = new Drifter(world, 0);
  for (let frame = 0; frame < 144; frame++) {
    const from = drifter.y;
    runner.update(1 / 144);
    expect(drifter.y - from).toBeCloseTo((HEIGHT + 40) / 6 / 144, 6);
  }
  expect(drifter.spot.y).toBeCloseTo(drifter.y, 6);
});

test("an enemy leaves the stage even if its world ends before it has run", async () => {
  const { world } = await newWorld();
  new Drifter(world, 0);
  world.scope.dispose();
  expect(world.layer.children).toEqual([]);
});

test("three keys in one frame all count", async () => {
  const { runner, controls, ship } = await newGame();
  for (const step of [1, -1, -1]) controls.emit("steer", (lane) => lane + step);
  await advance(runner, 0.2);
  expect(ship.x).toBe(laneX(1));
});

test("skipping the briefing leaves things as watching it does", async () => {
  const [skipped, watched] = [await newGame(), await newGame()];
  expect(skipped.shown.speech).toMatch(/^Wat/);
  await skipped.press("confirm");
  await runUntilDone(watched.runner, watched.runner.start(waitUntil(() => watched.shown.wave)));
  expect(skipped.shown).toEqual(watched.shown);
  expect([skipped.ship.y, watched.ship.y]).toEqual([HEIGHT - 40, HEIGHT - 40]);
});

test("the pause menu holds the world, and keys pressed in it do nothing", async () => {
  const { controls, hud, shown, ship, press } = await newGame();
  await press("pause");
  const before = [ship.x, ship.y, shown.speech];
  controls.emit("steer", () => 0);
  await press("confirm", 1);
  expect([ship.x, ship.y, shown.speech]).toEqual(before);
  expect([shown.heading, hud.cardAlpha]).toEqual(["Paused", 1]);
  await press("pause", 0.5);
  expect([ship.lane, shown.wave, hud.cardAlpha]).toEqual([2, undefined, 0]);
  expect(ship.y).toBeLessThan(before[1] as number);
});

test("slow motion slows the enemies and not the ship, and wears off", async () => {
  const { runner, controls, ship, enemies, press } = await newGame();
  controls.emit("steer", () => 0);
  await press("confirm", 1.2);
  const fall = async () => {
    const from = enemies()[0].y;
    await advance(runner, 0.2);
    return enemies()[0].y - from;
  };
  const usual = await fall();
  await press("slow", 0.3);
  controls.emit("steer", () => 4);
  expect(await fall()).toBeCloseTo(usual / 4);
  expect(ship.x).toBe(laneX(4));
  await advance(runner, 2.5);
  expect(await fall()).toBeCloseTo(usual);
});

test.for([
  ["aims at the lowest enemy", true, "Dawn at last"],
  ["does nothing", false, "The harbour is lost"],
] as const)("a player who %s reaches an ending", async ([, aims, heading]) => {
  const { runner, controls, stage, shown, enemies, press } = await newGame();
  await press("confirm");
  const player = runner.start(function* () {
    while (shown.wave) {
      const [lowest] = enemies().sort((a, b) => b.y - a.y);
      if (aims && lowest) controls.emit("steer", () => Math.floor((lowest.x / WIDTH) * LANES));
      yield;
    }
  });
  await runUntilDone(runner, player);
  await advance(runner, 0.5);
  expect(shown.heading).toBe(heading);
  expect(stage.children.map((layer) => layer.children)).toEqual([[]]);
});

/** Gives all that happens to a player who looks up, aims and slows time every 0.37 s. */
async function playAt(rate: number): Promise<string[]> {
  const { runner, controls, shown, written, enemies } = await newGame(1 / rate);
  const player = runner.start(function* () {
    while (!shown.wave) yield waitForSeconds(0.37);
    while (shown.wave) {
      const inPlay = enemies().sort((a, b) => b.spot.y - a.spot.y);
      for (const { spot, health } of inPlay) {
        written.push(`enemy at ${spot.x.toFixed(6)}, ${spot.y.toFixed(6)} with ${health}`);
      }
      if (inPlay[0]) controls.emit("steer", () => Math.floor((inPlay[0].spot.x / WIDTH) * LANES));
      controls.emit("slow");
      yield waitForSeconds(0.37);
    }
  });
  await runUntilDone(runner, player, { dt: 1 / rate, maxSeconds: 120 });
  return written;
}

test("the play is the same at 24, 60 and 144 frames a second", { timeout: 60_000 }, async () => {
  const expected = await playAt(60);
  expect(expected.join()).toMatch(/Wave 3 of 3.*with 2.*Dawn at last/);
  expect(await playAt(24)).toEqual(expected);
  expect(await playAt(144)).toEqual(expected);
});

/** All that can be seen of the waves, as a list of words and numbers. */
function looksOf({ shown, enemies }: { shown: { [L in Label]?: string }; enemies(): Enemy[] }) {
  const sprites = enemies().flatMap((enemy) => {
    const { kind, health, tint, x, y, angle, scale } = enemy;
    return [kind, health, tint, x, y, angle, scale.y];
  });
  return [shown.wave, shown.lives, ...sprites];
}

const roughly = (value: unknown) => (typeof value === "number" ? expect.closeTo(value) : value);

test.for([
  ["a weaver in mid-hop", /Wave 2.*weaver/, 1.4],
  ["a diver that is reddening and one that dives", /Wave 3.*diver/, 3.2],
] as const)("a night with %s goes on after a reload", async ([, sight, seconds]) => {
  const first = await newGame(0.1);
  const { runner, controls, enemies, press } = first;
  await press("confirm");
  const player = runner.start(function* () {
    while (!sight.test(looksOf(first).join())) {
      const [lowest] = enemies();
      if (lowest) controls.emit("steer", () => Math.floor((lowest.x / WIDTH) * LANES));
      yield;
    }
    // No enemy comes down this lane for a while, so the bolts that a save leaves out hit nothing.
    controls.emit("steer", () => (first.shown.wave?.includes("2") ? 3 : 1));
    yield waitForSeconds(seconds - 0.3);
  });
  await runUntilDone(runner, player, { dt: 0.1 });
  await press("slow", 0.5);
  controls.emit("leave");

  const second = await openGame(0.1);
  expect([second.shown.heading, second.ship().x]).toEqual(["Paused", first.ship.x]);
  expect(second.enemies().length).toBeGreaterThan(1);
  // Their tweens have drawn one frame ahead before the pause.
  expect(second.enemies().map(({ y }) => y)).toEqual(
    enemies().map(({ y }) => expect.closeTo(y, -1)),
  );
  await second.press("pause", 0);
  for (let look = 0; look < 6; look++) {
    for (const each of [first, second]) await advance(each.runner, 0.5, { dt: 0.1 });
    expect(looksOf(second)).toEqual(looksOf(first).map(roughly));
  }
});

test("a night that has ended, or a damaged save, leads to the title", async () => {
  const { runner, controls, shown, press } = await newGame(0.1);
  await press("confirm", 2);
  controls.emit("leave");
  const [key] = Object.keys(localStorage);
  const saved = localStorage[key];
  controls.emit("steer", () => 0);
  await runUntilDone(runner, runner.start(waitUntil(() => shown.heading?.includes("lost"))));
  controls.emit("leave");
  expect((await openGame()).shown.heading).toBe("Night Watch");

  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  localStorage[key] = saved.replace("gap 0", "gap 9");
  expect((await openGame()).shown.heading).toBe("Night Watch");
  expect(String(warn.mock.calls[0])).toMatch(/damaged/);
});

test("stopping the game halfway leaves no sprite, coroutine or listener", async () => {
  const { runner, controls, stage, handle, press } = await newGame();
  await press("confirm", 2);
  await press("pause");
  handle.stop();
  expect([stage.children, runner.count, controls.eventNames()]).toEqual([[], 0, []]);
});
