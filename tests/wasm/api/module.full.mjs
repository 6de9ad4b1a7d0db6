import assert from "node:assert/strict";
import { once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import {
  all,
  CoroutineError,
  call,
  createRunner,
  eager,
  fork,
  race,
  spawn,
  timeout,
  waitForSeconds,
} from "framewise";
import { build } from "vite";
import { buildWithCMake } from "../../../tools/toolchain/cmake.mjs";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { launchChromium, openPage, serveFolder } from "../../support/browser.mjs";
import { installLibrary } from "../../support/outside.mjs";
import { after, failAfter, forever, guarded, logged, scenario, thrownBy } from "./support.mjs";

const FW_OK = 0;
const FW_FAILED = 2;
const FW_STOPPED = 3;
const FW_ERROR_STOPPED = -1005;
const FW_ERROR_JS = -1100;

// The prefix stays in one place, so that a second run has nothing to compile.
const prefix = await installLibrary("wasm", join(root, "build/module-tests/prefix"));
const built = await buildWithCMake({
  source: "tests/wasm/api/fixtures/module",
  build: "build/module-tests/modules",
  define: { framewise_DIR: join(prefix, "lib/cmake/framewise") },
  emscripten: true,
});

test("the example project runs", async () => {
  const project = join(root, "build/module-tests/example");
  await cp(join(root, "examples/wasm_module/main.mjs"), join(project, "main.mjs"));
  await cp(join(built, "example/duel.mjs"), join(project, "build/duel.mjs"));
  assert.deepEqual((await capture(process.execPath, ["main.mjs"], { cwd: project })).split("\n"), [
    "The dragon has 60 health.",
    "The dragon has 10 health.",
    "Won in 2 rounds.",
    "The dragon has 500 health.",
    "Error 1: a blow of 270 is against the rules",
    "",
  ]);
  assert.match(await readFile(join(built, "example/duel.d.mts"), "utf8"), /WasmModule/);
  assert.doesNotMatch(
    await readFile(join(project, "build/duel.mjs"), "utf8"),
    /require\(|import\(/,
  );
});

test("a module runs from a Vite build, where the inspector shows both kinds", async (t) => {
  const outDir = join(root, "build/module-tests/page");
  await build({
    root: join(root, "tests/wasm/api/fixtures/module"),
    logLevel: "error",
    resolve: { alias: { "mixed.mjs": join(built, "mixed_O2.mjs") } },
    build: { outDir, emptyOutDir: true },
  });
  const [browser, server] = [await launchChromium(), await serveFolder(outDir)];
  t.after(() => Promise.all([browser.close(), server.close()]));
  const { page, errors } = await openPage(browser, server.url);
  await page.getByRole("tab", { name: "Tree" }).click();
  for (const name of ["ask_from_cpp", "answer"]) {
    await page.getByRole("treeitem").filter({ hasText: name }).first().waitFor();
  }
  assert.deepEqual(errors, []);
});

test("a module runs in a worker, under Node and in a browser", async (t) => {
  const folder = join(root, "build/module-tests/worker");
  await cp(join(root, "tests/wasm/api/fixtures/module/worker.mjs"), join(folder, "worker.mjs"));
  await cp(join(built, "mixed_O2.mjs"), join(folder, "mixed.mjs"));
  await cp(join(root, "web/dist/index.js"), join(folder, "framewise.mjs"));
  await writeFile(join(folder, "index.html"), "<!doctype html><title>A worker</title>");
  assert.deepEqual(await once(new Worker(join(folder, "worker.mjs")), "message"), [5]);

  const [browser, server] = [await launchChromium(), await serveFolder(folder)];
  t.after(() => Promise.all([browser.close(), server.close()]));
  const { page } = await openPage(browser, server.url);
  const answer = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const worker = new globalThis.Worker("worker.mjs", { type: "module" });
        worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
      }),
  );
  assert.equal(answer, 5);
});

function callsFromJavaScript(mixed) {
  mixed("JavaScript starts C by name, and gets the result", async ({ runner, run }) => {
    assert.deepEqual([await run("add", 2, 0.25), runner.frame], [2.25, 30]);
    assert.equal(await run("narrow", 255, 1, -(2 ** 40), 0.5), 1);
    const results = await run(function* () {
      const forked = yield fork("add", 1, 1);
      yield spawn("spin");
      return [
        yield call("add", 2, 2),
        yield forked,
        yield all([call("add", 3, 3), after(1, "js")]),
        yield timeout(1, call("add", 4, 4)),
      ];
    });
    assert.deepEqual([results, runner.count], [[4, 2, [6, "js"], 8], 0]);
  });

  mixed("arguments that do not suit are refused by name", ({ runner }) => {
    assert.throws(
      () => runner.start("add", 1),
      /add\(whole, real\) takes 2 argument\(s\), but got 1/,
    );
    assert.throws(
      () => runner.start("add", 1.5, 0),
      /add's whole: expected a whole number from -2147483648 to 2147483647/,
    );
    assert.throws(() => runner.start("add", 1, "2"), /add's real: expected a number, but got "2"/);
    assert.throws(() => runner.start("narrow", 256, 0, 0, 0), /byte: .* from 0 to 255/);
    assert.throws(() => runner.start("narrow", 0, 2, 0, 0), /flag: .* from 0 to 1,/);
    assert.throws(() => runner.start("subtract"), /no C coroutine named "subtract"/);
  });

  mixed("an error's chain goes through both languages", ({ runner, update, takeErrors }) => {
    runner.register("answer", function* () {
      yield call("fail_with", 7);
    });
    runner.start(function* outermost() {
      yield call("ask_through_a_child", 1);
    });
    update(3);
    const [{ chain }] = takeErrors();
    assert.deepEqual(
      chain.map(({ name }) => name),
      ["fail_with", "answer", "ask", "ask_through_a_child", "outermost"],
    );
    assert.match(chain[0].at.file, /mixed\.c$/);
  });

  mixed(
    "a failure in C is a CoroutineError, thrown or reported once",
    async ({ runner, run, update, takeErrors }) => {
      const error = await run(thrownBy, call("fail_with", 42));
      assert.ok(error instanceof CoroutineError);
      assert.deepEqual([error.code, error.message], [42, "code 42 — as asked"]);
      assert.match(error.location, /mixed\.c:\d+$/);
      const unheard = runner.start("fail_with", 7);
      update(2);
      assert.deepEqual(
        takeErrors().map((report) => [report.error.code, report.handle === unheard]),
        [[7, true]],
      );
    },
  );

  mixed("misuse in C is reported, and the runner stays sound", async ({ run, takeErrors }) => {
    await run("misuse");
    assert.deepEqual(
      takeErrors().map(({ error, handle }) => [/itself/.test(error.message), handle.name]),
      [[true, "misuse"]],
    );
  });

  mixed(
    "10,000 C coroutines fit, in one slot map with generators",
    async ({ runner, run, update }) => {
      for (let i = 0; i < 10_000; i++) runner.start("spin");
      runner.start(forever);
      update(2);
      const { slots } = runner.snapshot();
      assert.deepEqual(
        [slots[9999], slots[10_000]].map((slot) => [slot.name, slot.frameType, slot.stackSize]),
        [
          ["spin", "default", 48 * 1024],
          ["forever", "generator", 0],
        ],
      );
      assert.equal(await run("resume_count"), 20_000);
    },
  );
}

function callsFromC(mixed) {
  mixed("C awaits a registered generator, and gets its number", async ({ runner, run }) => {
    runner.register("answer", function* (number, factor) {
      yield waitForSeconds(0.1);
      return number * factor;
    });
    assert.deepEqual([await run("ask", 21), await run("ask_from_cpp", 4)], [42, 8]);
  });

  mixed("C awaits a registered method, which keeps its `this`", async ({ runner, run }) => {
    const oracle = {
      bonus: 100,
      *answer(number) {
        return number + this.bonus;
      },
    };
    runner.register("answer", [oracle, oracle.answer]);
    assert.equal(await run("ask", 21), 121);
  });

  mixed(
    "an exception comes out of C as the same object",
    async ({ runner, run, update, takeErrors }) => {
      const error = new Error("no");
      runner.register("answer", () => failAfter(1, error));
      assert.equal(await run(thrownBy, call("ask_through_a_child", 1)), error);
      runner.start("ask_through_a_child", 1);
      update(2);
      assert.deepEqual(
        takeErrors().map((report) => report.error === error),
        [true],
      );
    },
  );

  mixed(
    "C can receive a generator's failure, its stop and its return",
    async ({ runner, run, log }) => {
      runner.register("note", function* (...numbers) {
        log.push(numbers);
      });
      for (const answer of [
        () => failAfter(1, new Error("no")),
        function* () {
          runner.current.stop();
        },
        () => after(1),
      ]) {
        runner.register("answer", answer);
        await run("try_to_ask");
      }
      assert.deepEqual(log, [
        [FW_FAILED, FW_ERROR_JS, 1],
        [FW_STOPPED, FW_ERROR_STOPPED, 0],
        [FW_OK, 0, 0],
      ]);
    },
  );

  mixed(
    "a generator that is missing, or returns no number, fails its awaiter",
    async ({ runner, run }) => {
      await assert.rejects(run("ask", 1), /C called "answer", which is not registered/);
      runner.register("answer", () => after(0, "text"));
      await assert.rejects(
        run("ask", 1),
        /expected a number, a boolean or nothing, but got "text"/,
      );
      assert.throws(() => runner.register("answer", async () => 1), /async/);
    },
  );

  mixed(
    "a frame type on a JavaScript task is misuse, and resumes no other generator",
    async ({ runner, run, log, takeErrors }) => {
      runner.register("answer", (number) => after(0, number));
      const bystander = runner.start(logged, log, waitForSeconds(1000));
      for (const defaultType of [0, 1]) {
        assert.equal(await run("ask_in_a_frame", defaultType), FW_OK);
        assert.deepEqual(
          takeErrors().map(({ error, handle }) => [
            /fw_with_frame.*"answer" needs the frame type/.test(error.message),
            handle.name,
          ]),
          [[true, "ask_in_a_frame"]],
        );
      }
      assert.deepEqual([log, bystander.isRunning, runner.count], [[], true, 1]);
      assert.equal(await run("ask_through_a_framed_child", 7), 7);
    },
  );

  mixed("stops cross both ways", async ({ runner, run, update, log }) => {
    runner.register("answer", () => guarded(log, "finally"));
    const asker = runner.start("ask", 1);
    update();
    assert.deepEqual(
      [asker.stop(), log.splice(0), await run("cleanup_count")],
      [true, ["finally"], 1],
    );

    assert.deepEqual([await run("race_the_answer", 0.1), log.splice(0)], [1, ["finally"]]);
    const victim = runner.start(guarded, log, "victim", call("spin"));
    await run("stop_other", victim.index, victim.generation);
    assert.deepEqual([victim.status, log, await run("cleanup_count")], ["stopped", ["victim"], 2]);

    runner.register("answer", function* () {
      runner.current.stop();
    });
    await assert.rejects(run("ask_through_a_child", 1), { name: "StoppedError" });
  });

  mixed("a stop under C's await climbs, and is reported", ({ runner, update, takeErrors }) => {
    runner.register("answer", function* () {
      runner.current.stop();
    });
    const asker = runner.start("ask_through_a_child", 1);
    update();
    assert.deepEqual(
      [asker.status, takeErrors().map(({ error, handle }) => [error.name, handle])],
      ["failed", [["StoppedError", asker]]],
    );
  });

  mixed("C may not take a generator's number for an integer", async (context) => {
    context.runner.register("answer", () => after(0, 2.5));
    await context.run("ask_for_an_integer");
    const [{ error }, ...others] = context.takeErrors();
    assert.match(error.message, /"answer" is a floating-point number.*an integer/);
    assert.deepEqual(others, []);
  });

  mixed(
    "a generator that C starts eagerly runs inside that start",
    async ({ runner, run, log }) => {
      for (const name of ["answer", "note"])
        runner.register(name, function* () {
          log.push(name, runner.snapshot().count);
        });
      await run("ask_eagerly");
      assert.deepEqual(log, ["answer", 2, "note", 2]);
    },
  );
}

function fibers(mixed) {
  mixed(
    "among C stacks, JavaScript can start, stop, wake, inspect and dispose",
    ({ runner, update, log }) => {
      const event = runner.createEvent();
      const before = runner.start("spin");
      runner.start(logged, log, event.wait());
      runner.start(function* meddle() {
        yield;
        const started = runner.start(eager(call("spin")));
        log.push(started.isRunning, before.stop(), event.fire("woken"), runner.snapshot().count);
        log.push(yield race([call("add", 1, 1), call("resume_count")]));
        runner.dispose();
      });
      runner.start("spin");
      update(3);
      assert.deepEqual(log, [
        "spin stopped",
        true,
        true,
        1,
        4,
        "woken",
        "logged done",
        "resume_count done",
        "add stopped",
        { index: 1, value: 5 },
        "meddle done",
        "spin stopped",
        "spin stopped",
      ]);
    },
    (log) => ({ onFinished: (handle, status) => log.push(`${handle.name} ${status}`) }),
  );

  mixed("a wait works from 10 and 100 calls deep", async ({ run }) => {
    assert.deepEqual([await run("dive", 10), await run("dive", 100)], [10, 100]);
  });

  mixed(
    "a wait works from 2,500 calls deep, given the stack",
    async ({ run }) => {
      assert.equal(await run("dive", 2500), 2500);
    },
    { stackSize: 2 ** 20 },
  );

  for (const depth of [2500, 5000]) {
    mixed(
      `an overflow at ${depth} calls names the coroutine and the size, and ends the runner`,
      async ({ t, runner, update, log }) => {
        t.mock.method(console, "error", () => {});
        const bystander = runner.start(guarded, log, "finally");
        const { result } = runner.start("dive", depth);
        const damage =
          /damaged.*stack overflow in coroutine "dive", whose stack is 49152 bytes.*stackSize/;
        assert.throws(() => update(), damage);
        await assert.rejects(result, damage);
        assert.deepEqual(
          [bystander.status, bystander.stop(), log, runner.count],
          ["failed", false, ["finally"], 0],
        );
        for (const use of [
          update,
          () => runner.start(forever),
          () => runner.snapshot(),
          () => runner.play(),
          () => runner.createScope(),
        ]) {
          assert.throws(() => use(), damage);
        }
      },
    );
  }

  mixed("an abort in C ends the runner too", ({ t, runner, update }) => {
    t.mock.method(console, "error", () => {});
    runner.start("crash");
    for (let i = 0; i < 2; i++) assert.throws(() => update(), /damaged.*Aborted/);
  });
}

for (const level of ["O0", "O2"]) {
  const { default: module } = await import(pathToFileURL(join(built, `mixed_${level}.mjs`)));
  const mixed = (name, body, options = {}) =>
    scenario(name, body, (log) => ({
      module,
      ...(typeof options === "function" ? options(log) : options),
    }));

  describe(`a module built with -${level}`, () => {
    callsFromJavaScript(mixed);
    callsFromC(mixed);
    fibers(mixed);

    test("each runner has an instance of its own", async () => {
      const [first, second] = [await createRunner({ module }), await createRunner({ module })];
      first.start("spin");
      first.update(0);
      const { result } = second.start("resume_count");
      second.update(0);
      assert.equal(await result, 0);
    });
  });
}
