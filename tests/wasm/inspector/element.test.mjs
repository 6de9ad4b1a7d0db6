// Attaching, the transport and recordings, in Chromium.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  cards,
  chooseFile,
  eventually,
  openTab,
  position,
  press,
  shows,
  useInspectorPage,
} from "./support/inspector-page.mjs";

const open = useInspectorPage();

/** Runs in the page: one slot, with a new generation in each of ten frames. */
async function reuseOneSlot() {
  await attach();
  for (let frame = 0; frame < 10; frame++) {
    runner.start(function* blink() {});
    update();
  }
}

test("importing the entry where there is no DOM is harmless", async () => {
  const globals = Reflect.ownKeys(globalThis);
  const { FramewiseInspector } = await import("framewise/inspector");
  assert.equal(typeof FramewiseInspector, "function");
  assert.deepEqual(Reflect.ownKeys(globalThis), globals);
});

test("the transport pauses, steps, slows and plays a runner, and fires events", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    inspector.addEventListener("transportchange", ({ detail }) => {
      globalThis.transport = detail;
    });
    await attach({ maxDeltaTime: 0.001 });
    runner.start(busy);
    runner.play();
  });
  await shows(position(page), /Frame [1-9]\d* Live/);
  await press(page, "Pause");
  await shows(position(page), /Paused/);
  const frame = await page.evaluate(() => runner.frame);
  await press(page, "Step one frame");
  await shows(position(page), [`Frame ${frame + 1} Paused`]);

  await page.getByLabel("Speed").selectOption("0.25");
  await press(page, "Play");
  await eventually(async () => assert.equal(await page.evaluate(() => runner.deltaTime), 0.001));
  const expected = { paused: false, speed: 0.25, live: true };
  await eventually(async () => assert.deepEqual(await page.evaluate(() => transport), expected));
});

test("scrubbing shows an earlier frame, and holds it while the program's loop goes on", async (t) => {
  const page = await open(t);
  await page.evaluate(reuseOneSlot);
  await shows(position(page), ["Frame 10 Live"]);
  await page.getByRole("slider", { name: "Frame" }).fill("4");
  await shows(cards(page), /^#0 g5 /);
  // More than the history keeps.
  await page.evaluate(() => update(700));
  await press(page, "Previous frame");
  await shows(position(page), ["Frame 3 View held"]);
  await shows(cards(page), /^#0 g4 /);
  await press(page, "Play");
  await shows(position(page), ["Frame 710 Live"]);
  assert.equal(await page.evaluate(() => runner.isPlaying), false);
});

test("a flood of short coroutines and a long past are both shown as dropped", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    for (let i = 0; i < 50_000; i++) runner.start(function* brief() {});
    runner.start(idle);
    update(700);
  });
  await shows(page.locator(".status"), /^1 running .*dropped: 48,976 events, 100 earlier frames/);
  await openTab(page, "Tree");
  await shows(page.getByRole("treeitem"), /^Root scope 1 coroutine \| idle[^|]*$/);
});

test("selecting a coroutine fires an event with its handle", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    document.body.addEventListener("coroutineselect", ({ detail }) => {
      globalThis.selected = detail;
    });
    await attach();
    runner.start(idle);
  });
  await cards(page).click();
  assert.deepEqual(await page.evaluate(() => selected), { id: 1n << 32n, index: 0, generation: 1 });
});

test("an element out of the document costs its runner nothing, until it is put back", async (t) => {
  const page = await open(t);
  const clockReadingsInAnUpdate = () =>
    page.evaluate(() => {
      clock.readings = 0;
      update();
      return clock.readings;
    });
  await page.evaluate(async () => {
    await attach({ now: () => clock.readings++ });
    runner.start(busy);
  });
  assert.ok((await clockReadingsInAnUpdate()) > 0);
  await page.evaluate(() => inspector.remove());
  await eventually(async () => assert.equal(await clockReadingsInAnUpdate(), 0));
  await page.evaluate(() => runner.start(idle) && document.body.append(inspector));
  await shows(cards(page), /busy.*idle/);
});

test("a runner that was set before the element was defined is taken up", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    const early = new Document().createElementNS(inspector.namespaceURI, inspector.localName);
    early.runner = await fw.createRunner();
    early.runner.start(idle);
    inspector.replaceWith(early);
  });
  await shows(cards(page), ["#0 g1 idle ready"]);
});

test("a runner in a worker is shown and steered through a port, which can be set again", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const policy = trustedTypes.createPolicy("worker", { createScriptURL: (url) => url });
    globalThis.worker = new Worker(policy.createScriptURL("worker.js"), { type: "module" });
    worker.onmessage = ({ data }) => {
      inspector.port = data;
    };
  });
  await shows(cards(page), ["#0 g1 remote ran, waiting"]);
  const port = await page.evaluateHandle(() => inspector.port);
  await page.evaluate(() => Reflect.set(inspector, "port", null));
  await page.getByText("Nothing to inspect yet").waitFor();
  await page.evaluate((port) => Reflect.set(inspector, "port", port), port);
  await press(page, "Pause");
  await shows(position(page), /Paused/);
  await page.evaluate(() => {
    worker.terminate();
    inspector.end();
  });
  await shows(position(page), /Ended/);
});

test("a saved recording opens and replays, and a bad file leaves it on show", async (t) => {
  const page = await open(t);
  await page.evaluate(reuseOneSlot);
  await shows(position(page), ["Frame 10 Live"]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Save a recording"),
  ]);
  const saved = await readFile(await download.path());
  await page.evaluate(() => update(5));

  await chooseFile(page, "blinks.json", saved);
  await shows(position(page), ["Frame 10 Recording"]);
  await page.getByRole("slider", { name: "Frame" }).fill("2");
  await shows(cards(page), /^#0 g3 /);
  await press(page, "Play");
  await shows(cards(page), /^#0 g11 /);

  await chooseFile(page, "stub.json", saved.subarray(0, 100));
  await shows(page.getByRole("alert"), /cut short/);
  await shows(page.getByRole("note"), ["blinks.json"]);
  await press(page, "Close the recording");
  await shows(position(page), ["Frame 15 Live"]);
});
