// What the element shows of a runner, in Chromium and under a strict content security policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import {
  cards,
  details,
  eventually,
  openTab,
  press,
  shows,
  useInspectorPage,
} from "./support/inspector-page.mjs";

const open = useInspectorPage();

/** Runs in the page: a boss in a scope of its own, in the middle of an attack. */
async function startBossFight() {
  await attach();
  function* attack() {
    clock.now += 2;
    yield fw.waitForSeconds(2);
  }
  function* boss() {
    yield fw.call(attack);
  }
  const arena = runner.createScope({ name: "arena" });
  arena.timeScale = 0.5;
  globalThis.fight = arena.start(boss);
  runner.start(busy);
  update(48);
}

test("the slot map gives each slot's generation and state, and the free list in order", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    const handles = [idle, idle, idle, idle, idle, busy].map((body) => runner.start(body));
    update(2);
    for (const index of [3, 0, 4, 2]) handles[index].stop();
    handles[1].pause();
    runner.start(idle);
  });
  await shows(cards(page), [
    "#0 g2 then #3 free",
    "#1 g1 idle paused",
    "#2 g2 idle ready",
    "#3 g2 end of list free",
    "#4 g2 then #0 free",
    "#5 g1 busy ran, waiting",
  ]);
  await shows(page.getByRole("group", { name: "Free list" }).getByRole("button"), [
    "#4",
    "#0",
    "#3",
  ]);

  const marks = await cards(page).evaluateAll((all) =>
    all
      .map((card) => getComputedStyle(card.querySelector(".state"), "::before"))
      .map((mark) => [mark.backgroundColor, mark.clipPath]),
  );
  assert.equal(new Set(marks.map(([color]) => color)).size, 4);
  assert.equal(new Set(marks.map(([, shape]) => shape)).size, 4);
});

test("a slot is staged for one frame before the map grows, and flashes when reused", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    runner.start(function* parent() {
      globalThis.child = yield fw.spawn(idle);
      yield* idle();
    });
    update();
  });
  await shows(cards(page).nth(1), ["#1 g1 idle staged"]);
  await shows(page.locator(".status"), /1 slot 1 staged/);
  await page.evaluate(() => update());
  await shows(page.locator(".status"), /2 slots, up from 1 in frame 2/);

  const flashes = () =>
    cards(page).evaluateAll((all) => all.map((card) => +card.style.getPropertyValue("--flash")));
  await page.evaluate(() => child.stop() && runner.start(idle));
  await eventually(async () => assert.deepEqual(await flashes(), [0, 1]));
  await page.evaluate(() => update(30));
  await eventually(async () => assert.deepEqual(await flashes(), [0, 0]));
});

test("100,000 slots take a screenful of elements, and any of them can be reached", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    for (let i = 0; i < 100_000; i++) runner.start(idle);
    update(2);
  });
  await shows(page.locator(".status"), /100,000 running/);
  assert.ok((await cards(page).count()) < 100);
  await page.locator(".overview canvas").click();
  await shows(details(page), /^idle #(49|50)\d\d\d g1/);
  await page.getByRole("listbox", { name: "Slot map" }).press("End");
  await shows(cards(page).last(), ["#99999 g1 idle waiting"]);
  await shows(details(page), /Waits for 0.033 s of 1000 s/);
});

test("the tree shows who owns and awaits whom, by scope, and folds by keyboard", async (t) => {
  const page = await open(t);
  await page.evaluate(startBossFight);
  await openTab(page, "Tree");
  const rows = page.getByRole("treeitem");
  await shows(rows, [
    "Root scope 1 coroutine",
    "busy #1 g1 next frame",
    "arena scope time × 0.5 · 2 coroutines",
    "boss #0 g1 awaits attack #2 g1",
    "attack #2 g1 0.4 s of 2 s",
  ]);
  const levels = await rows.evaluateAll((all) => all.map((row) => row.ariaLevel).join(""));
  assert.equal(levels, "12234");
  await page.getByRole("tree").focus();
  for (const key of ["End", "ArrowUp", "ArrowLeft"]) await page.keyboard.press(key);
  await shows(rows.last(), /^boss/);
  await shows(details(page), /^boss/);
});

test("the details follow a link, and pause, resume and stop the coroutine", async (t) => {
  const page = await open(t);
  await page.evaluate(startBossFight);
  await cards(page).first().click();
  await press(page, "attack #2 g1");
  await shows(details(page), /Waits for 0.4 s of 2 s .*Resumes 1 Time spent 2.0 ms .*Owner boss/);
  await press(page, "boss #0 g1");
  await shows(details(page), /^boss/);
  await press(page, "Pause coroutine");
  await shows(cards(page).last(), ["#2 g1 attack paused"]);
  await press(page, "Resume coroutine");
  await shows(cards(page).last(), ["#2 g1 attack waiting"]);
  await press(page, "Stop coroutine");
  await shows(details(page), /^boss #0 g1 stopped/);
  assert.equal(await page.evaluate(() => fight.status), "stopped");
});

test("the details name what holds a coroutine paused, and resume an owner", async (t) => {
  const page = await open(t);
  await page.evaluate(startBossFight);
  await page.evaluate(() => fight.pause());
  await cards(page).filter({ hasText: "attack" }).click();
  await shows(details(page), /Has waited 0.80 s, since frame 1 Paused by boss #0 g1/);
  await press(page, "Resume its owner");
  await shows(cards(page).first(), ["#0 g1 boss waiting"]);

  await page.evaluate(() => {
    const world = runner.createScope({ name: "world" });
    inspector.select(world.createScope({ name: "cave" }).start(idle).id);
    world.pause();
  });
  await shows(details(page), /Paused scope world .*Scope cave/);
  assert.ok(await page.getByRole("button", { name: "Its scope is paused" }).isDisabled());
});

test("a band of the timeline leads to a coroutine that is long gone, and its outcome", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    function* roll(fails) {
      yield fw.waitForFrames(19);
      if (fails) throw new RangeError("off the table");
      return { pips: [6, 6] };
    }
    for (const fails of [false, true, false]) {
      runner.start(roll, fails);
      update(20);
    }
  });
  await openTab(page, "Timeline");
  await shows(page.getByRole("tabpanel").getByRole("option"), ["#0"]);
  const { x, y, width } = await page.locator(".timeline canvas").boundingBox();
  await page.mouse.click(x + width / 6, y + 34);
  await shows(details(page), /^roll #0 g1 done Result { pips: \[6, 6\] }/);
  await page.mouse.click(x + width / 2, y + 34);
  await shows(details(page), /^roll #0 g2 failed Error RangeError: off the table/);
});

test("a skip is marked, and several runs in one update show, live and once saved", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach();
    const cutscene = runner.createScope({ name: "intro" });
    const handle = cutscene.start(function* typewriter() {
      for (;;) yield fw.waitForSeconds(0.1);
    });
    update(30);
    runner.start(function* skipper() {
      cutscene.fastForward(2);
    });
    update();
    inspector.select(handle.id);
  });
  const skipSigns = () =>
    page.locator(".timeline canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 18, canvas.width, 1);
      return data.join().includes("221,118,8,255");
    });
  for (const mode of ["Live", "Recording"]) {
    await shows(page.locator(".position"), [`Frame 31 ${mode}`]);
    await openTab(page, "Slots");
    await cards(page).first().click();
    await shows(cards(page).first(), ["#0 g1 typewriter ran 20×"]);
    await shows(details(page), /This frame ran 20 times Skipped 2.00 s in frame 31/);
    await shows(page.locator(".status"), /intro skipped 2.00 s in frame 31/);
    await openTab(page, "Tree");
    await shows(page.getByRole("treeitem"), /intro scope skipped 2.00 s.*typewriter #0 g1 ran 20×/);
    await openTab(page, "Timeline");
    await eventually(async () => assert.ok(await skipSigns()));
    await page.evaluate(() => inspector.open(inspector.save()));
  }
  await press(page, "Previous frame");
  await shows(page.locator(".status"), /^(?!.*skipped)/);
});

test("a warning about no coroutine has no link to one", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await attach({ onWarning() {} });
    runner.start(function* rewinder() {
      runner.timeScale = -1;
    });
    runner.update(-0.003);
  });
  await openTab(page, "Warnings");
  await shows(page.getByRole("tabpanel").getByRole("listitem"), [
    "A frame had a negative length frame 1 a negative dt counts as 0",
    "A time scale was negative rewinder #0 g1 frame 1 a negative time scale counts as 0",
  ]);
});

test("the decoder takes a pasted handle apart, and follows it as it goes stale", async (t) => {
  const page = await open(t);
  await page.evaluate(startBossFight);
  const [input, decoder] = [page.getByLabel("Handle decoder"), page.locator(".decoder")];
  await input.fill("4294967298");
  await shows(decoder, /Live .*Generation 1 .*0{8} 0{7}1 Index 2 .*0{8} 0{6}10/);
  await page.evaluate(() => fight.stop());
  await shows(decoder, /Stale Slot 2 has been freed/);
  await page.evaluate(() => [runner.start(idle), runner.start(idle)].length);
  await shows(decoder, /Stale Slot 2 has been reused/);
  assert.equal(await cards(page).and(page.locator("[aria-selected=true]")).count(), 0);
  await input.fill("boss");
  await shows(decoder, /a 64-bit id/);
});

test("the decoder's answer is in view, beside the slots or below them", async (t) => {
  const page = await open(t);
  await page.evaluate(startBossFight);
  for (const width of [650, 750]) {
    await page.setViewportSize({ width, height: 420 });
    for (const text of ["", "#2.1"]) await page.getByLabel("Handle decoder").fill(text);
    await shows(details(page), /^attack/);
    await eventually(async () => {
      const { y, height } = await page.locator(".decoder").boundingBox();
      assert.ok(y >= 0 && y + height <= 421, `${y} to ${y + height}`);
    });
  }
});

test("the details tell of a late turn, a full channel, a kept event and those long gone", async (t) => {
  const page = await open(t);
  const select = (name) => page.evaluate((name) => inspector.select(handles[name].id), name);
  await page.evaluate(async () => {
    await attach();
    const jobs = runner.createChannel({ name: "jobs", capacity: 1 });
    const bell = runner.createEvent({ name: "bell" });
    const cellar = runner.createScope({ name: "cellar" });
    globalThis.handles = {
      late: runner.start(function* () {
        for (;;) yield fw.waitForPhase("late");
      }),
      sender: runner.start(function* () {
        for (;;) yield jobs.send(1);
      }),
      listener: runner.start(bell.wait()),
      rat: cellar.start(function* rat() {
        handles.flea = runner.start(busy);
      }),
    };
    update(2);
    cellar.dispose();
    runner.createScope({ name: "attic" }).start(idle);
    handles.listener.pause();
    bell.fire();
    runner.runPhase("late");
    update();
    runner.runPhase("late");
  });
  const expected = {
    late: /This frame resume 2 of 2/,
    sender: /Waits for channel `jobs`: send, full/,
    listener: /Waits for the end of a pause Woken by event `bell`/,
    rat: /Scope cellar/,
    flea: /Started by rat #3 g1/,
  };
  for (const [name, text] of Object.entries(expected)) {
    await select(name);
    await shows(details(page), text);
  }
});

test("names, results and errors that contain markup show as text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await open(t);
  await page.evaluate(async (markup) => {
    await attach();
    function* child() {
      clock.now += 100;
      throw new Error(markup);
    }
    function* parent() {
      inspector.select((yield fw.fork(fw.named(child(), markup))).id);
      yield* idle();
    }
    runner.createScope({ name: markup }).start(parent);
    update();
  }, markup);
  for (const tab of ["Slots", "Tree", "Warnings"]) {
    await openTab(page, tab);
    await page.getByRole("tabpanel").getByText(markup).first().waitFor();
  }
  await details(page).getByText(`Error: ${markup}`).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

for (const [colorScheme, width] of [
  ["light", 1000],
  ["dark", 360],
]) {
  test(`${colorScheme}, ${width} px wide: nothing overflows, and axe finds nothing serious`, async (t) => {
    const page = await open(t, { colorScheme, viewport: { width, height: 600 } });
    await page.evaluate(axe.source);
    await page.evaluate(startBossFight);
    await page.evaluate(() => {
      runner.start(fw.named(idle(), "a name that goes on and on, ".repeat(4)));
      runner.start(function* hog() {
        clock.now += 50;
      });
      update();
      inspector.select(fight.id);
    });
    for (const tab of ["Slots", "Timeline", "Tree", "Warnings"]) {
      await openTab(page, tab);
      await page
        .getByRole("tabpanel")
        .locator("[role=option], [role=treeitem], li")
        .first()
        .waitFor();
      const { violations } = await page.evaluate(() => axe.run(inspector, { preload: false }));
      const serious = violations.filter(({ impact }) => /serious|critical/.test(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${tab} ${id}: ${nodes[0].html}`),
        [],
      );
      assert.equal(await page.locator(".shell").evaluate((shell) => shell.scrollWidth), width);
    }
    await openTab(page, "Tree");
    const wait = page.getByRole("treeitem").filter({ hasText: "on and on" }).locator(".activity");
    // The rows are made again once the tab has its height, which may come in mid-measurement.
    let box = null;
    for (let tries = 0; !box && tries < 50; tries++) {
      await wait.waitFor();
      box = await wait.boundingBox();
    }
    assert.ok(box.width > 100 && box.x + box.width <= width, JSON.stringify(box));
  });
}

test("a canvas is repainted when the colour scheme changes", async (t) => {
  const page = await open(t, { colorScheme: "light" });
  await page.evaluate(async () => {
    await attach();
    for (let i = 0; i < 200; i++) runner.start(idle);
  });
  await shows(page.locator(".status"), /200 running/);
  const firstSlot = () =>
    page.locator(".overview canvas").evaluate((canvas) => {
      return canvas.getContext("2d").getImageData(0, 0, 1, 1).data.join();
    });
  await eventually(async () => assert.equal(await firstSlot(), "10,156,181,255"));
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(async () => assert.equal(await firstSlot(), "67,203,227,255"));
});
