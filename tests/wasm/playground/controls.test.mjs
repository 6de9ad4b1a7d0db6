// The keyboard as a pointer, through which every example can be played in either way.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { Controls } = await importSource("src/run/controls.ts");

/** Gives a function that holds keys for frames of 20 ms, and gives the pointer as it is then. */
function keyboard(controls = new Controls()) {
  let time = 0;
  const hold = (keys, frames = 1, pointer = { x: 320, y: 180, down: false }) => {
    for (let frame = 0; frame < frames; frame++, time += 20) {
      controls.endFrame();
      controls.receive({ pointer, keys: new Set(keys) }, time);
    }
    return { ...controls.pointer };
  };
  hold([]);
  return hold;
}

test("the arrows move the pointer within the stage, until the mouse moves", () => {
  const hold = keyboard();
  assert.deepEqual(hold(["ArrowRight", "ArrowUp"], 10), { x: 380, y: 120, down: false });
  assert.deepEqual(hold([], 10), { x: 380, y: 120, down: false });
  assert.deepEqual(hold(["ArrowLeft", "ArrowDown"], 99), { x: 0, y: 360, down: false });
  const mouse = { x: 5, y: 6, down: false };
  assert.deepEqual(hold([], 1, mouse), mouse);
});

test("Space and Enter press the pointer for as long as they are held", () => {
  const hold = keyboard();
  const downs = [["Space"], ["Space"], [], ["Enter"], ["KeyA"]].map((keys) => hold(keys).down);
  assert.deepEqual(downs, [true, true, false, true, false]);
});

test("a key that the program asks about leaves the pointer alone", () => {
  const controls = new Controls();
  const hold = keyboard(controls);
  for (const code of ["Space", "ArrowLeft"]) controls.isKeyDown(code);
  assert.deepEqual(hold(["Space", "ArrowLeft"], 5), { x: 320, y: 180, down: false });
  assert.ok(controls.isKeyDown("Space") && hold(["Enter"]).down);
});

test("each example that reads keys reads the pointer too, for a finger's sake", async () => {
  const folder = new URL("../../../web/playground/examples/", import.meta.url);
  const paths = (await readdir(folder, { recursive: true })).filter((path) => path.includes("/"));
  assert.ok(paths.length > 20);
  for (const path of paths) {
    const source = await readFile(new URL(path, folder), "utf8");
    if (/key_?down\(/i.test(source)) assert.match(source, /pointer[._]/, path);
  }
});
