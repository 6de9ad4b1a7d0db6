// The runner calls the language's own `next` without looking it up. Other generators keep theirs.
import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { call, race, timeout, waitForFrames, waitForSeconds } from "framewise";
import { after, forever, scenario } from "./support.mjs";

function* script(log, child, wait) {
  try {
    yield;
    log.push(yield child);
    yield wait;
    log.push("waited");
    for (;;) yield;
  } finally {
    log.push("closed");
  }
}

/** What a compiler makes of `script` for ES5: a plain object around a state machine. */
function compiledScript(log, child, wait) {
  let label = 0;
  return {
    next(given) {
      if (label === 2) log.push(given);
      if (label === 3) log.push("waited");
      return { done: false, value: [undefined, child, wait][label++] };
    },
    throw(error) {
      throw error;
    },
    return(value) {
      log.push("closed");
      return { done: true, value };
    },
    [Symbol.iterator]() {
      return this;
    },
  };
}

const KINDS = {
  "compiled to ES5": compiledScript,
  "of another realm": runInNewContext(`(${script})`),
  "of a bound function": script.bind(undefined),
};

for (const [kind, make] of Object.entries(KINDS)) {
  for (const [how, toTask] of Object.entries({ "by its function": call, "as an object": apply })) {
    scenario(`a generator ${kind} runs and stops, started ${how}`, ({ runner, update, log }) => {
      const handle = runner.start(toTask(make, log, after(0, "result"), waitForFrames(2)));
      update(3);
      assert.deepEqual(log, ["result"]);
      update(3);
      handle.stop();
      assert.deepEqual(log, ["result", "waited", "closed"]);
    });
  }
}

function apply(make, ...args) {
  return make(...args);
}

function spyOnNext(object, log) {
  const { next } = object;
  object.next = function (given) {
    log.push(`next(${given})`);
    return next.call(this, given);
  };
  return object;
}

const NEXT_CALLS = ["next(undefined)", "next(undefined)", "next(7)", "next(undefined)"];

function* fourSteps() {
  yield;
  yield after(0, 7);
  yield waitForFrames(1);
}

scenario("a generator's own next is called for every step", async ({ run, log }) => {
  await run(spyOnNext(fourSteps(), log));
  assert.deepEqual(log, NEXT_CALLS);
});

scenario("a next on a generator function's prototype is called too", async ({ run, log }) => {
  function* spied() {
    yield* fourSteps();
  }
  spyOnNext(spied.prototype, log);
  await run(spied);
  await run(spied);
  assert.deepEqual(log, [...NEXT_CALLS, ...NEXT_CALLS]);
});

scenario("yield* on a wait gives its result, throws its error and can be stopped", (context) => {
  const { runner, update, log } = context;
  const handle = runner.start(function* () {
    const wait = race([call(after, 0, "won"), waitForSeconds(1)]);
    try {
      log.push((yield* wait).value, (yield* wait).value);
      yield* timeout(1, forever());
    } catch (error) {
      log.push(error.name);
      yield* waitForSeconds(10);
      log.push("not stopped");
    } finally {
      log.push("closed");
    }
  });
  update(2, 1);
  handle.stop();
  assert.deepEqual(log, ["won", "won", "TimeoutError", "closed"]);
});
