// From a real runner, through the probe and the port, into the history.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  all,
  call,
  createRunner,
  fork,
  named,
  park,
  race,
  spawn,
  waitForEvent,
  waitForFrames,
  waitForSeconds,
} from "framewise";
import { shareRunner } from "framewise/inspector";
import { chaos, seeded } from "./support/chaos.mjs";
import internals from "./support/internals.mjs";
import { HeldPort, slotsOf, watchRunner } from "./support/watch.mjs";

const { HISTORY_LIMITS, idFromBigInt, lanesOf, subjectOf, treeRows, waitPlaceOf, warningsOf } =
  internals;

const idOf = (handle) => idFromBigInt(handle.id);

function* idle() {
  yield waitForSeconds(1000);
}

function* brief(frames = 0) {
  yield waitForFrames(frames);
}

test("every frame of the history is what the runner's own snapshot was", async (t) => {
  for (let seed = 1; seed <= 30; seed++) {
    const { runner, link, update } = await watchRunner(t);
    const random = seeded(seed);
    const meddle = chaos(runner, random);
    const snapshots = Array.from({ length: 60 }, () => {
      meddle();
      meddle();
      update();
      return runner.snapshot();
    });
    while (snapshots.length) {
      const [{ frame, slots, freeList, count }] = snapshots.splice(random(snapshots.length), 1);
      const world = link.history.at(frame);
      const expected = slots.map(({ index, generation, state, name }) => {
        return { index, generation, state, name: name ?? "" };
      });
      assert.deepEqual(slotsOf(world), expected, `seed ${seed}, frame ${frame}`);
      assert.deepEqual(world.freeList(Infinity), freeList);
      assert.equal(world.summary.running, count);
      for (const { index, waitingFor } of slots.filter((slot) => slot.state === "waiting")) {
        assert.equal(world.sample(index).wait, waitingFor);
      }
    }
  }
});

test("50,000 short coroutines leave rows equal to the count, and none unaccounted for", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  for (let frame = 0; frame < 10; frame++) {
    for (let i = 0; i < 5000; i++) runner.start(brief, i % 5 === 0 ? 2 : 0);
    const rows = treeRows(update(), new Set()).filter(({ node }) => typeof node === "number");
    assert.equal(rows.length, runner.count);
  }
  const world = update(3);
  const listed = link.history.records.reduce((sum, record) => sum + record.ends.length, 0);
  assert.equal(world.summary.running, 0);
  assert.ok(world.dropped > 0);
  assert.equal(listed + world.dropped, 50_000);
});

test("the history is bounded by frames, and says how many it has dropped", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  runner.start(idle);
  update(1000);
  const { history } = link;
  assert.equal(history.records.length, HISTORY_LIMITS.records);
  assert.deepEqual([history.firstFrame, history.droppedFrames.before], [400, 400]);
  assert.equal(history.at(400).tenant(0).name, "idle");
});

test("the history is bounded by events too", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  for (let frame = 0; frame < 20; frame++) {
    for (let i = 0; i < 100; i++) runner.start(brief);
    update();
  }
  link.history.trim({ records: 600, events: 1000 });
  assert.equal(link.history.firstFrame, 17);
  assert.equal(link.history.at(20).generation(0), 21);
});

test("an element that falls far behind is spared the frames in between", async (t) => {
  const { runner, link, deliver, undelivered } = await watchRunner(t);
  for (let i = 0; i < 128; i++) runner.start(brief, 10_000);
  for (let i = 0; i < 3000; i++) runner.update(1 / 60);
  assert.ok(undelivered.length < 2000);
  assert.equal(deliver().summary.running, 128);
  assert.deepEqual([link.history.firstFrame, link.history.droppedFrames.before], [3000, 3000]);
});

test("a loop of a few thousand updates keeps its history, and a longer one floods no page", async (t) => {
  const { runner, link, update, deliver, stopSharing, undelivered } = await watchRunner(t);
  runner.start(idle);
  update(5000);
  assert.deepEqual([link.history.firstFrame, link.history.lastFrame], [4400, 5000]);

  for (let i = 0; i < 30_000; i++) runner.update(1 / 60);
  assert.ok(undelivered.length < 10_010, `${undelivered.length} messages`);
  stopSharing();
  assert.equal(deliver().tenant(0).name, "idle");
  assert.deepEqual([link.history.lastFrame, link.ended], [35_000, true]);
});

test("a detached runner is not traced, and attaching again finds it as it is", async (t) => {
  let clockReadings = 0;
  const { runner, link, update, deliver } = await watchRunner(t, { now: () => clockReadings++ });
  runner.start(idle);
  link.send({ type: "detach" });
  deliver();
  clockReadings = 0;
  assert.equal(update(5).summary.frame, 0);
  assert.equal(clockReadings, 0);
  link.send({ type: "attach" });
  assert.equal(deliver().summary.frame, 5);
});

test("disposing of the runner ends the link, with its last stops in the history", async (t) => {
  const { runner, link, update, deliver } = await watchRunner(t);
  const id = idOf(runner.start(idle));
  update();
  runner.dispose();
  const world = deliver();
  assert.equal(subjectOf(link.history, world, id).end.status, "stopped");
  assert.equal(link.ended, true);
});

test("a runner disposed of while detached is not touched again", async (t) => {
  const { runner, link, deliver } = await watchRunner(t);
  link.send({ type: "detach" });
  deliver();
  runner.dispose();
  link.send({ type: "attach" });
  deliver();
  assert.deepEqual([link.ended, link.endReason], [true, undefined]);
});

test("a stop from the inspector may run a finally block that disposes of the runner", async (t) => {
  const { runner, link, update, deliver } = await watchRunner(t);
  const handle = runner.start(function* () {
    try {
      yield* idle();
    } finally {
      runner.dispose();
    }
  });
  update();
  link.send({ type: "control", control: "stop", id: idOf(handle) });
  deliver();
  assert.deepEqual([handle.status, link.ended], ["stopped", true]);
});

test("in a crowd, a coroutine on show is sampled in every frame", async (t) => {
  const { runner, link, update, deliver } = await watchRunner(t);
  const handles = Array.from({ length: 2000 }, () => runner.start(brief, 100));
  update();
  link.focus([idOf(handles[1999])]);
  deliver();
  const world = update(3);
  assert.equal(world.sample(1999).wait, "3 of 100 frames");
  assert.equal(world.sample(1998), undefined);
});

test("a large runner, swept in stripes, is exact but for pauses, which soon show", async (t) => {
  const { runner, update } = await watchRunner(t);
  const sleepers = Array.from({ length: 10_000 }, () => runner.start(idle));
  const meddle = chaos(runner, seeded(1));
  const tenants = (slots) => slots.map((slot) => `${slot.generation} ${slot.name ?? ""}`).join();
  for (let frame = 0; frame < 40; frame++) {
    meddle();
    sleepers[frame * 200].stop();
    const [world, snapshot] = [update(), runner.snapshot()];
    assert.equal(tenants(slotsOf(world)), tenants(snapshot.slots));
    assert.deepEqual(world.freeList(Infinity), snapshot.freeList);
  }
  for (const index of [1, 5001, 9999]) sleepers[index].pause();
  const slots = slotsOf(update(3));
  for (const index of [1, 5001, 9999]) assert.equal(slots[index].state, "paused");
});

test("the timeline has one band for each generation, however brief", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  for (const frames of [3, 0]) {
    runner.start(brief, frames);
    update(5);
  }
  runner.start(idle);
  update(2);
  const [{ bands }] = lanesOf(link.history, 0, 1, 12);
  assert.deepEqual(
    bands.map(({ generation, name, from, to, status }) => [generation, name, from, to, status]),
    [
      [1, "brief", 1, 4, "done"],
      [2, "brief", 6, 7, "done"],
      [3, "idle", 11, Infinity, undefined],
    ],
  );
});

test("the tree takes an await chain 10,000 deep", async (t) => {
  const { runner, update } = await watchRunner(t);
  function* nest(depth) {
    yield depth ? call(nest, depth - 1) : waitForSeconds(1);
  }
  runner.start(nest, 9999);
  assert.equal(treeRows(update(), new Set()).at(-1).depth, 10_000);
});

function* doomed() {
  yield;
  throw new Error("no map");
}

/** Watches a runner, and checks that the inspector and its saved file have just its warnings. */
async function watchWarnings(t) {
  const given = [];
  const watched = await watchRunner(t, { onWarning: (message) => given.push(message) });
  async function warningsAfter(frames) {
    const live = warningsOf(watched.update(frames), 0);
    const saved = await internals.openRecording(internals.saveRecording(watched.link.history));
    assert.deepEqual(warningsOf(saved.at(saved.lastFrame), 0), live);
    assert.deepEqual(
      live.map(({ message }) => message),
      given,
    );
    return live.map((each) => `${internals.titleOf(each)}: ${each.coroutine}, ${each.count}`);
  }
  return { runner: watched.runner, warningsAfter };
}

test("a failed fork that is not joined is one warning, the runner's, after 600 frames", async (t) => {
  const { runner, warningsAfter } = await watchWarnings(t);
  runner.start(function* () {
    yield fork(brief);
    yield fork(doomed);
    yield* idle();
  });
  assert.deepEqual(await warningsAfter(599), []);
  assert.deepEqual(await warningsAfter(5), ["A fork has not been joined: doomed, 1"]);
  assert.deepEqual(await warningsAfter(700), ["A fork has not been joined: doomed, 1"]);
});

test("a fork's failure that its promise has received is no warning", async (t) => {
  const { runner, warningsAfter } = await watchWarnings(t);
  let result;
  const owner = runner.start(function* () {
    const child = yield fork(doomed);
    result = child.result;
    yield waitForFrames(700);
    yield child;
  });
  for (let frame = 0; frame < 3; frame++) runner.update(1 / 60);
  await assert.rejects(result, /no map/);
  assert.deepEqual(await warningsAfter(700), []);
  // A late join still gets the failure.
  await assert.rejects(owner.result, /no map/);
});

test("a heap of forks that are not joined is one warning, about their owner", async (t) => {
  const { runner, warningsAfter } = await watchWarnings(t);
  runner.start(function* hoarder() {
    for (; ; yield) for (let i = 0; i < 10; i++) yield fork(brief);
  });
  assert.deepEqual(await warningsAfter(90), []);
  assert.deepEqual(await warningsAfter(150), ["A fork has not been joined: hoarder, 1"]);
});

test("a spawn on a coroutine's last line is a warning about the child", async (t) => {
  const { runner, warningsAfter } = await watchWarnings(t);
  runner.start(function* () {
    yield spawn(idle);
  });
  assert.deepEqual(await warningsAfter(2), ["A child never ran: idle, 1"]);
});

test("an item that has ended long before the rest of its all is no unjoined fork", async (t) => {
  const { runner, update } = await watchRunner(t);
  runner.start(function* () {
    yield all([call(brief), call(idle)]);
  });
  runner.start(all([call(brief), call(idle)]));
  const world = update(700);
  assert.equal(world.counts[internals.KEPT], 2);
  assert.deepEqual(warningsOf(world, 0), []);
});

test("a cycle of joins is a warning until one of them is stopped, and a chain is not", async (t) => {
  const { runner, update } = await watchRunner(t);
  const handles = [];
  function* joins(other) {
    yield handles[other];
  }
  // The first only leads into the cycle, and the last two are a chain.
  for (const other of [1, 2, 3, 1, 5])
    handles.push(runner.start(named(joins(other), `to ${other}`)));
  handles.push(runner.start(idle));
  const messages = () => warningsOf(update(2), 0).map(({ message }) => message.split(".")[0]);
  assert.deepEqual(messages(), [
    "A deadlock: to 2 waits for to 3, which waits for to 1, which waits for to 2",
  ]);
  handles[2].stop();
  assert.deepEqual(messages(), []);
});

/** The names in each deadlock, as the inspector warns of them and as the dump lists them. */
function deadlocksSeen(runner, world) {
  const warned = warningsOf(world, 0).filter(({ kind }) => kind === "deadlock");
  const dumped = runner.dump().match(/(?<=^deadlock: ).*/gm) ?? [];
  return {
    inspector: warned.map(({ message }) =>
      message.match(/: (.*)\. None/)[1].split(/(?:, which)? waits for /),
    ),
    dump: dumped.map((line) => line.split(" -> ").map((entry) => entry.replace(/ #.*/, ""))),
  };
}

/** Starts `a`, which waits for `b` among other things, and `b`, which waits for `a`. */
function startCycle(runner, combine) {
  const first = runner.start(function* a() {
    yield combine([second, waitForSeconds(0.1)]);
  });
  const second = runner.start(function* b() {
    yield first;
  });
  return second;
}

test("a cycle through an all is a warning, as it is in the dump, and one through a race is not", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  startCycle(runner, race);
  assert.deepEqual(deadlocksSeen(runner, update()), { inspector: [], dump: [] });
  const b = startCycle(runner, all);
  const { inspector, dump } = deadlocksSeen(runner, update(20));
  assert.deepEqual(inspector, dump);
  assert.deepEqual(
    dump.map((names) => [names[0], ...names.slice(-2)]),
    [["a", "b", "a"]],
  );

  link.history.trim({ records: 3, events: Infinity });
  const saved = await internals.openRecording(internals.saveRecording(link.history));
  assert.deepEqual(deadlocksSeen(runner, saved.at(saved.lastFrame)).inspector, dump);
  b.stop();
  assert.deepEqual(deadlocksSeen(runner, update(0)).dump, []);
  assert.deepEqual(deadlocksSeen(runner, update()).inspector, []);
});

test("in a large runner a deadlock shows within a few frames, and its end at once", async (t) => {
  const { runner, update } = await watchRunner(t);
  for (let i = 0; i < 13_000; i++) runner.start(waitForSeconds(100));
  update();
  const b = startCycle(runner, all);
  assert.equal(deadlocksSeen(runner, update(4)).inspector.length, 1);
  b.stop();
  assert.deepEqual(deadlocksSeen(runner, update()).inspector, []);
});

test("an inspector from another build refuses the runner, and leaves it working", async (t) => {
  const runner = await createRunner();
  t.after(() => runner.dispose());
  const path = new URL(import.meta.resolve("framewise/inspector"));
  const [before, recorder, rest] = (await readFile(path, "utf8")).split(/(AGFzbQ[\w+/=]+)/);
  const other = atob(recorder).replace(/_[\da-f]{6}/g, "_zzzzzz");
  const { shareRunner } = await import(
    `data:text/javascript,${encodeURIComponent(before + btoa(other) + rest)}`
  );
  assert.throws(() => shareRunner(runner, new HeldPort()), /different versions of Framewise/);
  const handle = runner.start(brief);
  runner.update(1);
  runner.update(1);
  assert.equal(handle.status, "done");
});

test("in a crowd, what a sample is trusted for is true", async (t) => {
  const { runner, update } = await watchRunner(t);
  const random = seeded(1);
  const resumes = Array(600).fill(0);
  for (const index of resumes.keys()) {
    runner.start(function* () {
      for (;;) {
        resumes[index]++;
        yield waitForFrames(1 + random(12));
      }
    });
  }
  const seen = { current: 0, sameWait: 0, old: 0 };
  for (let frame = 0; frame < 40; frame++) {
    const world = update();
    for (const { index, waitingFor } of runner.snapshot().slots) {
      const sample = world.sample(index);
      if (!sample) continue;
      if (world.isCurrent(sample)) assert.equal(sample.wait, waitingFor);
      assert.equal(world.isSameWait(sample), sample.resumes === resumes[index]);
      seen[world.isCurrent(sample) ? "current" : world.isSameWait(sample) ? "sameWait" : "old"]++;
    }
  }
  assert.ok(Object.values(seen).every((count) => count > 1000));
});

test("with debug, waits, their items and starts have lines, which a stop and a save keep", async (t) => {
  const { runner, link, update } = await watchRunner(t, { debug: true });
  const here = Number(/:(\d+):\d+\)?$/m.exec(new Error().stack)[1]);
  function* loader() {
    yield all([waitForSeconds(5), waitForSeconds(9)]);
  }
  const handle = runner.start(loader);
  const before = update(2);
  const ids = [0, 1, 2].map((index) => before.tenant(index).id);
  function check(history) {
    const world = history.at(history.lastFrame);
    const subjects = ids.map((id) => subjectOf(history, world, id));
    const places = subjects.map((subject) => waitPlaceOf(subject, world));
    assert.deepEqual(places, Array(3).fill({ file: "live.test.mjs", line: here + 2 }));
    assert.deepEqual([subjects[0].start.file, subjects[0].start.line], ["live.test.mjs", here + 4]);
  }
  check(link.history);
  handle.stop();
  assert.equal(update().summary.running, 0);
  check(link.history);
  check(await internals.openRecording(internals.saveRecording(link.history)));
});

test("a wait whose event has come during any pause reads as woken, and no other does", async (t) => {
  const { runner, link, update, deliver } = await watchRunner(t);
  const [bell, silent] = [runner.createEvent(), runner.createEvent()];
  const [jobs, target] = [runner.createChannel({ capacity: 4 }), new EventTarget()];
  const wakes = [];
  const waits = [
    () => bell.wait(),
    () => waitForEvent(target, "click"),
    () => park((wake) => wakes.push(wake)),
    () => jobs.receive(),
    () => silent.wait(),
    () => waitForSeconds(100),
  ];
  const scope = runner.createScope();
  const handles = [runner, scope].flatMap((where) =>
    waits.map((wait) =>
      where.start(function* () {
        yield wait();
      }),
    ),
  );
  const woken = (world) => handles.map(({ index }) => world.isWoken(world.sample(index)));
  update();
  for (const handle of handles.slice(0, waits.length)) handle.pause();
  scope.pause();
  assert.deepEqual(woken(update()), Array(12).fill(false));
  bell.fire();
  target.dispatchEvent(new Event("click"));
  for (const wake of wakes) wake();
  for (const job of [1, 2]) jobs.trySend(job);
  const expected = Array(2).fill([true, true, true, true, false, false]).flat();
  assert.deepEqual(woken(update(2)), expected);
  const saved = await internals.openRecording(internals.saveRecording(link.history));
  assert.deepEqual(woken(saved.at(saved.lastFrame)), expected);

  // With no update to run it, as under the inspector's own Pause.
  handles[4].resume();
  silent.fire();
  link.send({ type: "attach" });
  assert.equal(woken(deliver())[4], true);
});

test("an ended coroutine's scope keeps its name when another takes its place", async (t) => {
  const { runner, link, update } = await watchRunner(t);
  const ids = [];
  // The first is gone before the frame ends.
  for (const [name, frames] of [
    ["flash", 0],
    ["cellar", 2],
    ["attic", 2],
  ]) {
    const scope = runner.createScope({ name });
    ids.push(idOf(scope.start(idle)));
    for (let i = 0; i < frames; i++) update();
    scope.dispose();
  }
  update();
  const saved = await internals.openRecording(internals.saveRecording(link.history));
  for (const history of [link.history, saved]) {
    const world = history.at(history.lastFrame);
    const starts = ids.map((id) => subjectOf(history, world, id).start);
    assert.equal(new Set(starts.map(({ scope }) => internals.indexOf(scope))).size, 1);
    assert.deepEqual(
      starts.map(({ scope, scopeName }) => internals.scopeName(world, scope, scopeName)),
      ["flash", "cellar", "attic"],
    );
  }
});

test("a handle is understood in each form in which the library prints one", async (t) => {
  const { runner, update } = await watchRunner(t);
  for (const _ of [1, 2]) {
    runner.start(brief);
    update(2);
  }
  const handle = runner.createScope({ name: "cave" }).start(idle);
  update();
  const dump = runner.dump().split("\n");
  const line = dump.find((each) => each.includes("idle"));
  const forms = [line, /#\S+\d/.exec(line)[0], "0.3", `${handle}`, `${handle.id}`, "idle #0 g3"];
  for (const form of forms) assert.equal(internals.parseHandle(form), idOf(handle), form);
  const scope = dump.find((each) => each.includes("cave"));
  for (const text of [scope, "#1", "1.2.3", "#1.4294967296"]) {
    assert.equal(internals.parseHandle(text), undefined, text);
  }
});

test("what is not a runner is refused with advice", () => {
  const { port1 } = new MessageChannel();
  assert.throws(() => shareRunner(createRunner(), port1), /Await its promise/);
  assert.throws(() => shareRunner({}, port1), /needs a runner from createRunner/);
});
