import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CoroutineError,
  call,
  createRunner,
  eager,
  fork,
  named,
  StoppedError,
  spawn,
  waitForFrames,
} from "framewise";
import { after, forever, guarded, scenario, thrownBy } from "./support.mjs";

scenario("a start first runs in the next update, with its arguments", ({ runner, update, log }) => {
  function* greet(...words) {
    log.push(words);
  }
  const handle = runner.start(greet, "hello", 2);
  assert.deepEqual([log, handle.name, handle.status, runner.count], [[], "greet", "running", 1]);
  update();
  assert.deepEqual([log, handle.status, runner.count], [[["hello", 2]], "done", 0]);
});

scenario("a generator object, a call and a wait can be started", async ({ run }) => {
  assert.equal(await run(after(1, "object")), "object");
  assert.equal(await run(call(after, 1, "call")), "call");
  assert.equal(await run(() => call(after, 1, "returned")), "returned");
  assert.equal(await run(waitForFrames(2)), undefined);
});

scenario("names come from the function or from named, and stay text", ({ runner }) => {
  const long = `a${"é".repeat(300)}`;
  const handles = [
    forever.bind(null),
    forever(),
    named(forever(), "<b>%s</b>"),
    named(forever(), long),
  ].map((task) => runner.start(task));
  assert.deepEqual(
    handles.map(({ name }) => name),
    ["forever", "(anonymous)", "<b>%s</b>", long],
  );
  assert.deepEqual(
    runner
      .snapshot()
      .slots.slice(0, 4)
      .map(({ name }) => name),
    ["forever", "(anonymous)", "<b>%s</b>", long.slice(0, 128)],
  );
});

scenario("what is not a coroutine is refused with what to write", ({ runner }) => {
  const refused = (source, message) =>
    assert.throws(() => runner.start(source), { name: "TypeError", message });
  refused(
    async function load() {},
    /function load, which is async\. Write function\* for async function/,
  );
  refused(async function* () {}, /Write function\*/);
  refused((async function* () {})(), /an async generator\. Write function\*/);
  refused(() => Promise.reject(new Error("unheard")), /it returned a promise\. Write function\*/);
  refused(function plain() {}, /"plain" is not a generator function: it returned undefined/);
  refused(undefined, /cannot start undefined\. Pass a generator function/);
  refused([][Symbol.iterator](), /Pass a generator function/);
  refused("missing", /no C coroutine named "missing"/);
  assert.throws(() => runner.start(forever(), 1), /arguments go with a function/);
  assert.equal(runner.count, 0);
});

scenario("a generator that is already in a runner is refused", async ({ runner, run }) => {
  const generator = forever();
  runner.start(generator);
  const other = await createRunner();
  for (const each of [runner, other])
    assert.throws(() => each.start(generator), /already in a runner.*Yield its handle/);
  assert.match((await run(thrownBy, generator)).message, /already in a runner/);
});

scenario(
  "a handle has an index, a generation and an id, and outlives its slot",
  ({ runner, update }) => {
    const first = runner.start(after, 0);
    update();
    const second = runner.start(forever);
    assert.deepEqual([first.index, first.generation, first.id], [0, 1, 1n << 32n]);
    assert.equal(`${first}`, "Handle(after, slot 0, generation 1, done)");
    assert.deepEqual([second.index, second.generation, second.id], [0, 2, 2n << 32n]);
    assert.deepEqual(
      [first.stop(), first.pause(), first.resume(), first.isRunning],
      [false, false, false, false],
    );
    assert.deepEqual([first.status, second.status, second.isPaused], ["done", "running", false]);
  },
);

test("hooks see one handle for each coroutine, its parent and its status", async () => {
  const entities = new Map();
  const log = [];
  const runner = await createRunner({
    onStarted: (handle, parent) => entities.set(handle, entities.get(parent) ?? handle.name),
    onFinished: (handle, status) => log.push([handle.name, entities.get(handle), status]),
    onError() {},
  });
  const first = runner.start(function* boss() {
    log.push(runner.current === first);
    yield call(after, 0);
    yield spawn(forever);
    throw new Error("down");
  });
  assert.equal(entities.get(first), "boss");
  runner.update(0);
  assert.deepEqual(log, [
    true,
    ["after", "boss", "done"],
    ["forever", "boss", "stopped"],
    ["boss", "boss", "failed"],
  ]);
  assert.equal(runner.current, null);
});

scenario("each way to start runs at its own time", ({ runner, update, log }) => {
  function* note(text) {
    log.push(`${text} ${runner.frame}`);
  }
  runner.start(function* () {
    runner.start(note, "started");
    yield spawn(note, "spawned");
    yield fork(note, "forked");
    yield call(note, "awaited");
    yield* note("parent");
    yield;
  });
  update(2);
  assert.deepEqual(log, ["awaited 1", "parent 1", "started 1", "spawned 1", "forked 1"]);
});

scenario(
  "owned children end with their owner, newest first, and a start does not",
  ({ runner, update, log }) => {
    let free;
    runner.start(function* () {
      free = runner.start(forever);
      yield spawn(guarded, log, "spawned");
      yield fork(guarded, log, "forked");
      yield;
    });
    update(2);
    assert.deepEqual([log, free.isRunning, runner.count], [["forked", "spawned"], true, 1]);
  },
);

scenario(
  "an eager start runs to its first wait at once, but not from a coroutine",
  ({ runner, update, log }) => {
    function* note(text) {
      log.push(text);
      yield;
    }
    runner.start(eager(note("outside")));
    assert.deepEqual(log, ["outside"]);
    runner.start(function* () {
      runner.start(eager(note("inside")));
      log.push("starter");
    });
    update(2);
    assert.deepEqual(log, ["outside", "starter", "inside"]);
  },
);

scenario(
  "a start beyond maxCoroutines fails, is reported once, and leaves the runner sound",
  async ({ runner, run, takeErrors }) => {
    const only = runner.start(forever);
    const refused = runner.start(forever);
    const [{ error, handle }, ...others] = takeErrors();
    assert.deepEqual([handle, others, error.code], [refused, [], -1002]);
    assert.deepEqual(
      [refused.status, refused.id, refused.stop(), only.isRunning],
      ["failed", 0n, false, true],
    );
    await assert.rejects(refused.result, CoroutineError);
    only.stop();
    assert.equal((await run(thrownBy, call(forever))).code, -1002);
    assert.equal(await run(thrownBy, refused), error);
  },
  { maxCoroutines: 1 },
);

scenario("runners are independent", async ({ runner, run }) => {
  const other = await createRunner();
  const foreign = other.start(forever);
  assert.match((await run(thrownBy, foreign)).message, /another runner/);
  assert.match((await run(thrownBy, other.createEvent().wait())).message, /another runner/);
  assert.equal(
    await run(function* () {
      other.update(1);
    }),
    undefined,
  );
  assert.deepEqual([runner.count, other.count, other.time], [0, 1, 1]);
  other.dispose();
  await assert.rejects(foreign.result, StoppedError);
});

test("wrong options are named", async () => {
  await assert.rejects(createRunner({ onError: "log" }), /onError: expected a function/);
  await assert.rejects(
    createRunner({ maxCoroutines: 1.5 }),
    /maxCoroutines: expected a whole number/,
  );
  await assert.rejects(createRunner({ maxDeltaTime: 0 }), /maxDeltaTime/);
  for (const module of [{}, async () => ({})])
    await assert.rejects(createRunner({ module }), /framewise_add_wasm_module/);
});

scenario("names stay right past the number that the runner keeps for reuse", ({ runner }) => {
  const names = Array.from({ length: 5000 }, (_, index) => `made up ${index}`);
  for (const value of names) {
    runner.start(Object.defineProperty(function* () {}, "name", { value }));
  }
  assert.deepEqual(
    runner.snapshot().slots.map(({ name }) => name),
    names,
  );
});
