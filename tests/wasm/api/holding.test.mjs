// Permits and items go back when their taker ends: `semaphore.hold`, and forks that nobody joins.
import assert from "node:assert/strict";
import { all, call, fork, race, StoppedError, timeout } from "framewise";
import { after, forever, guarded, logged, scenario } from "./support.mjs";

/** Counts the free permits, and leaves them free. */
function freeIn(semaphore) {
  let count = 0;
  while (semaphore.tryAcquire()) count++;
  for (let i = 0; i < count; i++) semaphore.release();
  return count;
}

/** Each takes what `wait` gives, for the coroutine that delegates to it. */
const ROUTES = {
  *alone(wait) {
    return yield wait;
  },
  *"in a call"(wait) {
    return yield call(wait);
  },
  *"in all"(wait) {
    return (yield all([wait, after(1)]))[0];
  },
  *"in a race"(wait) {
    return (yield race([forever(), wait])).value;
  },
  *"in nested combinators"(wait) {
    return (yield timeout(9, all([wait])))[0];
  },
  *"in a joined fork"(wait) {
    const forked = yield fork(wait);
    yield;
    return yield forked;
  },
  *"in a fork joined as a branch"(wait) {
    return yield timeout(9, yield fork(wait));
  },
};

for (const [how, take] of Object.entries(ROUTES)) {
  for (const status of ["done", "failed", "stopped"]) {
    scenario(`a permit held ${how} goes back once its holder is ${status}`, (context) => {
      const { runner, update, takeErrors } = context;
      const [doors, through] = [runner.createSemaphore(1), runner.createEvent()];
      const holder = runner.start(function* () {
        yield* take(doors.hold());
        yield through.wait();
        if (status === "failed") throw new Error("boom");
      });
      update(3);
      assert.equal(freeIn(doors), 0);
      if (status === "stopped") holder.stop();
      through.fire();
      update();
      assert.deepEqual([holder.status, freeIn(doors)], [status, 1]);
      assert.equal(takeErrors().length, status === "failed" ? 1 : 0);
    });
  }

  scenario(`a permit held ${how} can be released early, but only once`, async (context) => {
    const doors = context.runner.createSemaphore(1);
    await context.run(function* () {
      const permit = yield* take(doors.hold());
      permit[Symbol.dispose]();
      assert.equal(freeIn(doors), 1);
      permit.release();
    });
    assert.equal(freeIn(doors), 1);
  });

  scenario(`a stop at any moment of a hold ${how} loses no permit`, ({ runner, update }) => {
    for (let frames = 0; frames < 4; frames++) {
      const doors = runner.createSemaphore(0);
      const holder = runner.start(function* () {
        yield* take(doors.hold());
        yield* forever();
      });
      update();
      doors.release();
      update(frames);
      holder.stop();
      assert.equal(freeIn(doors), 1, `after ${frames} frames`);
    }
  });

  scenario(`an item received ${how} does not go back`, async ({ runner, run }) => {
    const channel = runner.createChannel({ capacity: 1 });
    channel.trySend("letter");
    assert.equal(await run(take, channel.receive()), "letter");
    assert.equal(channel.tryReceive(), undefined);
  });
}

scenario("a stopped holder's permit goes to the next in line", ({ runner, update, log }) => {
  const doors = runner.createSemaphore(1);
  const handles = [..."abc"].map((name) =>
    runner.start(function* () {
      yield doors.hold();
      log.push(name);
      yield* guarded(log, `${name} left`);
    }),
  );
  update();
  handles[1].stop();
  handles[0].stop();
  update();
  assert.deepEqual(log, ["a", "a left", "c"]);
});

scenario("a permit from acquire stays taken after the end", async ({ runner, run }) => {
  const doors = runner.createSemaphore(1);
  await run(logged, [], doors.acquire());
  assert.equal(freeIn(doors), 0);
});

scenario("a holder may end after its semaphore has closed", async ({ runner, run }) => {
  const doors = runner.createSemaphore(1);
  await run(function* () {
    yield doors.hold();
    doors.close();
  });
});

for (const status of ["done", "stopped"]) {
  scenario(`what unjoined forks took goes back once their owner is ${status}`, (context) => {
    const { runner, update } = context;
    const channel = runner.createChannel({ capacity: 3 });
    const doors = runner.createSemaphore(2);
    for (const item of "abc") channel.trySend(item);
    const owner = runner.start(function* () {
      for (const wait of [channel.receive(), timeout(9, channel.receive())]) yield fork(wait);
      for (const wait of [doors.hold(), doors.acquire()]) yield fork(wait);
      yield* after(2);
    });
    update();
    assert.deepEqual([channel.count, freeIn(doors)], [1, 0]);
    if (status === "stopped") owner.stop();
    update(2);
    const items = [1, 2, 3, 4].map(() => channel.tryReceive()?.value);
    assert.deepEqual([owner.status, items, freeIn(doors)], [status, [..."abc", undefined], 2]);
  });
}

for (const when of ["before", "after"]) {
  scenario(`reading a fork's result ${when} its item comes receives it`, async (context) => {
    const { runner, update } = context;
    const channel = runner.createChannel({ capacity: 1 });
    let forked;
    const owner = runner.start(function* () {
      forked = yield fork(channel.receive());
      yield* forever();
    });
    update();
    const early = when === "before" ? forked.result : undefined;
    channel.trySend("letter");
    update();
    const result = early ?? forked.result;
    owner.stop();
    assert.deepEqual([await result, channel.tryReceive()], ["letter", undefined]);
  });
}

scenario(
  "an item that has gone back is not also given by its fork",
  async ({ runner, run, log }) => {
    const channel = runner.createChannel({ capacity: 1 });
    channel.trySend("letter");
    const [forked] = await run(function* () {
      const handles = [yield fork(channel.receive())];
      yield;
      return handles;
    });
    for (const wait of [forked, all([forked]), race([forked]), timeout(9, forked)]) {
      await run(logged, log, wait);
    }
    assert.deepEqual(log, Array(4).fill("StoppedError"));
    await assert.rejects(forked.result, StoppedError);
    assert.deepEqual(channel.tryReceive(), { value: "letter" });
  },
);

for (const when of ["before", "after"]) {
  scenario(
    `an item goes back from a stopped all that joined its fork ${when} it came`,
    (context) => {
      const { runner, update } = context;
      const channel = runner.createChannel({ capacity: 1 });
      const owner = runner.start(function* () {
        const forked = yield fork(channel.receive());
        if (when === "after") yield* after(2);
        yield all([forked, forever()]);
      });
      update();
      channel.trySend("letter");
      update(3);
      assert.equal(channel.count, 0);
      owner.stop();
      assert.deepEqual(channel.tryReceive(), { value: "letter" });
    },
  );
}
