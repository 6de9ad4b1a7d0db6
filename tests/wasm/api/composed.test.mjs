// Waits inside combinators lose nothing.
import assert from "node:assert/strict";
import { all, ClosedError, call, named, race, timeout, waitForSeconds, withFrame } from "framewise";
import { after, failAfter, forever, logged, scenario, thrownBy } from "./support.mjs";

function drain(channel) {
  const items = [];
  for (let next = channel.tryReceive(); next; next = channel.tryReceive()) items.push(next.value);
  return items;
}

function filled(runner, ...items) {
  const channel = runner.createChannel({ capacity: 3 });
  for (const item of items) channel.trySend(item);
  return channel;
}

scenario("a race of receives under timeouts takes one item", async ({ runner, run }) => {
  const [a, b] = [filled(runner, "a"), filled(runner, { b: 1 }, { b: 2 })];
  const winner = await run(race([timeout(5, a.receive()), timeout(5, b.receive())]));
  assert.deepEqual(winner, { index: 0, value: "a" });
  assert.deepEqual([drain(a), drain(b)], [[], [{ b: 1 }, { b: 2 }]]);
});

scenario("a job whose receive loses to an event stays queued", ({ runner, log, update }) => {
  const [jobs, skip] = [runner.createChannel(), runner.createEvent()];
  runner.start(logged, log, race([timeout(5, named(jobs.receive(), "work")), skip.wait()]));
  update();
  jobs.trySend("job");
  skip.fire();
  update();
  assert.deepEqual(log, [{ index: 1, value: undefined }]);
  assert.deepEqual(drain(jobs), ["job"]);
});

scenario(
  "the items of a failed all go back in order, after a close too",
  async ({ runner, run }) => {
    const channel = filled(runner, 1, 2, 3);
    channel.close();
    const error = new Error("no");
    const three = all([channel.receive(), call(channel.receive()), failAfter(1, error)]);
    assert.equal(await run(thrownBy, three), error);
    assert.deepEqual(await run(all([channel.receive(), all([channel.receive()])])), [1, [2]]);
    assert.equal(await run(channel.receive()), 3);
    assert.ok((await run(thrownBy, race([channel.receive()]))) instanceof ClosedError);
  },
);

scenario("a delivered item outlives its stopped sender and receiver", ({ runner, update }) => {
  const channel = runner.createChannel();
  const sender = runner.start(channel.send("parcel"));
  const receiver = runner.start(
    all([
      channel.receive(),
      call(function* () {
        sender.stop();
        yield;
      }),
    ]),
  );
  update();
  receiver.stop();
  assert.equal(sender.status, "stopped");
  assert.deepEqual(drain(channel), ["parcel"]);
});

scenario("a permit returns if its waiter is stopped as it is served", ({ runner, update }) => {
  const [gate, alarm] = [runner.createSemaphore(0), runner.createEvent()];
  const waiter = runner.start(timeout(5, gate.acquire()));
  runner.start(function* () {
    yield alarm.wait();
    waiter.stop();
  });
  update();
  gate.release();
  alarm.fire();
  update();
  assert.equal(waiter.status, "stopped");
  assert.deepEqual([gate.tryAcquire(), gate.tryAcquire()], [true, false]);
});

scenario(
  "a send received at the moment of its deadline does not time out",
  ({ runner, log, update }) => {
    const channel = runner.createChannel();
    runner.start(logged, log, timeout(1, channel.send("x")));
    runner.start(function* () {
      yield waitForSeconds(1);
      log.push(yield channel.receive());
    });
    update(2, 1);
    assert.deepEqual(log, ["x", undefined]);
  },
);

scenario("only one of two rival sends is delivered", async ({ runner, run }) => {
  const [a, b] = [filled(runner), filled(runner)];
  assert.equal((await run(race([timeout(5, a.send(1)), timeout(5, b.send(2))]))).index, 0);
  assert.deepEqual([drain(a), drain(b)], [[1], []]);
});

scenario(
  "a handle that fails at the moment of the deadline throws its error",
  ({ runner, log, update }) => {
    const handle = runner.start(function* () {
      yield waitForSeconds(1);
      throw new RangeError("late");
    });
    runner.start(logged, log, timeout(1, handle));
    update(2, 1);
    assert.deepEqual(log, ["RangeError"]);
  },
);

scenario(
  "a handle that fails before its branch has run is received, not reported",
  ({ runner, log, update }) => {
    runner.start(function* () {
      yield* logged(log, race([after(0, "overtaker"), handle]));
    });
    const handle = runner.start(failAfter, 0, new RangeError("early"));
    update();
    assert.deepEqual(log, ["RangeError"]);
  },
);

for (const [way, wrap] of Object.entries({
  call,
  all: (task) => all([task]),
  race: (task) => race([task, forever()]),
  timeout: (task) => timeout(1, task),
})) {
  scenario(
    `a failure whose frame stops its receiver in ${way} is reported`,
    ({ runner, log, update, takeErrors }) => {
      const error = new Error("lost");
      const type = { name: "treacherous", destroy: () => receiver.stop() };
      const receiver = runner.start(logged, log, wrap(withFrame(failAfter(1, error), type)));
      update(2);
      assert.deepEqual(log, []);
      const reports = takeErrors();
      assert.equal(reports.length, 1);
      assert.equal(reports[0].error, error);
    },
  );
}

scenario("receivers that are resumed backwards are served in order", ({ runner, log, update }) => {
  const channel = filled(runner);
  const receivers = [..."ABC"].map((name) =>
    runner.start(function* () {
      log.push(name + (yield channel.receive()));
    }),
  );
  update();
  for (const receiver of receivers) receiver.pause();
  for (const item of [1, 2, 3]) channel.trySend(item);
  update();
  for (const receiver of receivers.reverse()) receiver.resume();
  update();
  assert.deepEqual(log, ["A1", "B2", "C3"]);
});

scenario(
  "5,000 generators that each stop the next all end in the first stop",
  ({ runner, log, update }) => {
    const handles = Array.from({ length: 5000 }, (_, index) =>
      runner.start(function* () {
        try {
          yield* forever();
        } finally {
          log.push(index);
          handles[index + 1]?.stop();
        }
      }),
    );
    update();
    handles[0].stop();
    assert.deepEqual(log, [...handles.keys()]);
    assert.equal(runner.count, 0);
  },
);

scenario("a receive in a custom frame gives its item back too", async ({ runner, run }) => {
  const [a, b] = [filled(runner, "a"), filled(runner, "b")];
  const framed = (channel) => timeout(5, withFrame(channel.receive(), { name: "framed" }));
  assert.deepEqual(await run(race([framed(a), framed(b)])), { index: 0, value: "a" });
  assert.deepEqual([drain(a), drain(b)], [[], ["b"]]);
});

scenario("of nested timeouts that tie, one is thrown and none reported", async ({ run }) => {
  const late = () => race([timeout(1, forever()), forever()]);
  assert.equal((await run(thrownBy, all([late(), late()]))).name, "TimeoutError");
  const deeper = all([race([late()]), race([late()])]);
  assert.equal((await run(thrownBy, deeper)).name, "TimeoutError");
});

scenario("a timeout that ends a coroutine of one's own is its failure", async (scene) => {
  function* late() {
    yield timeout(1, forever());
  }
  const both = all([race([late(), forever()]), race([late(), forever()])]);
  assert.equal((await scene.run(thrownBy, both)).name, "TimeoutError");
  const reported = scene.takeErrors().map(({ error, handle }) => [error.name, handle !== null]);
  assert.deepEqual(reported, [["TimeoutError", true]]);
});
