// A permit from `hold` goes back as its coroutine ends, so it is no use as that coroutine's result.
import assert from "node:assert/strict";
import { call, fork, spawn, timeout } from "framewise";
import { scenario } from "./support.mjs";

function* lock(semaphore) {
  return yield semaphore.hold();
}

const LOSING_WAYS = {
  *"an awaited helper"(semaphore) {
    yield call(lock, semaphore);
  },
  *"a spawned wait"(semaphore) {
    yield yield spawn(semaphore.hold());
  },
};

for (const [way, take] of Object.entries(LOSING_WAYS)) {
  scenario(`a permit that ${way} returns is reported, and goes back once`, async (context) => {
    const { runner, run, takeErrors } = context;
    const semaphore = runner.createSemaphore(1);
    await run(take, semaphore);
    const errors = takeErrors();
    assert.equal(errors.length, 1);
    assert.match(errors[0].error.message, /returned a permit from hold\(\), which went back/);
    assert.deepEqual([semaphore.tryAcquire(), semaphore.tryAcquire()], [true, false]);
  });
}

const KEEPING_WAYS = {
  "yield* of a helper": lock,
  *"a forked wait"(semaphore) {
    yield yield fork(semaphore.hold());
  },
  *"a timeout"(semaphore) {
    yield timeout(1, semaphore.hold());
  },
};

for (const [way, take] of Object.entries(KEEPING_WAYS)) {
  scenario(
    `a permit that comes through ${way} is held until its receiver ends`,
    async (context) => {
      const { runner, run } = context;
      const semaphore = runner.createSemaphore(1);
      const wasFree = await run(function* () {
        yield* take(semaphore);
        return semaphore.tryAcquire();
      });
      assert.equal(wasFree, false);
      assert.equal(semaphore.tryAcquire(), true);
    },
  );
}

scenario("a permit that has been released may be returned", async ({ runner, run }) => {
  const semaphore = runner.createSemaphore(1);
  await run(function* () {
    const permit = yield semaphore.hold();
    permit.release();
    return permit;
  });
  assert.deepEqual([semaphore.tryAcquire(), semaphore.tryAcquire()], [true, false]);
});
