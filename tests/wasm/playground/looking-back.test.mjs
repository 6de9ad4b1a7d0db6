// The playground and its inspector together: the stage in the past, recordings, and a stuck program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, jsProgram, useSite } from "./support.mjs";

const { makeSketch, shapesIn, SKETCH_LIMITS, Sketchbook } = await importSource("src/run/sketch.ts");

const DOT = { kind: "circle", x: 1.5, y: 2, width: 0, height: 0, size: 3, alpha: 0.5, text: "" };

const sketchOf = (frame, shapes) => makeSketch(frame, (paint) => shapes.map(paint));

test("a sketch gives back the shapes that were drawn", () => {
  const shapes = Array.from({ length: 100 }, (_, x) => [
    { ...DOT, x, color: 0xfffffe },
    { ...DOT, kind: "box", width: 4, height: 5, color: `hsl(${x} 90% 66%)` },
    { ...DOT, kind: "label", color: 0, text: `"é" ${x}` },
  ]).flat();
  assert.deepEqual([...shapesIn(sketchOf(1, shapes))], shapes);
});

test("the sketches that are kept are the latest, within the limits of count and of memory", () => {
  const book = new Sketchbook();
  const small = sketchOf(1, [{ ...DOT, color: 0 }]);
  book.add(small);
  assert.deepEqual([book.at(0), book.at(1), book.at(2)], ["undrawn", small, small]);
  const last = SKETCH_LIMITS.count + 1;
  for (let frame = 2; frame <= last; frame++) book.add({ ...small, frame });
  assert.deepEqual([book.at(1), book.at(2).frame], ["dropped", 2]);

  const numbers = new Float32Array(SKETCH_LIMITS.bytes / 4 / 10);
  for (let frame = 1001; frame <= 1020; frame++) book.add({ frame, numbers, words: "" });
  assert.deepEqual([book.at(1010), book.at(1011).frame], ["dropped", 1011]);
});

const visit = await useSite();
const site = await visit();
const slider = site.inspector.getByRole("slider", { name: "Frame" });
const past = site.page.locator("#past");

/** Waits until the picture of the past is that frame's, whose red is its number. */
async function untilPastIs(frame) {
  await past.getByText(`Frame ${frame}`, { exact: true }).waitFor();
  const centre = await past.locator("canvas").evaluate((canvas) => {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    pixel.drawImage(canvas, -canvas.width >> 1, -canvas.height >> 1);
    return [...pixel.getImageData(0, 0, 1, 1).data];
  });
  assert.deepEqual(centre, [frame, 0, 0, 255]);
}

const FADE = jsProgram(`function* subject() {
  const sky = stage.box(0, 0, stage.WIDTH, stage.HEIGHT);
  for (; runner.frame <= 20; yield) sky.color = runner.frame << 16;
  runner.pause();
  yield fw.waitForSeconds(Infinity);
}`);

test("the stage shows the frame that the inspector does, also after the run", async () => {
  await site.run(FADE);
  await site.inspector.getByText("Frame 21", { exact: true }).waitFor();
  await slider.fill("7");
  await untilPastIs(7);
  await site.press("Step one frame");
  await untilPastIs(8);
  await site.press("Play");
  await past.waitFor({ state: "hidden" });
  await site.press("Stop");
  await slider.fill("3");
  await untilPastIs(3);
});

test("a recording marks no line of the editor, and has no picture", async () => {
  const marked = site.page.locator(".cm-selected-wait");
  await site.inspector.getByText("subject").first().click();
  await marked.waitFor();
  // Its file is called main.js too, as that of any program from the playground is.
  await site.inspector.evaluate((inspector) => inspector.open(inspector.save()));
  await slider.fill("5");
  await site.inspector.getByText("subject").first().click();
  await site.inspector.getByText("main.js:7").waitFor();
  assert.deepEqual([await marked.count(), await past.isVisible()], [0, false]);
});

test("while a program is stuck, the controls that it would not hear are disabled", async () => {
  await site.run(jsProgram("function* subject() { yield fw.waitForFrames(5); while (true) {} }"));
  await site.inspector.getByText("not responding").waitFor();
  await site.inspector.getByText("subject").first().click();
  for (const name of ["Pause", "Step one frame", "Pause coroutine", "Stop coroutine"]) {
    assert.ok(await site.inspector.getByRole("button", { name, exact: true }).isDisabled(), name);
  }
  assert.ok(await site.inspector.getByLabel("Speed").isDisabled());
  await slider.fill("2");
  await past.getByText("Frame 2").waitFor();
  await site.press("Stop");
  assert.deepEqual(site.errors, []);
});
