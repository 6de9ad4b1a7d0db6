// Hosts that differ from a plain page: Vue, a test's stand-ins, and runtimes that lack something.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { call, waitForPhase, waitForSeconds } from "framewise";
import { reactive, ref } from "vue";
import { after, forever, scenario, waitingFor } from "./support.mjs";

scenario("all that a runner gives can be kept in Vue's state", async ({ runner, update }) => {
  const held = ref(runner).value;
  const state = reactive({
    scope: held.createScope(),
    event: held.createEvent(),
    channel: held.createChannel({ capacity: 1 }),
    semaphore: held.createSemaphore(1),
    ticker: held.createTicker(0.01),
    budget: held.createBudget(1),
    wait: call(after, 1, "result"),
  });
  state.handle = state.scope.start(function* () {
    yield state.channel.send(1);
    yield state.semaphore.acquire();
    yield state.ticker.wait();
    yield state.budget.wait();
    state.event.fire();
    return yield state.wait;
  });
  update(5);
  assert.equal(await state.handle.result, "result");
});

/** Stand-ins for `requestAnimationFrame`, as tests write them. */
const STAND_INS = {
  "gives no time": (callback) => setTimeout(callback, 16),
  "calls back at once": (callback) => callback(0),
};

for (const [how, standIn] of Object.entries(STAND_INS)) {
  scenario(`play works under a requestAnimationFrame that ${how}`, ({ runner, t }) => {
    let now = 0;
    t.mock.timers.enable();
    t.mock.method(performance, "now", () => now);
    globalThis.requestAnimationFrame = standIn;
    t.after(() => delete globalThis.requestAnimationFrame);
    const handle = runner.start(waitForSeconds(0.1));
    runner.play();
    for (now = 20; now <= 120; now += 20) {
      assert.equal(handle.status, "running");
      t.mock.timers.tick(20);
    }
    assert.equal(handle.status, "done");
  });
}

scenario(
  "a finally block can start work in the root while its scope stops",
  ({ runner, update }) => {
    for (const how of ["stop", "dispose"]) {
      const scope = runner.createScope();
      let fade;
      scope.start(function* () {
        try {
          yield forever();
        } finally {
          fade = runner.rootScope.start(after, 1);
        }
      });
      update();
      scope[how]();
      update(2);
      assert.equal(fade.status, "done");
    }
  },
);

scenario("inspection tells of a phase that the loop has never run", ({ runner, update }) => {
  runner.runPhase("late");
  const [fixed, late, own] = ["fixed", "late", 7].map((phase) => runner.start(waitForPhase(phase)));
  update();
  assert.equal(waitingFor(runner, own), "phase 7, which has never been run");
  assert.equal(waitingFor(runner, fixed), "fixed phase");
  assert.equal(waitingFor(runner, late), "late phase");
});

/** Loads the package where there are only the language's own globals. */
async function loadInBareRealm(options) {
  const module = { exports: {} };
  const code = await readFile(createRequire(import.meta.url).resolve("framewise"), "utf8");
  runInNewContext(code, { module, exports: module.exports }, options);
  return module.exports;
}

test("a runner needs no global beyond the language's and WebAssembly", async () => {
  const runner = await (await loadInBareRealm()).createRunner();
  const { result } = runner.start(after, 0, "done");
  runner.update(1);
  assert.equal(await result, "done");
});

test("a host that compiles no WebAssembly is not taken for a page with a policy", async () => {
  // V8 refuses in these words for Cloudflare's runtime too.
  const framewise = await loadInBareRealm({ contextCodeGeneration: { wasm: false } });
  const isExplained = ({ message }) => {
    assert.match(message, /compiles none at run time.*Cloudflare.*disallowed by embedder/);
    assert.doesNotMatch(message, /Security|unsafe-eval/);
    return true;
  };
  await assert.rejects(framewise.createRunner(), isExplained);
  assert.throws(framewise.createRunnerSync, isExplained);
});
