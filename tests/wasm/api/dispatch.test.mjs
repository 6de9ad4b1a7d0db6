// `waitForEvent` runs its waiter inside the dispatch, or keeps the event until the waiter can run.
import assert from "node:assert/strict";
import { EventEmitter, getEventListeners } from "node:events";
import { all, call, race, spawn, timeout, waitForEvent } from "framewise";
import { each, forever, logged, scenario } from "./support.mjs";

/** Each gives a source, and a function that sends it an event and returns that. */
const SOURCES = {
  "a target"() {
    const source = new EventTarget();
    return [source, (type, id) => sent(type, id, (event) => source.dispatchEvent(event))];
  },
  "an emitter"() {
    const source = new EventEmitter();
    return [source, (type, id) => sent(type, id, (event) => source.emit(type, event))];
  },
};

function sent(type, id, dispatch) {
  const event = Object.assign(new Event(type, { cancelable: true }), { id });
  dispatch(event);
  return event;
}

const WAITS = {
  alone: (wait) => wait,
  "in a call": (wait) => call(wait),
  "in all": (wait) => all([wait]),
  "in a race": (wait) => race([forever(), wait]),
  "in a timeout": (wait) => timeout(9, wait),
};

/** Each holds a waiter back, and returns how to let it go. */
const PAUSES = {
  coroutine({ handle }) {
    handle.pause();
    return () => handle.resume();
  },
  scope({ scope }) {
    scope.pause();
    return () => scope.resume();
  },
};

for (const [kind, create] of Object.entries(SOURCES)) {
  const logIds = (log, source) => each(waitForEvent(source, "key"), ({ id }) => log.push(id));

  for (const [how, waitOn] of Object.entries(WAITS)) {
    scenario(
      `a press and a release within a frame both reach waits ${how}, from ${kind}`,
      ({ runner, update, log }) => {
        const [source, send] = create();
        runner.start(function* () {
          for (;;) {
            yield waitOn(waitForEvent(source, "down"));
            log.push("dragging");
            yield waitOn(waitForEvent(source, "up"));
            log.push("released");
          }
        });
        update();
        for (const type of ["down", "up", "down", "up"]) send(type);
        assert.deepEqual(log, ["dragging", "released", "dragging", "released"]);
        assert.deepEqual([getEventListeners(source, "up"), runner.frame], [[], 1]);
      },
    );
  }

  scenario(`a waiter can prevent the default of ${kind}'s event`, ({ runner, update }) => {
    const [source, send] = create();
    runner.start(function* () {
      (yield waitForEvent(source, "key")).preventDefault();
      (yield race([forever(), waitForEvent(source, "key")])).value.preventDefault();
    });
    update();
    assert.deepEqual(
      [1, 2, 3].map(() => send("key").defaultPrevented),
      [true, true, false],
    );
  });

  scenario(
    `waits that begin in ${kind}'s dispatch ignore that event`,
    ({ runner, update, log }) => {
      const [source, send] = create();
      const [second, spawned] = [[], []];
      runner.start(logIds, log, source);
      runner.start(function* () {
        second.push((yield waitForEvent(source, "key")).id);
        yield spawn(logIds, spawned, source);
        yield* logIds(second, source);
      });
      update();
      for (const id of "abc") send("key", id);
      update();
      assert.deepEqual([log, second, spawned], [[..."abc"], [..."abc"], [..."bc"]]);
      runner.rootScope.stop();
      assert.deepEqual(getEventListeners(source, "key"), []);
    },
  );

  scenario(`only what the waiter starts or wakes runs in ${kind}'s dispatch`, (context) => {
    const { runner, update, log } = context;
    const [source, send] = create();
    const [earlier, bell] = [runner.createEvent(), runner.createEvent()];
    const say = function* (word) {
      log.push(word);
    };
    runner.start(each, earlier.wait(), () => log.push("woken before"));
    runner.start(each, bell.wait(), () => log.push("woken by it"));
    runner.start(function* () {
      yield waitForEvent(source, "key");
      log.push("waiter");
      runner.start(say, "started by it");
      bell.fire();
      yield;
      log.push("next frame");
    });
    update();
    earlier.fire();
    runner.start(say, "started before");
    send("key");
    assert.deepEqual(log.splice(0), ["waiter", "started by it", "woken by it"]);
    update();
    assert.deepEqual(log, ["woken before", "started before", "next frame"]);
  });

  scenario(`${kind}'s event is kept while the runner is running`, ({ runner, update, log }) => {
    const [source, send] = create();
    runner.start(logIds, log, source);
    runner.start(function* () {
      send("key", "a");
      log.push("sent");
    });
    update();
    assert.deepEqual(log, ["sent", "a"]);
  });

  scenario(`an event that a waiter sends to ${kind} is run after it`, ({ runner, update, log }) => {
    const [source, send] = create();
    runner.start(logIds, log, source);
    runner.start(each, waitForEvent(source, "tap"), () => {
      send("key", "a");
      log.push("sent");
    });
    update();
    send("tap");
    assert.deepEqual(log, ["sent", "a"]);
  });

  for (const [what, pause] of Object.entries(PAUSES)) {
    scenario(`${kind}'s event is kept while its waiter's ${what} is paused`, (context) => {
      const { runner, update, log } = context;
      const [source, send] = create();
      const scope = runner.createScope();
      const handle = scope.start(logIds, log, source);
      update();
      const resume = pause({ scope, handle });
      send("key", "a");
      send("key", "b");
      update();
      assert.deepEqual(log, []);
      resume();
      update();
      assert.deepEqual(log, ["a"]);
    });
  }

  scenario(`${kind}'s event is kept while a played runner is paused`, ({ runner, update, log }) => {
    const [source, send] = create();
    runner.start(logIds, log, source);
    update();
    runner.play();
    send("key", "a");
    runner.pause();
    send("key", "b");
    assert.deepEqual(log, ["a"]);
    runner.play();
    update();
    send("key", "c");
    assert.deepEqual(log, [..."abc"]);
  });

  scenario(`a failure in ${kind}'s dispatch goes to onError`, (context) => {
    const { runner, update, log, takeErrors } = context;
    const [source, send] = create();
    const error = new Error("boom");
    runner.start(each, waitForEvent(source, "key"), () => {
      throw error;
    });
    runner.start(logIds, log, source);
    update();
    send("key", "a");
    assert.deepEqual([takeErrors().map((each) => each.error), log], [[error], ["a"]]);
  });

  for (const how of ["stops the next waiter", "disposes of the runner"]) {
    scenario(`a waiter that ${how} ends ${kind}'s dispatch`, ({ runner, update, log }) => {
      const [source, send] = create();
      runner.start(function* () {
        yield waitForEvent(source, "key");
        if (how === "stops the next waiter") next.stop();
        else runner.dispose();
      });
      const next = runner.start(logged, log, waitForEvent(source, "key"));
      update();
      send("key");
      assert.deepEqual([log, next.status, getEventListeners(source, "key")], [[], "stopped", []]);
    });
  }
}

scenario(
  "a wait further up ignores the event that is still bubbling",
  ({ runner, update, log }) => {
    const path = [new EventEmitter(), new EventEmitter()];
    const [button, page] = path;
    const click = (id) => {
      const event = { id, bubbles: true, composedPath: () => path };
      for (const source of path) source.emit("click", event);
    };
    runner.start(function* () {
      log.push(`opened by ${(yield waitForEvent(button, "click")).id}`);
      log.push(`closed by ${(yield waitForEvent(page, "click")).id}`);
    });
    update();
    click("a");
    click("b");
    assert.deepEqual(log, ["opened by a", "closed by b"]);
  },
);

scenario("an emitter may send the same object, or none, twice", ({ runner, update, log }) => {
  const source = new EventEmitter();
  runner.start(each, waitForEvent(source, "key"), (value) => log.push(value));
  update();
  const same = {};
  for (const value of [same, same, undefined, undefined, null]) source.emit("key", value);
  assert.deepEqual(log, [same, same, undefined, undefined, null]);
});
