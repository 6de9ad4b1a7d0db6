import assert from "node:assert/strict";
import { ClosedError, waitForSeconds } from "framewise";
import { after, deferred, logged, scenario, waitingFor } from "./support.mjs";

scenario(
  "an event wakes those waiting now, each with the value that woke it",
  ({ runner, update, log }) => {
    const event = runner.createEvent({ name: "door" });
    assert.equal(event.fire("too soon"), 0);
    const handle = runner.start(logged, log, event.wait());
    runner.start(logged, log, event.wait());
    update();
    assert.match(waitingFor(runner, handle), /event `door`/);
    assert.deepEqual([event.fire("first"), event.fire("second")], [2, 0]);
    update();
    assert.deepEqual(log, ["first", "first"]);
  },
);

scenario("closing throws into every wait, now and later", ({ runner, update, log }) => {
  const [event, semaphore, empty, full] = [
    runner.createEvent(),
    runner.createSemaphore(0),
    runner.createChannel(),
    runner.createChannel(),
  ];
  const waits = [event.wait(), semaphore.acquire(), empty.receive(), full.send(1)];
  for (const wait of waits) runner.start(logged, log, wait);
  update();
  for (const each of [event, semaphore, empty, full, event]) each.close();
  for (const wait of waits) runner.start(logged, log, wait);
  update();
  assert.deepEqual(log, Array(8).fill("ClosedError"));
  assert.deepEqual([event.fire(), semaphore.tryAcquire(), empty.isClosed], [0, false, true]);
  assert.throws(() => full.trySend(1), ClosedError);
});

scenario(
  "a buffered channel carries any value in order, and is drained after it closes",
  ({ runner, update, log }) => {
    const channel = runner.createChannel({ capacity: 2, name: "jobs" });
    const items = [{ job: 1 }, undefined, "three"];
    const sender = runner.start(function* () {
      for (const item of items) yield channel.send(item);
      channel.close();
    });
    update();
    assert.deepEqual(
      [channel.count, waitingFor(runner, sender)],
      [2, "channel `jobs`: send, full"],
    );
    assert.equal(channel.tryReceive().value, items[0]);
    update();
    for (let i = 0; i < 3; i++) runner.start(logged, log, channel.receive());
    update();
    assert.deepEqual([log, channel.tryReceive()], [[undefined, "three", "ClosedError"], undefined]);
  },
);

scenario("a rendezvous holds its sender until the item is received", ({ runner, update, log }) => {
  const channel = runner.createChannel();
  assert.equal(channel.trySend("nobody"), false);
  const sender = runner.start(channel.send("hello"));
  update(3);
  assert.ok(sender.isRunning);
  runner.start(logged, log, channel.receive());
  update();
  assert.deepEqual([log, sender.status], [["hello"], "done"]);
});

scenario("an item that was received survives the stop of its sender", ({ runner, update, log }) => {
  const channel = runner.createChannel();
  const [served, withdrawn] = ["served", "withdrawn"].map((item) =>
    runner.start(channel.send(item)),
  );
  update();
  withdrawn.stop();
  runner.start(function* () {
    log.push(yield channel.receive());
    served.stop();
  });
  update();
  assert.deepEqual([log, channel.tryReceive()], [["served"], undefined]);
});

scenario(
  "stopping a waiter that has been woken loses no item and no permit",
  ({ runner, update, log }) => {
    const channel = runner.createChannel();
    const semaphore = runner.createSemaphore(0);
    const waits = [channel.receive(), semaphore.acquire()];
    const first = waits.map((wait) => runner.start(logged, [], wait));
    for (const wait of waits) runner.start(logged, log, wait);
    update();
    assert.ok(channel.trySend("item"));
    semaphore.release();
    for (const handle of first) handle.stop();
    update();
    assert.deepEqual(log, ["item", undefined]);
  },
);

scenario(
  "a semaphore serves in order of arrival, passing over the paused",
  ({ runner, update, log }) => {
    const semaphore = runner.createSemaphore(1);
    const [, second] = ["a", "b", "c"].map((name) =>
      runner.start(function* () {
        yield semaphore.acquire();
        try {
          log.push(name);
          yield* after(2);
        } finally {
          semaphore.release();
        }
      }),
    );
    update();
    second.pause();
    assert.equal(semaphore.tryAcquire(), false);
    update(3);
    second.resume();
    update(5);
    assert.deepEqual(
      [log, semaphore.tryAcquire(), semaphore.tryAcquire()],
      [["a", "c", "b"], true, false],
    );
  },
);

scenario("the new tenants of stopped waiters' slots notice nothing", ({ runner, update, log }) => {
  const event = runner.createEvent();
  const channel = runner.createChannel({ capacity: 1 });
  const waiters = [waitForSeconds(1), event.wait(), channel.receive()].map((wait) =>
    runner.start(wait),
  );
  update();
  for (const waiter of waiters) waiter.stop();
  const tenants = waiters.map(() => runner.start(logged, log, deferred().promise));
  update();
  event.fire();
  channel.trySend("item");
  update(3, 1);
  assert.deepEqual(tenants.map(({ index }) => index).sort(), [0, 1, 2]);
  assert.deepEqual([log, channel.count, runner.count], [[], 1, 3]);
});

scenario("wrong sizes are refused, and one too large for memory harms nothing", ({ runner }) => {
  assert.throws(() => runner.createChannel(4), /expected an object, but got 4/);
  assert.throws(() => runner.createChannel({ capacity: -1 }), /capacity/);
  assert.throws(() => runner.createSemaphore(), /createSemaphore/);
  assert.throws(() => runner.createChannel({ capacity: 2 ** 31 - 1 }), /out of memory/);
  assert.ok(runner.createChannel({ capacity: 1 }).trySend(1));
});
