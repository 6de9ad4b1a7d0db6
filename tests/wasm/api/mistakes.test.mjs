// Common mistakes either work, or give an error or a warning that says what to do.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import {
  all,
  call,
  eager,
  fork,
  listen,
  named,
  race,
  spawn,
  timeout,
  tween,
  waitForSeconds,
  waitUntil,
  waitWhile,
  withFrame,
} from "framewise";
import { after, failAfter, forever, scenario, thrownBy } from "./support.mjs";

const PREDICATE_WAITS = {
  "a yield": (predicate) => predicate,
  waitUntil,
  waitWhile,
  all: (predicate) => all([predicate]),
  race: (predicate) => race([forever(), predicate]),
  timeout: (predicate) => timeout(9, predicate),
};

for (const [where, waitOn] of Object.entries(PREDICATE_WAITS)) {
  scenario(`a predicate in ${where} may not return something to wait for`, async ({ run }) => {
    for (const [predicate, words] of [
      [() => tween({ x: 0 }, { x: 1 }, 1), /the wait tween/],
      [() => waitForSeconds(1), /the wait waitForSeconds/],
      [() => spawn(forever), /the wait spawn/],
      [() => forever(), /generator/],
      [() => Promise.resolve(), /promise/i],
    ]) {
      const error = await run(thrownBy, waitOn(predicate));
      assert.ok(error instanceof TypeError);
      assert.match(error.message, words);
      assert.match(error.message, /write fn\(\) in place of \(\) => fn\(\)/);
    }
  });
}

scenario("a predicate may return a handle or any other object", async ({ runner, run }) => {
  for (const found of [runner.start(forever), {}, []]) await run(waitUntil(() => found));
});

const MODIFIERS = {
  named: (task) => named(task, "renamed"),
  eager,
  withFrame: (task) => withFrame(task, { name: "plain" }),
  call,
  "two modifiers": (task) => eager(named(task, "renamed")),
};

for (const [modifier, modify] of Object.entries(MODIFIERS)) {
  for (const begin of [spawn, fork]) {
    scenario(`a ${begin.name} inside ${modifier} runs, and is the caller's`, async ({ run }) => {
      const [lasting] = await run(function* () {
        const brief = yield modify(begin(after, 2, "result"));
        assert.equal(yield brief, "result");
        const handles = [yield modify(begin(forever))];
        yield* after(2);
        assert.equal(handles[0].status, "running");
        return handles;
      });
      assert.equal(lasting.status, "stopped");
    });
  }

  scenario(`a listen, or a spawn in all, lasts inside ${modifier}`, async ({ run }) => {
    const source = new EventEmitter();
    await run(function* () {
      const keys = yield modify(listen(source, "key"));
      const [child] = yield modify(all([spawn(after, 2, "result")]));
      source.emit("key", "a");
      assert.deepEqual([yield keys.receive(), yield child], ["a", "result"]);
    });
    assert.equal(source.listenerCount("key"), 0);
  });
}

scenario("a modifier around a spawn applies to the child", async ({ run }) => {
  await run(function* () {
    const type = { name: "boxed", get: () => "from the frame" };
    const child = yield withFrame(named(spawn(after, 1), "renamed"), type);
    assert.deepEqual([child.name, yield child], ["renamed", "from the frame"]);
  });
});

for (const begin of [spawn, fork]) {
  scenario(`a ${begin.name} on a last line warns that it never ran`, async (context) => {
    await context.run(function* hero() {
      yield begin(forever);
    });
    const [warning, ...others] = context.takeWarnings();
    assert.match(warning, /"forever".* never ran: "hero" returned/);
    assert.deepEqual(others, []);
  });
}

/** Owners whose children end early for a reason that is no mistake, or that is reported anyway. */
const BLAMELESS = {
  *"has let it run"() {
    yield spawn(forever);
    yield;
  },
  *"has stopped it"() {
    (yield spawn(forever)).stop();
  },
  *"has started it"(runner) {
    runner.start(forever);
  },
  *"is stopped"(runner) {
    yield spawn(forever);
    runner.current.stop();
  },
  *"has won a race before it began"(runner) {
    const channel = runner.createChannel({ capacity: 1 });
    channel.trySend(1);
    yield race([channel.receive(), forever()]);
    yield race([after(0), forever()]);
  },
  *"has timed it out at once"() {
    yield* thrownBy(timeout(0, forever()));
  },
  *"has caught the failure of a branch beside it"() {
    yield* thrownBy(all([failAfter(0, new Error("boom")), forever()]));
  },
};

for (const [what, owner] of Object.entries(BLAMELESS)) {
  scenario(`there is no warning of a child whose owner ${what}`, ({ runner, update }) => {
    const handle = runner.start(owner, runner);
    update(3);
    assert.equal(handle.isRunning, false);
  });
}

scenario("an owner that fails after a spawn gets only its error", async ({ run }) => {
  const failing = run(function* () {
    yield spawn(forever);
    throw new Error("boom");
  });
  await assert.rejects(failing, /boom/);
});

for (const [limit, updates, dt] of [
  ["10 s", 10, 1],
  ["600 updates", 600, 0],
]) {
  scenario(`a fork's failure that is unseen for ${limit} gives one warning`, (context) => {
    const { runner, update, takeWarnings, takeErrors } = context;
    const owner = runner.start(function* director() {
      yield fork(failAfter, 0, new Error("no such level"));
      yield* forever();
    });
    update(1, 0);
    update(updates - 2, dt);
    assert.deepEqual(takeWarnings(), []);
    update(2, dt);
    const [warning, ...others] = takeWarnings();
    assert.match(warning, /"failAfter".*"director" has not joined it: .*no such level/);
    update(2 * updates, dt);
    assert.deepEqual([others, takeWarnings(), takeErrors()], [[], [], []]);
    owner.stop();
    assert.equal(takeErrors().length, 1);
  });
}

/** Ways to receive a fork's failure in time. */
const RECEIPTS = {
  *"is joined within the limit"(forked) {
    yield waitForSeconds(8);
    yield* thrownBy(forked);
  },
  *"is joined as a branch"(forked) {
    yield* after(2);
    yield* thrownBy(all([forked]));
  },
  *"is read by its result"(forked) {
    forked.result.catch(() => {});
  },
};

for (const [what, receive] of Object.entries(RECEIPTS)) {
  scenario(`there is no warning of a failed fork that ${what}`, ({ runner, update }) => {
    const owner = runner.start(function* () {
      yield* receive(yield fork(failAfter, 0, new Error("boom")));
      yield* forever();
    });
    update(30, 1);
    assert.equal(owner.stop(), true);
  });
}

scenario("an owner that piles up ended forks gets one warning", (context) => {
  const { runner, update, takeWarnings } = context;
  runner.start(function* director() {
    for (;;) {
      yield fork(after, 0);
      yield;
    }
  });
  update(1000);
  assert.deepEqual(takeWarnings(), []);
  update(1500);
  const [warning, ...others] = takeWarnings();
  assert.match(warning, /"director".* has not joined 1,000 forks/);
  assert.deepEqual(others, []);
});

scenario("there is no warning of many forks that are joined, or still run", async ({ run }) => {
  await run(function* () {
    const running = [];
    for (let i = 0; i < 1500; i++) running.push(yield fork(after, 2));
    yield all(running);
    for (let i = 0; i < 1500; i++) yield yield fork(after, 1);
  });
});
