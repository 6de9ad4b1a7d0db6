// The signal of `waitForPromise` stays with its coroutine after the promise has settled.
import assert from "node:assert/strict";
import { all, call, fork, race, spawn, timeout, waitForPromise } from "framewise";
import { forever, scenario, settle } from "./support.mjs";

/** A request whose promise gives a response at once, as `fetch` does before the body arrives. */
function download() {
  const request = { response: {} };
  request.wait = waitForPromise(async (signal) => {
    request.signal = signal;
    return request.response;
  });
  return request;
}

async function letItSettle(update) {
  update();
  await settle();
  update(2);
}

function* load(wait) {
  return yield wait;
}

const ROUTES = {
  alone: (wait) => wait,
  "in a call": (wait) => call(wait),
  "in a child that returns": (wait) => load(load(wait)),
  "in all": (wait) => all([wait]),
  "in a race": (wait) => race([forever(), wait]),
  "in a timeout": (wait) => timeout(9, wait),
  "in a fork": (wait) => fork(wait),
  "in a spawn": (wait) => spawn(load, wait),
};

for (const [how, route] of Object.entries(ROUTES)) {
  for (const [status, isAborted] of [
    ["stopped", true],
    ["failed", true],
    ["done", false],
  ]) {
    scenario(
      `a request that has settled ${how} is ${isAborted ? "aborted" : "left"} once its owner is ${status}`,
      async ({ runner, update, takeErrors }) => {
        const request = download();
        const body = runner.createEvent();
        const owner = runner.start(function* () {
          yield route(request.wait);
          yield body.wait();
          if (status === "failed") throw new Error("bad body");
        });
        await letItSettle(update);
        assert.equal(request.signal.aborted, false);
        if (status === "stopped") owner.stop();
        body.fire();
        update();
        assert.deepEqual([owner.status, request.signal.aborted], [status, isAborted]);
        assert.equal(takeErrors().length, status === "failed" ? 1 : 0);
      },
    );
  }
}

for (const what of ["scope", "runner"]) {
  scenario(`disposing of the ${what} aborts every settled request`, async ({ runner, update }) => {
    const requests = Array.from({ length: 20 }, download);
    const scope = runner.createScope();
    scope.start(function* () {
      yield all(requests.map(({ wait }) => wait));
      yield* forever();
    });
    await letItSettle(update);
    assert.ok(requests.every(({ signal }) => !signal.aborted));
    ({ scope, runner })[what].dispose();
    assert.ok(requests.every(({ signal }) => signal.aborted));
  });
}

scenario(
  "a request is aborted if it has settled and its waiter has yet to run",
  async (context) => {
    const request = download();
    const owner = context.runner.start(load, request.wait);
    context.update();
    await settle();
    owner.stop();
    assert.equal(request.signal.aborted, true);
  },
);

scenario("a timeout on the body aborts the request", async ({ runner, update, log }) => {
  const request = download();
  function* fetchAll() {
    yield request.wait;
    yield new Promise(() => {});
  }
  runner.start(function* () {
    try {
      yield timeout(1, fetchAll());
    } catch (error) {
      log.push(error.name, request.signal.aborted);
    }
  });
  await letItSettle(update);
  update(1, 1);
  assert.deepEqual(log, ["TimeoutError", true]);
});
