// The tower defence prints one log, in each language and at any frame rate or speed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BACK_ENDS } from "../../tools/native/builds.mjs";
import { buildWithCMake } from "../../tools/toolchain/cmake.mjs";
import { attempt } from "../../tools/toolchain/process.mjs";

const FOLDER = "examples/tower_defence";

const build = await buildWithCMake({
  ...BACK_ENDS.native,
  targets: ["tower_defence_c", "tower_defence_cpp"],
});

const PROGRAMS = {
  C: [join(build, FOLDER, "tower_defence_c")],
  "C++": [join(build, FOLDER, "tower_defence_cpp")],
  JavaScript: [process.execPath, join(FOLDER, "tower_defence.mjs")],
};

function play(language, ...settings) {
  const [command, ...args] = PROGRAMS[language];
  return attempt(command, [...args, ...settings.map(String)], { timeout: 120_000 });
}

async function logOf(language, ...settings) {
  const { code, stdout, stderr } = await play(language, ...settings);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  return stdout.trimEnd().split("\n");
}

const log = await logOf("C");
const linesWith = (text) => log.filter((line) => line.includes(text));
const timeOf = (line) => Number.parseFloat(line);

for (const language of Object.keys(PROGRAMS)) {
  for (const [rate, speed] of [
    [24, 1],
    [60, 1],
    [144, 1],
    [60, 2],
    [24, 2],
  ]) {
    test(`${language} logs the same at ${rate} frames a second and speed ${speed}`, async () => {
      assert.deepEqual(await logOf(language, rate, speed), log);
    });
  }

  test(`${language} refuses a frame rate or a speed at which it would never end`, async () => {
    for (const settings of [["fast"], [60, 0]]) {
      const { code, stderr } = await play(language, ...settings);
      assert.equal(code, 1);
      assert.match(stderr, /above 0/);
    }
  });
}

test("the log has three waves, with hits, stuns, kills and enemies that get through", () => {
  assert.equal(linesWith("is over").length, 3);
  assert.equal(linesWith("enters").length, 12);
  for (const event of ["hits", "stuns", "kills", "gets through"]) {
    assert.ok(linesWith(event).length >= 2, event);
  }
  assert.equal(linesWith("kills").length + linesWith("gets through").length, 12);
  const times = log.map(timeOf);
  assert.deepEqual(
    times,
    times.toSorted((a, b) => a - b),
  );
});

test("the first enemy is hit as it comes into range, and again after the cooldown", () => {
  // It enters at 0.7 s, and its 63rd step of 0.03 takes it past 1.875. The archer, who has waited
  // longer, goes first in that step, and so sees it in the next.
  assert.deepEqual(linesWith("archer hits enemy 1 ").slice(0, 2), [
    "1.98 archer hits enemy 1 at 1.89",
    "2.44 archer hits enemy 1 at 2.61",
  ]);
});

test("an enemy that gets through is late by its stuns", () => {
  const ids = linesWith("gets through").map((line) => line.split(" ")[2]);
  const stunsOf = (id) => linesWith(`stuns enemy ${id} `).length;
  assert.ok(ids.some((id) => stunsOf(id) > 0));
  for (const id of ids) {
    const speed = id <= 3 ? 1.5 : id <= 7 ? 3.5 : 3;
    const [entered, left] = ["enters", "gets"].map((it) =>
      timeOf(linesWith(`enemy ${id} ${it}`)[0]),
    );
    const late = left - entered - 20 / speed;
    assert.ok(Math.abs(late - 0.75 * stunsOf(id)) < 0.021, `enemy ${id} is ${late} s late`);
  }
});
