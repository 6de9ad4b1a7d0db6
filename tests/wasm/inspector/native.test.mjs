// Native programs' recordings: whole, left by a program that really died, and followed as it runs.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { scratchFolder } from "../../support/outside.mjs";
import { inspect } from "./support/command.mjs";
import {
  cards,
  chooseFile,
  details,
  openTab,
  position,
  press,
  shows,
  useInspectorPage,
} from "./support/inspector-page.mjs";
import internals from "./support/internals.mjs";

const folder = scratchFolder("native");
const filesIn = (top, ending) =>
  readdirSync(top, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(top, file));

async function buildGames() {
  const includes = ["include", "standard/include"].map((path) => `-I${join(root, "lib", path)}`);
  const cc = (...args) => capture(process.env.CC ?? "cc", [...includes, ...args], { cwd: folder });
  // Files in different folders share names, so they cannot be compiled into one folder.
  await cc("-r", ...filesIn(join(root, "lib"), ".c"), "-o", "library.o");
  for (const game of ["record_game", "doomed_game", "stuck_game", "rewound_game"]) {
    const source = join(root, `tests/wasm/inspector/support/${game}.c`);
    await cc("-DFW_WAIT_LINES", source, "library.o", "-lm", "-pthread", "-o", game);
  }
}

await buildGames();
const doomedGame = join(folder, "doomed_game");
const open = useInspectorPage();

test("a native program's trace opens, with its stacks, results and five kinds of warning", async (t) => {
  const path = join(folder, "whole.json");
  await capture(join(folder, "record_game"), [path]);
  const page = await open(t);
  await chooseFile(page, "game.json", await readFile(path));
  await cards(page).filter({ hasText: "hoarder" }).click();
  await shows(details(page), /Stack 5\d(\.\d)? KiB of 64 KiB/);
  await openTab(page, "Warnings");
  await shows(
    page.getByRole("tabpanel").getByRole("listitem"),
    /^A fork has not been joined dud[^|]*"fountain"[^|]*out of <b>fuel<\/b>[^|]*\| A child never ran too_late.*not been released café.*overran the frame load_map.*nearly full hoarder/,
  );
  await page.getByRole("button", { name: "load_map" }).first().click();
  await shows(details(page), /Result 7, read as an integer .*Time spent 30.0 ms/);
});

test("a recording is true of each frame of a game that is restored backwards and forwards", async () => {
  const path = join(folder, "rewound.json");
  const truth = (await capture(join(folder, "rewound_game"), [path])).trim().split("\n");
  const text = await readFile(path, "utf8");
  const history = await internals.openRecording(new Blob([text]));
  const saved = await internals.openRecording(internals.saveRecording(history));
  for (const opened of [history, saved]) {
    const shown = truth.map((_, before) => {
      const world = opened.at(before + 1);
      const taken = [...Array(world.slots).keys()].filter((index) => world.isOccupied(index));
      const slots = taken.map((index) => {
        const life = world.end(index) ? "ended" : "alive";
        return `${index}.${world.generation(index)} ${world.tenant(index)?.name} ${life};`;
      });
      return `${slots.join("")}first free ${world.summary.firstFree - 1}`;
    });
    assert.deepEqual(shown, truth);
  }

  // Perfetto needs each track's starts and ends to take turns, under one name.
  const { traceEvents } = JSON.parse(text);
  const living = new Map();
  for (const { ph, name, id2 } of traceEvents.filter(({ ph }) => ph === "b" || ph === "e")) {
    assert.equal(living.get(id2.local), ph === "b" ? undefined : name);
    if (ph === "b") living.set(id2.local, name);
    else living.delete(id2.local);
  }
  assert.equal(living.size, 0);
  assert.ok(traceEvents.filter(({ cat }) => cat === "restore").length > 30);
  assert.match(text, /"status":"stopped","outcome":"taken back by a restore"/);
});

async function recordStuckGame(extras) {
  await capture(join(folder, "stuck_game"), ["stuck.json", `${extras}`], { cwd: folder });
  return readFile(join(folder, "stuck.json"));
}

const stuckSource = await readFile(new URL("support/stuck_game.c", import.meta.url), "utf8");
const lineOf = (remark) => stuckSource.split("\n").findIndex((line) => line.includes(remark)) + 1;

test("a stuck program's recording gives lines, time waited, holders and deadlocks", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    inspector.addEventListener("placechange", ({ detail }) => {
      globalThis.place = detail;
    });
  });
  await chooseFile(page, "stuck.json", await recordStuckGame(0));
  await shows(position(page), ["Frame 20 Recording"]);
  await cards(page).filter({ hasText: "guard" }).click();
  const line = `Line stuck_game.c:${lineOf("guard's wait")}`;
  await shows(details(page), RegExp(`${line} Has waited 4.25 s, since frame 3 Paused by captain`));

  // An item of an `all` has that wait's line, and keeps it when it is stopped.
  const loaders = { file: "stuck_game.c", line: lineOf("loader's wait") };
  await page.getByRole("slider", { name: "Frame" }).fill("10");
  await cards(page).filter({ hasText: "delay" }).first().click();
  await shows(details(page), RegExp(`waiting .*Line stuck_game.c:${loaders.line}`));
  await page.getByRole("slider", { name: "Frame" }).fill("20");
  await shows(details(page), RegExp(`stopped Line stuck_game.c:${loaders.line}`));
  const places = await page.evaluate(() => [place, inspector.selectedPlace]);
  assert.deepEqual(places, [loaders, loaders]);

  await openTab(page, "Warnings");
  await shows(
    page.getByRole("tabpanel"),
    /frame 1 A deadlock: alice waits for bob, which waits for alice/,
  );
});

test("in a crowd, an old sample is marked, but a wait that has not ended keeps its line", async (t) => {
  const page = await open(t);
  await chooseFile(page, "stuck.json", await recordStuckGame(5000));
  await cards(page).filter({ hasText: "guard" }).click();
  const line = `Line stuck_game.c:${lineOf("guard's wait")}`;
  await shows(details(page), RegExp(`in frame 3: a condition ${line} Has waited 4.25 s`));
  await cards(page).filter({ hasText: "extra" }).first().click();
  await shows(details(page), /in frame 4: next frame Line in frame 4: stuck_game.c:\d+ This frame/);
  assert.equal(await page.evaluate(() => inspector.selectedPlace), null);
});

for (const [order, signal] of [
  ["s", "SIGSEGV"],
  ["a", "SIGABRT"],
  ["k", "SIGKILL"],
]) {
  test(`a recording holds every update that ended before ${signal}`, async () => {
    for (const frames of [0, 1, 300]) {
      const input = ".".repeat(frames) + order;
      const died = spawnSync(doomedGame, ["died.json", "hero"], { cwd: folder, input });
      assert.equal(died.signal, signal);
      const file = new Blob([await readFile(join(folder, "died.json"))]);
      const history = await internals.openRecording(file);
      assert.deepEqual([history.firstFrame, history.lastFrame, history.ending], [0, frames, "cut"]);
      assert.equal(history.at(frames).sample(1)?.resumes ?? 0, frames);
    }
  });
}

test("a full recording says so though its program dies, and leaves warnings to stderr", async () => {
  const play = (...args) => spawnSync(doomedGame, args, { cwd: folder, input: "......ww.k" });
  const warnings = ({ stderr }) => `${stderr}`.match(/warning: .*restless/g)?.length ?? 0;
  assert.equal(warnings(play("roomy.json", "hero")), 0);
  assert.match(await readFile(join(folder, "roomy.json"), "utf8"), /"wake-limit"/);

  assert.ok(warnings(play("full.json", "hero", "3000")) > 0);
  const file = new Blob([await readFile(join(folder, "full.json"))]);
  assert.ok(file.size <= 3000);
  assert.equal((await internals.openRecording(file)).ending, "limit");
  if (process.platform === "linux") assert.ok(warnings(play("/dev/full", "hero")) > 0);
});

test("the command follows a game as it runs, is killed and is restarted", async (t) => {
  const path = join(folder, "<b>live.json");
  function launch(name, frames) {
    const game = spawn(doomedGame, [path, name], { stdio: ["pipe", "ignore", "inherit"] });
    t.after(() => game.kill());
    game.stdin.write(".".repeat(frames));
    return game;
  }

  await writeFile(path, "");
  const { url, server } = await inspect(t, path);
  const page = await (await open(t)).context().browser().newPage();
  page.on("pageerror", assert.ifError);
  await page.goto(url);
  const note = page.getByRole("note");
  await shows(note, ["<b>live.json It has no whole frame yet."]);

  const first = launch("knight", 5);
  await shows(position(page), /^Frame 5 /);
  first.stdin.write(".".repeat(45));
  await shows(position(page), /^Frame 50 /);
  await press(page, "Previous frame");
  await shows(position(page), /^Frame 49 /);
  first.kill("SIGKILL");
  await once(first, "exit");
  await shows(note, /It stops after frame 50, and was not closed/);
  await shows(position(page), ["Frame 49 Recording"]);

  // The second run is the longer, so the file's size does not give the restart away.
  launch("wizard", 200);
  await shows(position(page), /^Frame 200 /);
  await shows(cards(page).first(), /wizard/);

  await rm(path);
  await shows(page.getByRole("alert"), /live.json does not exist/);
  server.kill();
  await shows(page.getByRole("alert"), /framewise inspect has stopped/);
  await shows(position(page), /^Frame 200 /);
});
