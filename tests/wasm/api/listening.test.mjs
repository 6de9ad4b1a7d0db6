// `listen`, emitters, and the channels without a limit that carry their events.
import assert from "node:assert/strict";
import { EventEmitter, getEventListeners } from "node:events";
import { all, eager, listen, race, timeout, waitForEvent } from "framewise";
import { forever, logged, scenario } from "./support.mjs";

const SOURCES = {
  target() {
    const source = new EventTarget();
    return [source, (key) => source.dispatchEvent(Object.assign(new Event("key"), { key }))];
  },
  emitter() {
    const source = new EventEmitter();
    return [source, (key) => source.emit("key", { key })];
  },
};

function* logKeys(log, source, options) {
  const keys = yield listen(source, "key", options);
  for (;;) log.push((yield keys.receive()).key);
}

for (const [kind, create] of Object.entries(SOURCES)) {
  scenario(
    `all of a frame's events from a ${kind} arrive, until the end`,
    ({ runner, update, log }) => {
      const [source, press] = create();
      const handle = runner.start(
        eager(logKeys(log, source, { filter: ({ key }) => key !== "x" })),
      );
      [..."abxc"].forEach(press);
      update();
      assert.deepEqual(log, ["a", "b", "c"]);
      handle.stop();
      assert.deepEqual(getEventListeners(source, "key"), []);
    },
  );

  scenario(`waitForEvent gives one event of a ${kind}`, ({ runner, update, log }) => {
    const [source, press] = create();
    runner.start(eager(logged(log, waitForEvent(source, "key"))));
    [..."ab"].forEach(press);
    update();
    assert.deepEqual([log[0].key, getEventListeners(source, "key")], ["a", []]);
  });
}

scenario(
  "events during a pause are dropped, and those before it kept",
  ({ runner, update, log }) => {
    const [source, press] = SOURCES.target();
    const scope = runner.createScope();
    const handle = scope.createScope().start(eager(logKeys(log, source)));
    for (const held of [scope, handle]) {
      press("before");
      held.pause();
      press("during");
      held.resume();
      press("after");
    }
    update();
    assert.deepEqual(log, ["before", "after", "before", "after"]);
  },
);

scenario(
  "as an item of a combinator it lasts as long as the caller",
  async ({ runner, update }) => {
    const source = new EventEmitter();
    let channels;
    const { result } = runner.start(function* () {
      channels = yield all([listen(source, "a"), timeout(1, listen(source, "b"))]);
      return yield race(channels.map((channel) => channel.receive()));
    });
    update(2);
    source.emit("b", 7);
    update();
    assert.deepEqual(await result, { index: 1, value: 7 });
    assert.deepEqual(
      [channels.map(({ isClosed }) => isClosed), source.eventNames()],
      [[true, true], []],
    );
  },
);

scenario("a filter may throw, or stop its own listener", ({ runner, update, log, takeErrors }) => {
  const [source, press] = SOURCES.emitter();
  const filter = ({ key }) => (key === "quit" ? handle.stop() : key.length);
  const handle = runner.start(eager(logKeys(log, source, { filter })));
  [null, "a"].forEach(press);
  update();
  press("quit");
  const [reported, ...more] = takeErrors();
  assert.deepEqual(
    [reported.error.name, reported.handle === handle, more],
    ["TypeError", true, []],
  );
  assert.deepEqual([log, handle.status], [["a"], "stopped"]);
});

scenario(
  "a newcomer hears an emitter that has dropped its listeners",
  ({ runner, update, log }) => {
    const [source, press] = SOURCES.emitter();
    for (let count = 0; count < 20; count++) runner.start(eager(logKeys([], source)));
    assert.equal(source.listenerCount("key"), 1);
    source.removeAllListeners();
    runner.start(eager(logKeys(log, source)));
    press("a");
    update();
    runner.dispose();
    assert.deepEqual([log, source.eventNames()], [["a"], []]);
  },
);

scenario("what cannot be listened to is refused", () => {
  for (const source of [undefined, {}, { on() {} }]) {
    assert.throws(() => listen(source, "a"), /listen: expected an EventTarget, or an emitter/);
  }
  const source = new EventTarget();
  assert.throws(() => listen(source), /listen's type: expected a string/);
  assert.throws(() => listen(source, "a", () => true), /listen: expected options/);
  assert.throws(() => listen(source, "a", { filter: 1 }), /listen's filter: expected a function/);
});

scenario(
  "with a capacity of Infinity a send never waits, and order holds",
  ({ runner, update }) => {
    const channel = runner.createChannel({ capacity: Infinity });
    const received = [];
    runner.start(function* () {
      for (let item = 0; item < 3000; item++) {
        yield channel.send(item);
        // Keeps the ring wrapped round as it grows.
        if (item % 3 === 0) received.push(yield channel.receive());
      }
    });
    update();
    assert.deepEqual([runner.count, channel.count, channel.trySend(3000)], [0, 2000, true]);
    while (channel.count > 0) received.push(channel.tryReceive().value);
    assert.deepEqual(received, [...Array(3001).keys()]);
  },
);

scenario("an unlimited channel takes back a lent item after it has grown", ({ runner, update }) => {
  const channel = runner.createChannel({ capacity: Infinity });
  channel.trySend(0);
  const handle = runner.start(all([channel.receive(), forever()]));
  update();
  for (let item = 1; item < 63; item++) channel.trySend(item);
  handle.stop();
  const items = Array.from({ length: channel.count }, () => channel.tryReceive().value);
  assert.deepEqual(items, [...Array(63).keys()]);
});
