// When the page keeps its compiler worker, and when it ends it. The worker is a stand-in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support.mjs";

const { Compiler } = await importSource("src/compiler/compiler.ts");

function setUp(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const log = [];
  let worker;
  globalThis.Worker = class {
    constructor() {
      log.push("started");
      worker = this;
    }
    postMessage = (source) => log.push(`sent ${source}`);
    terminate = () => log.push("ended");
  };
  const compiler = new Compiler();
  let run;
  const pressRun = (source) => {
    run?.abort();
    run = new AbortController();
    const onProgress = ({ type, loaded = "" }) => log.push(`${source}: ${type} ${loaded}`.trim());
    return compiler.compile(source, run.signal, onProgress).catch(({ message }) => message);
  };
  return { log, compiler, pressRun, say: (data) => worker.onmessage({ data }) };
}

test("a second Run takes over the download, and only its program is compiled", async (t) => {
  const { log, pressRun, say } = setUp(t);
  const first = pressRun("a");
  say({ type: "downloading", loaded: 7, total: 9 });
  const second = pressRun("b");
  say({ type: "ready" });
  say({ type: "compiled", compiled: "done" });
  assert.deepEqual([await first, await second], ["Compiling was cancelled.", "done"]);
  assert.deepEqual(log, [
    "started",
    "a: downloading 7",
    "b: downloading 7",
    "sent b",
    "b: compiling",
  ]);
});

test("Stop ends a download, a second Run ends a compilation, and an idle worker is kept", (t) => {
  const { log, compiler, pressRun, say } = setUp(t);
  pressRun("a");
  compiler.stop();
  assert.deepEqual(log.splice(0), ["started", "ended"]);
  pressRun("b");
  say({ type: "ready" });
  pressRun("c");
  assert.deepEqual(log.splice(0), ["started", "sent b", "b: compiling", "ended", "started"]);
  say({ type: "ready" });
  say({ type: "compiled", compiled: "done" });
  compiler.stop();
  pressRun("d");
  assert.deepEqual(log, ["sent c", "c: compiling", "sent d", "d: compiling"]);
});

test("a download that stalls is given up, however often Run is pressed", async (t) => {
  const { pressRun } = setUp(t);
  pressRun("a");
  t.mock.timers.tick(29_000);
  const second = pressRun("b");
  t.mock.timers.tick(1000);
  assert.match(await second, /download has stalled/);
});
