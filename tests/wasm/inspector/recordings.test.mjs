import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { chaos, seeded } from "./support/chaos.mjs";
import internals from "./support/internals.mjs";
import { slotsOf, watchRunner } from "./support/watch.mjs";

const { lanesOf, MAX_RECORDING_BYTES, openRecording, saveRecording, treeRows, warningsOf } =
  internals;

const fixture = await readFile(new URL("fixtures/version-1.json", import.meta.url), "utf8");

const open = (...parts) => openRecording(new Blob(parts));
const refusal = (problem, message = /./) => ({ name: "RecordingError", problem, message });

/** All that the views could draw of a history, frame by frame. */
function everythingIn(history) {
  const frames = new Set([history.firstFrame, ...history.records.map((r) => r.summary.frame)]);
  return {
    droppedFrames: history.droppedFrames,
    lanes: lanesOf(history, 0, history.slots, history.lastFrame),
    frames: [...frames].map((frame) => {
      const world = history.at(frame);
      const tree = treeRows(world, new Set());
      return [world.toRecord(), tree, world.freeList(Infinity), warningsOf(world, 0)];
    }),
  };
}

test("a recording in version 1 of the format still opens", async () => {
  const history = await open(fixture);
  assert.deepEqual([history.firstFrame, history.lastFrame], [0, 125]);
  const world = history.at(125);
  assert.deepEqual(
    slotsOf(world).map(({ name, generation, state }) => `${name} g${generation} ${state}`),
    [
      "fountain g1 waiting",
      "hoarder g1 waiting",
      "patient g1 waiting",
      "load_map g1 kept",
      " g5 free",
      'café "\uFFFD" g1 kept',
    ],
  );
  assert.equal(world.scope(world.tenant(0).scope).name, "level");
  assert.equal(world.sample(0).wait, "the end of the level");
  assert.equal(world.end(3).spent, 30_000);
});

test("a recording in version 2 of the format opens, and is saved with nothing lost", async () => {
  const history = await open(await readFile(new URL("fixtures/version-2.json", import.meta.url)));
  const { name, wait, file, line, sinceFrame, sinceTime, pausedBy } = history.at(20).sample(4);
  assert.deepEqual(
    [name, wait, file, line, sinceFrame, sinceTime, pausedBy],
    ["guard", "a condition", "stuck_game.c", 20, 3, 750_000, "0x100000000"],
  );
  // Its runner was destroyed before it was closed.
  const { lastRunFrame, lastFrame, ending } = history;
  assert.deepEqual([lastRunFrame, lastFrame, ending], [20, 21, undefined]);
  assert.deepEqual([history.at(20).summary.running, history.at(21).summary.running], [4, 0]);
  const reopened = await openRecording(saveRecording(history));
  assert.deepEqual(reopened.records, history.records);
});

test("a recording that lists no deadlocks still shows its cycle of joins, also once saved", async () => {
  const history = await open(await readFile(new URL("fixtures/version-2.json", import.meta.url)));
  for (const each of [history, await openRecording(saveRecording(history))]) {
    const [{ message }] = warningsOf(each.at(20), 0);
    assert.match(message, /^A deadlock: alice waits for bob, which waits for alice/);
  }
});

test("a list of deadlocks that is malformed, or names no slot, is damage", async () => {
  for (const cycles of [[[0, 99]], [[]], [0], [[-1]], undefined]) {
    const trace = JSON.parse(fixture);
    const event = { ph: "i", cat: "deadlocks", name: "deadlocks", ts: 0, args: { cycles } };
    trace.traceEvents.splice(60, 0, event);
    await assert.rejects(open(JSON.stringify(trace)), refusal("damaged"));
  }
});

// Framewise 0.1.0 saved these two of one program, without and with its `exactTime`. In five updates
// of 0.25 s, a gun waits 0.1 s at a time, a tween lasts 0.6 s, and the host runs the fixed phase.
for (const [timers, gunRuns, tweenEnd] of [
  ["frames", [1, 1, 1, 1, 1], 4],
  ["deadlines", [3, 3, 2, 3, 2], 3],
]) {
  test(`a recording whose timers ended on ${timers} opens, and is saved with nothing lost`, async () => {
    const file = new URL(`fixtures/version-2-timers-on-${timers}.json`, import.meta.url);
    const history = await open(await readFile(file));
    const runs = [1, 2, 3, 4, 5].map((frame) => internals.runsIn(history.at(frame).flags(0)));
    assert.deepEqual(runs, gunRuns);
    const { name, frame, outcome } = history.lifeOf("0x100000001").end;
    assert.deepEqual([name, frame, outcome], ["fader", tweenEnd, '"faded"']);
    assert.equal(history.at(5).sample(2).wait, "fixed phase");
    assert.deepEqual(warningsOf(history.at(5), 0), []);
    const reopened = await openRecording(saveRecording(history));
    assert.deepEqual(everythingIn(reopened), everythingIn(history));
  });
}

test("a saved history opens as it was, wherever it had been trimmed", async (t) => {
  for (let seed = 1; seed <= 25; seed++) {
    const { runner, link, update } = await watchRunner(t);
    const random = seeded(seed);
    const meddle = chaos(runner, random);
    for (let frame = 0; frame < 40; frame++) {
      meddle();
      update();
    }
    link.history.trim({ records: 1 + random(50), events: Infinity });
    const reopened = await openRecording(saveRecording(link.history));
    assert.deepEqual(everythingIn(reopened), everythingIn(link.history), `seed ${seed}`);
  }
});

test("every event has what the trace-event format requires, and every end a beginning", async () => {
  const history = await open(fixture);
  history.trim({ records: 123, events: Infinity });
  for (const text of [fixture, await saveRecording(history).text()]) {
    const begun = new Map();
    for (const { ph, name, pid, tid, ts, dur, ...rest } of JSON.parse(text).traceEvents.slice(1)) {
      const id = rest.id2?.local ?? rest.id;
      assert.match(ph, /^[bneXiC]$/);
      assert.ok(typeof name === "string" && pid === 1 && tid === 1 && ts >= 0);
      assert.equal(dur >= 0, ph === "X");
      if (ph === "b") begun.set(id, { name, ts });
      if (ph === "n" || ph === "e")
        assert.ok(begun.get(id).name === name && begun.get(id).ts <= ts);
      if (ph === "e") begun.delete(id);
    }
  }
});

test("a recording that an editor has reformatted opens", async () => {
  const pretty = JSON.stringify(JSON.parse(fixture), null, 2).replaceAll("\n", "\r\n");
  assert.deepEqual(everythingIn(await open("\uFEFF", pretty)), everythingIn(await open(fixture)));
});

test("a recording cut anywhere opens with every whole record, and stays cut once saved", async () => {
  const { records } = await open(fixture);
  const random = seeded(1);
  const length = fixture.trimEnd().length;
  const cuts = [1, 20, length - 2, length - 1];
  while (cuts.length < 200) cuts.push(1 + random(length - 1));
  for (const cut of cuts) {
    const text = fixture.slice(0, cut);
    const whole = text.match(/"changes":\[[^\]]*\]\}\}/g)?.length;
    if (!whole) {
      await assert.rejects(open(text), refusal("cut-short", /cut short/), `${cut}`);
      continue;
    }
    const history = await open(text);
    assert.deepEqual(history.records, records.slice(0, whole - 1), `${cut}`);
    assert.equal(history.ending, "cut");
  }
  const saved = saveRecording(await open(fixture.slice(0, length / 2)));
  assert.equal((await openRecording(saved)).ending, "cut");
});

test("other files are called not a trace, each with its reason", async () => {
  const files = [
    ["", /is empty/],
    [Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0, 0xff), /not JSON/],
    ["null", /other kind of JSON/],
    ['{"name":"framewise"}', /other kind of JSON/],
    ['{"traceEvents":[]}', /another tool/],
    ['{"otherData":{"format":"framewise","version":1}}', /no list of events/],
  ];
  for (const [file, reason] of files)
    await assert.rejects(open(file), refusal("not-a-trace", reason));
});

test("a newer version of the format is named", async () => {
  const newer = fixture.replace('"version":1', '"version":3');
  await assert.rejects(open(newer), refusal("newer-version", /version 3 .* up to version 2/));
});

test("a file over the limit is refused without being read", async () => {
  const file = { size: MAX_RECORDING_BYTES + 1, text: assert.fail };
  await assert.rejects(openRecording(file), refusal("too-large", /129 MiB.*limit is 128 MiB/));
});

test("damage is located, and cannot ask for a large allocation", async () => {
  const huge = fixture.replace('"changes":[0,', '"changes":[4000000000,');
  await assert.rejects(
    open(huge),
    refusal("damaged", /event \d+: slot 4000000000 is out of order/),
  );
  const oneLine = fixture.replaceAll("\n", "");
  await assert.rejects(open(oneLine.replace('"ts":0', '"ts":NaN')), refusal("damaged"));
});

test("a recording with any value changed is refused by name, or can be drawn", async () => {
  const junk = [null, undefined, -1, 0, 1, 2, 5, 0.5, 2 ** 32, 1e300, "", "x", [], {}, true];
  const ids = ["0x100000000", "0x100000001", "0x200000004", "0x1ffffffff"];
  const events = JSON.stringify(JSON.parse(fixture).traceEvents.slice(0, 70));
  const outcomes = { refused: 0, drawn: 0 };
  for (let seed = 1; seed <= 1500; seed++) {
    const random = seeded(seed);
    const pick = (items) => items[random(items.length)];
    const traceEvents = JSON.parse(events);
    const event = pick(traceEvents);
    const target = pick([traceEvents, event, event.args, event.args.changes ?? event.args]);
    const key = pick(Object.keys(target));
    target[key] = pick(ids.includes(target[key]) && random(2) ? ids : junk);

    const otherData = { format: "framewise", version: 1 };
    try {
      everythingIn(await open(JSON.stringify({ otherData, traceEvents })));
      outcomes.drawn++;
    } catch (error) {
      assert.equal(error.problem, "damaged", `seed ${seed}: ${error.stack}`);
      outcomes.refused++;
    }
  }
  assert.ok(outcomes.refused > 300 && outcomes.drawn > 300);
});
