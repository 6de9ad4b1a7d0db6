// Finding out why a program has crashed or is stuck: chains, `debug`, `dump` and source maps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as fw from "framewise";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { failAfter, forever, scenario } from "./support.mjs";

const { all, call, createRunner, fork, named, race, spawn, timeout, tween, waitForSeconds } = fw;
const SOURCE = readFileSync(new URL(import.meta.url), "utf8").split("\n");
const DEBUG = { debug: true };
const error = new Error("boom");

/** The text of the line of this file that a place names. */
function lineAt(place) {
  assert.equal(place?.file, import.meta.url);
  return SOURCE[place.line - 1].trim();
}

/** Runs a task until it fails, and gives what `onError` was told. */
async function failureOf(options, start) {
  const told = [];
  const onError = (thrown, handle, chain) => told.push({ error: thrown, handle, chain });
  const runner = await createRunner({ ...options, onError });
  start(runner);
  for (let i = 0; i < 5; i++) runner.update(1);
  runner.dispose();
  assert.equal(told.length, 1);
  return { ...told[0], names: told[0].chain.map(({ name }) => name) };
}

function parse(text) {
  return JSON.parse(text);
}

function* load() {
  yield;
  parse("{");
}

function* boss() {
  yield call(load);
}

function* level() {
  yield all([waitForSeconds(9), call(boss)]);
}

test("onError is given the chain, which has no places without debug", async () => {
  const { chain, handle } = await failureOf({}, (runner) => runner.start(level));
  const places = { at: null, after: null, startedAt: null };
  assert.deepEqual(
    chain,
    ["load", "boss", "level"].map((name) => ({ name, ...places })),
  );
  assert.equal(handle.name, "level");
});

test("a line of an error's message is not taken for a frame", async () => {
  function* mails() {
    yield;
    throw new Error("could not reach\nthe shop at shop@localhost:80:1");
  }
  const { chain } = await failureOf(DEBUG, (runner) => runner.start(mails));
  assert.match(lineAt(chain[0].at), /^throw new Error/);
});

test("with debug each link has its own line, and that of its start", async () => {
  const { chain } = await failureOf(DEBUG, (runner) => {
    runner.start(level);
  });
  const race = "yield all([waitForSeconds(9), call(boss)]);";
  assert.deepEqual(
    chain.map(({ at, startedAt }) => [lineAt(at), lineAt(startedAt)]),
    [
      ['parse("{");', "yield call(load);"],
      ["yield call(load);", race],
      [race, "runner.start(level);"],
    ],
  );
});

test("a chain goes through joins and rethrows, and begins anew with another error", async () => {
  function* joiner(replacement) {
    const handle = yield fork(failAfter, 0, error);
    yield;
    try {
      yield race([handle, forever()]);
    } catch (caught) {
      yield;
      throw replacement ?? caught;
    }
  }
  const namesWith = async (replacement) =>
    (await failureOf({}, (runner) => runner.start(joiner, replacement))).names;
  assert.deepEqual(await namesWith(), ["failAfter", "joiner"]);
  assert.deepEqual(await namesWith("another"), ["joiner"]);
});

test("with debug a generator object is named for its function", async () => {
  function* outer() {
    yield load();
  }
  const { names } = await failureOf(DEBUG, (runner) => runner.start(outer()));
  assert.deepEqual(names, ["load", "outer"]);
});

test("a timeout has the line of its wait, in its link and first in its stack", async () => {
  function* impatient() {
    yield timeout(1, forever());
  }
  const told = await failureOf(DEBUG, (runner) => runner.start(call(impatient)));
  const [{ at }] = told.chain;
  assert.equal(lineAt(at), "yield timeout(1, forever());");
  assert.equal(told.error.stack.split("\n")[1], `    at impatient (${at.file}:${at.line}:1)`);
});

test("a wait that is refused has its line, and a bare wrong yield the last one known", async () => {
  const chainFor = async (body) => (await failureOf(DEBUG, (runner) => runner.start(body))).chain;
  const [misspelt] = await chainFor(function* () {
    yield tween({ x: 0 }, { xx: 1 }, 1);
  });
  assert.equal(lineAt(misspelt.at), "yield tween({ x: 0 }, { xx: 1 }, 1);");
  const [item] = await chainFor(function* () {
    yield all([5]);
  });
  assert.equal(lineAt(item.at), "yield all([5]);");
  const [bare] = await chainFor(function* () {
    yield waitForSeconds(1);
    yield 5;
  });
  assert.deepEqual([bare.at, lineAt(bare.after)], [null, "yield waitForSeconds(1);"]);
});

test("the default report gives the places, and the two ends of a long chain", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const runner = await createRunner(DEBUG);
  t.after(() => runner.dispose());
  function* nest(depth) {
    yield depth > 0 ? call(nest, depth - 1) : failAfter(0, "boom");
  }
  runner.start(nest, 5000);
  runner.update(0);
  const links = printed.mock.calls[0].arguments[0].split(" <- ");
  assert.deepEqual([links.length, links.at(-2)], [14, "..."]);
  assert.match(links[1], /^nest \(started at file:.*debugging.test.mjs:\d+\)$/);
  assert.match(links.at(-1), /^nest \(file:.*debugging.test.mjs:\d+\):$/);
});

scenario(
  "every kind of wait has its line in a snapshot",
  ({ runner, update }) => {
    const other = runner.start(forever);
    const makers = [
      () => fw.waitForSeconds(9),
      () => fw.waitForSecondsUnscaled(9),
      () => fw.waitForFrames(9),
      () => fw.waitForPhase("late"),
      () => fw.waitUntil(() => false),
      () => fw.waitWhile(() => true),
      () => fw.waitFor(other),
      () => fw.waitForEvent(new EventTarget(), "hit"),
      () => fw.waitForPromise(() => new Promise(() => {})),
      () => fw.park(() => {}),
      () => fw.tween({ x: 0 }, { x: 1 }, 9),
      () => fw.tweenValue(0, 1, 9, () => {}),
      () => fw.call(forever),
      () => fw.named(forever(), "named"),
      () => fw.eager(forever()),
      () => fw.withFrame(forever(), { name: "frame" }),
      () => fw.all([other]),
      () => fw.race([other]),
      () => fw.timeout(9, other),
      () => runner.createEvent().wait(),
      () => runner.createChannel().send(1),
      () => runner.createChannel().receive(),
      () => runner.createSemaphore(0).acquire(),
      () => runner.createTicker(9).wait(),
    ];
    const handles = makers.map((make) =>
      runner.start(function* () {
        yield make();
      }),
    );
    update(2);
    const { slots } = runner.snapshot();
    assert.deepEqual(
      handles.map(({ index }) => lineAt(slots[index].waitingAt)),
      makers.map((make) => `${make},`),
    );
  },
  DEBUG,
);

scenario(
  "a place does not outlast its wait, and yield* gives a handle one",
  ({ runner, update }) => {
    const handle = runner.rootScope.start(function* () {
      const child = yield spawn(forever);
      yield;
      yield waitForSeconds(0.001);
      yield;
      yield* child;
    });
    const lines = Array.from({ length: 4 }, () => {
      update();
      const { waitingAt } = runner.snapshot().slots[handle.index];
      return waitingAt && lineAt(waitingAt);
    });
    assert.deepEqual(lines, [null, "yield waitForSeconds(0.001);", null, "yield* child;"]);
    assert.deepEqual(
      runner.snapshot().slots.flatMap(({ startedAt }) => (startedAt ? lineAt(startedAt) : [])),
      [
        "const handle = runner.rootScope.start(function* () {",
        "const child = yield spawn(forever);",
      ],
    );
  },
  DEBUG,
);

test("no stack trace is taken unless a runner that lives has debug", async (t) => {
  let traces = 0;
  const { prepareStackTrace } = Error;
  t.after(() => Object.assign(Error, { prepareStackTrace }));
  const runner = await createRunner();
  const debugged = await createRunner(DEBUG);
  Error.prepareStackTrace = () => `${traces++}`;
  waitForSeconds(1);
  assert.equal(traces, 1);
  debugged.dispose();
  debugged.dispose();
  runner.start(function* () {
    yield race([forever(), waitForSeconds(1)]);
  });
  runner.update(1);
  assert.equal(traces, 1);
  await assert.rejects(createRunner({ debug: 1 }), /debug: expected true or false/);
});

test("a tool can note the lines that no stack trace shows", async () => {
  const { chain } = await failureOf({}, (runner) => {
    const note = runner[Symbol.for("framewise.note")];
    note("outside.js", 1);
    function* inner() {
      note("game.js", 2);
      yield;
      assert.match(runner.dump(), /outer.*at game.js:7/);
      note("game.js", 3, "boom");
      throw "boom";
    }
    runner.start(function* outer() {
      note("game.js", 7);
      yield inner();
    });
  });
  assert.deepEqual(
    chain.map(({ at }) => at),
    [3, 7].map((line) => ({ file: "game.js", line })),
  );
});

scenario("a dump tells who waits for what, what holds it, and of a deadlock", ({ runner }) => {
  const cave = runner.createScope({ name: "cavé" });
  cave.start(named(waitForSeconds(9), "bat\n🦇"));
  const hen = runner.start(function* hen() {
    yield egg;
  });
  const egg = runner.start(function* egg() {
    yield hen;
  });
  runner.update(1);
  runner.update(1);
  cave.pause();
  assert.deepEqual(runner.dump().split("\n"), [
    "update 2, 2 s, 3 running",
    "root scope",
    "  hen #1.1: join `egg`, for 2 s (2 updates)",
    "  egg #2.1: join `hen`, for 2 s (2 updates)",
    "  scope cavé #1.1, paused",
    "    bat\\x0a🦇 #0.1: 2 s of 9 s, for 2 s (2 updates), paused by scope cavé #1.1",
    "deadlock: hen #1.1 -> egg #2.1 -> hen #1.1",
    "",
  ]);
  runner.dispose();
  assert.match(runner.dump(), /disposed of/);
});

scenario(
  "a dump has the lines, is whole however long, and can be taken from inside",
  async ({ runner, run }) => {
    for (let i = 0; i < 500; i++) runner.start(waitForSeconds(9));
    const dump = await run(function* curious() {
      yield;
      return runner.dump();
    });
    assert.equal(dump.match(/, at file:.*debugging.test.mjs:\d+$/gm).length, 500);
    assert.match(dump, /curious #500.1: running/);
  },
  DEBUG,
);

for (const load of ['require("framewise")', 'await import("framewise")']) {
  test(`source maps name our frames, after ${load}`, async () => {
    const script = `(async () => {
      try { (${load}).waitForSeconds("soon"); } catch (error) { console.log(error.stack); }
    })()`;
    const stack = await capture(process.execPath, ["--enable-source-maps", "-e", script], {
      cwd: root,
    });
    assert.match(stack, /at checkNumber \(.*values\.ts:\d+/);
    assert.match(stack, /waits.time\.ts:\d+/);
  });
}
