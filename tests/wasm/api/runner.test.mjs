import assert from "node:assert/strict";
import { test } from "node:test";
import { call, fork, waitForPhase, waitForSeconds } from "framewise";
import { capture } from "../../../tools/toolchain/process.mjs";
import { after, collectUntil, forever, guarded, logged, scenario } from "./support.mjs";

/** Puts a virtual display in place of the missing one. */
function virtualDisplay(t) {
  const requests = new Set();
  globalThis.requestAnimationFrame = (callback) => requests.add(callback) && callback;
  globalThis.cancelAnimationFrame = (callback) => requests.delete(callback);
  t.after(() => {
    delete globalThis.requestAnimationFrame;
    delete globalThis.cancelAnimationFrame;
  });
  return {
    requests,
    show(...times) {
      for (const time of times) {
        const due = [...requests];
        requests.clear();
        for (const callback of due) callback(time);
      }
    },
  };
}

function* logDeltas(runner, log) {
  for (; ; yield) log.push(runner.deltaTime);
}

scenario(
  "play takes dt from animation frames, and caps it",
  ({ t, runner, log }) => {
    const display = virtualDisplay(t);
    runner.start(logDeltas, runner, log);
    runner.play();
    runner.play();
    display.show(5000, 5125, 60_000);
    assert.deepEqual([log, display.requests.size, runner.isPlaying], [[0, 0.125, 0.25], 1, true]);
  },
  { maxDeltaTime: 0.25 },
);

scenario(
  "pause asks for no more frames, and the time spent paused does not count",
  ({ t, runner, log }) => {
    const display = virtualDisplay(t);
    runner.start(logDeltas, runner, log);
    runner.play();
    display.show(0);
    runner.pause();
    assert.deepEqual([display.requests.size, runner.isPlaying], [0, false]);
    runner.play();
    display.show(9000, 9500);
    assert.deepEqual(log, [0, 0, 0.1]);
  },
);

scenario("pausing and playing from a coroutine leaves one loop", ({ t, runner }) => {
  const display = virtualDisplay(t);
  runner.start(function* () {
    for (; ; yield) {
      runner.pause();
      runner.play();
    }
  });
  runner.play();
  display.show(0, 16, 32);
  assert.deepEqual([runner.frame, display.requests.size], [3, 1]);
});

scenario("an empty runner asks for no frames, and a start wakes it", ({ t, runner }) => {
  const display = virtualDisplay(t);
  runner.play();
  for (const time of [0, 1000]) {
    assert.equal(display.requests.size, 0);
    const handle = runner.createScope().start(after, 0);
    display.show(time);
    assert.equal(handle.status, "done");
  }
  assert.deepEqual([display.requests.size, runner.time], [0, 0]);
});

scenario(
  "play takes fixed steps inside each update, and runs the late phase after it",
  ({ t, runner, log }) => {
    const display = virtualDisplay(t);
    for (const phase of ["late", "fixed"]) {
      runner.start(function* () {
        for (;;) {
          yield waitForPhase(phase);
          log.push(`${phase} ${runner.frame}`);
        }
      });
    }
    runner.play();
    display.show(0, 16, 48);
    assert.deepEqual(log, ["late 1", "late 2", "fixed 3", "fixed 3", "late 3"]);
  },
);

test("without animation frames a timer plays, and Node exits once the runner is empty", async () => {
  const program = `
    import { createRunner, waitForFrames } from "framewise";
    const runner = await createRunner();
    runner.play();
    await runner.start(waitForFrames(2)).result;
    console.log(runner.frame);`;
  const printed = await capture(process.execPath, ["--input-type=module", "-e", program], {
    timeout: 60_000,
  });
  assert.equal(printed, "3\n");
});

scenario(
  "dispose stops everything, and all that follows is harmless",
  async ({ t, runner, update, log }) => {
    const display = virtualDisplay(t);
    const [scope, channel, event] = [
      runner.createScope(),
      runner.createChannel(),
      runner.createEvent(),
    ];
    const handle = runner.start(function* () {
      try {
        yield* forever();
      } finally {
        log.push(runner.start(forever).status);
      }
    });
    runner.play();
    update(2, 1);
    runner[Symbol.dispose]();
    runner.dispose();
    update();
    runner.play();
    assert.deepEqual(
      [log, handle.status, handle.stop(), runner.count, display.requests.size],
      [["stopped"], "stopped", false, 0, 0],
    );
    assert.deepEqual([runner.time, runner.frame], [2, 2]);
    assert.deepEqual(
      [scope.isDisposed, channel.isClosed, event.fire(), runner.snapshot().slots],
      [true, true, 0, []],
    );
    for (const late of [
      runner.start(forever),
      scope.start(forever),
      runner.createScope().start(forever),
    ]) {
      assert.deepEqual([late.status, late.isRunning], ["stopped", false]);
      await assert.rejects(late.result, { name: "StoppedError" });
    }
  },
);

scenario(
  "from a coroutine, dispose takes effect when the update returns",
  ({ runner, update, log }) => {
    runner.start(function* () {
      runner.dispose();
      yield* guarded(log, "cleaned up");
    });
    runner.start(logged, log, after(0, "still runs"));
    update();
    assert.deepEqual([log, runner.count], [["still runs", "cleaned up"], 0]);
  },
);

scenario(
  "a snapshot is plain data about every slot, and the free list in order",
  ({ runner, update }) => {
    const [first, second] = [runner.start(forever), runner.start(forever)];
    runner.start(function* parent() {
      yield fork(after, 0);
      yield call(function* child() {
        yield waitForSeconds(2);
      });
    });
    update(2, 0.5);
    first.stop();
    second.stop();
    const snapshot = runner.snapshot();
    assert.deepEqual(JSON.parse(JSON.stringify(structuredClone(snapshot))), snapshot);
    assert.deepEqual(
      [snapshot.frame, snapshot.time, snapshot.count, snapshot.freeList.slice(0, 2)],
      [2, 1, 2, [1, 0]],
    );
    assert.deepEqual(
      snapshot.slots
        .slice(0, 4)
        .map(({ index, generation, state, name, status }) => [
          index,
          generation,
          state,
          name,
          status,
        ]),
      [
        [0, 2, "free", null, null],
        [1, 2, "free", null, null],
        [2, 1, "waiting", "parent", "running"],
        [3, 1, "kept", "after", "done"],
      ],
    );
    const parent = { index: 2, generation: 1 };
    assert.deepEqual(snapshot.slots[2].awaiting, { index: 4, generation: 1 });
    assert.deepEqual(snapshot.slots[4], {
      index: 4,
      generation: 1,
      state: "waiting",
      name: "child",
      frameType: "generator",
      status: "running",
      waitingFor: "1 s of 2 s",
      parent,
      owner: parent,
      awaiting: null,
      scope: { index: 0, generation: 1 },
      resumes: 1,
      stackSize: 0,
      stackUsed: 0,
    });
  },
);

scenario(
  "a snapshot survives the growth of memory in the middle of an update",
  ({ runner, update }) => {
    const { memory } = runner[Symbol.for("framewise.engine")];
    runner.start(function* crowd() {
      for (let i = 0; i < 50_000; i++) runner.start(forever);
    });
    const bystander = runner.start(after, 0);
    const old = runner.snapshot();
    const copy = structuredClone(old);
    const { buffer } = memory;
    update();
    assert.equal(buffer.byteLength, 0);
    assert.deepEqual([old, bystander.status], [copy, "done"]);
    assert.equal(runner.snapshot().slots.filter(({ name }) => name === "forever").length, 50_000);
  },
);

scenario(
  "a disposed runner's memory is collected, though all that it made is kept",
  async ({ runner, update }) => {
    const engine = runner[Symbol.for("framewise.engine")];
    const memory = new WeakRef(engine.memory);
    const pending = new Promise(() => {});
    const kept = [
      engine.exports,
      runner.start(logged, [], pending),
      runner.createScope(),
      runner.createChannel(),
      runner.createTicker(1),
    ];
    update();
    runner.dispose();
    assert.ok(await collectUntil(() => !memory.deref()));
    assert.equal(kept[1].status, "stopped");
  },
);

scenario("a result is let go with its handle", async ({ runner, update }) => {
  const result = new WeakRef({});
  runner.start(after, 0, result.deref());
  update();
  assert.ok(await collectUntil(() => !result.deref()));
});

scenario(
  "a channel that nobody holds gives its memory back, unless it is waited on",
  async ({ runner, update }) => {
    const { memory } = runner[Symbol.for("framewise.engine")];
    const waiter = runner.start(function* () {
      yield runner.createChannel().receive();
    });
    update();
    for (let i = 0; i < 10; i++) {
      const channel = new WeakRef(runner.createChannel({ capacity: 2 ** 20 }));
      assert.ok(await collectUntil(() => !channel.deref()));
    }
    update();
    assert.ok(memory.buffer.byteLength < 20 * 2 ** 20, `${memory.buffer.byteLength} bytes`);
    assert.ok(waiter.isRunning);
  },
);
