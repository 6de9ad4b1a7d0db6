// The site in WebKit, the engine of Safari.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serveSite } from "./site.mjs";
import { cProgram, importSource, jsProgram } from "./support.mjs";
import { launchWebKit } from "./webdriver.mjs";

const { encodeLink } = await importSource("src/formats/share-link.ts");
const { tourIn } = await importSource("examples/tour.ts");
const server = await serveSite();
const webkit = await launchWebKit();
after(() => Promise.all([webkit.close(), server.close()]));

async function run(language, source) {
  await webkit.command("/url", { url: server.url + (await encodeLink({ language, source })) });
  await webkit.untilText("#curtain", /came from a link/);
  await webkit.click("#run");
}

const choose = (selector, value) => webkit.click(`${selector} option[value="${value}"]`);

const untilInspected = (pattern) =>
  webkit.untilTrue(
    (source) => RegExp(source).test(document.querySelector("#inspector").shadowRoot.textContent),
    pattern.source,
  );

const untilStageIs = (rgba) =>
  webkit.untilTrue((wanted) => {
    const stage = document.querySelector("#stage");
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    pixel.drawImage(stage, -stage.width >> 1, -stage.height >> 1);
    return String(pixel.getImageData(0, 0, 1, 1).data) === wanted;
  }, String(rgba));

test("every example runs, and reports no error", async () => {
  await webkit.command("/url", { url: server.url });
  for (const language of ["js", "c"]) {
    await choose("#language", language);
    for (const { id } of tourIn(language)) {
      await choose("#example", id);
      await webkit.untilTrue(() => document.querySelector(".cm-wait-count, #console .error"));
      const said = [await webkit.textOf("#status"), await webkit.textOf("#console .error")];
      assert.deepEqual(said, ["Running", null], `${id}.${language}`);
    }
  }
});

const SCRIPT = `function* twice(n) { yield fw.waitForSeconds(0.1); return 2 * n; }
function* subject() {
  stage.box(0, 0, 640, 360, "red");
  console.log("got", yield twice(21));
  yield () => stage.pointer.down;
  null.x;
}`;
const PROGRAMS = {
  js: jsProgram(SCRIPT),
  ts: jsProgram(SCRIPT.replace("(n)", "(n: number)")),
  c: `#include <stage.h>\n${cProgram(`static FW_COROUTINE_OF(int, twice, (int, n)) { fw_wait_seconds(0.1); return 2 * n; }
static FW_COROUTINE(subject) { stage_box(0, 0, 640, 360, 0xff0000);
    printf("got %d\\n", FW_AWAIT(int, twice(21)));
    while (!stage_pointer_down()) fw_yield();
    *(int *volatile)0xf0000000 = 1;
}`)}`,
};

for (const [language, source] of Object.entries(PROGRAMS)) {
  test(`a link in ${language} runs, draws, takes a key, and has its fault named`, async () => {
    await run(language, source);
    await webkit.untilText("#console", /^got 42/);
    await untilStageIs([255, 0, 0, 255]);
    await untilInspected(/subject/);
    await webkit.type("#stage", " ");
    await webkit.untilText("#fault", /./);
    const fault = /^line 10: .* in coroutine "subject": (TypeError|a pointer leads outside)/;
    assert.match(await webkit.textOf("#fault"), fault);
  });
}

const FAULTS = [
  ["js", "\nmissing();", /^line 2: Uncaught in main: ReferenceError/],
  ["js", jsProgram("function* subject() { while (true) {} }"), /^line 5: .*loop in coroutine "sub/],
  [
    "js",
    jsProgram("function* child() { yield; null.x; }\nfunction* subject() { yield child(); }"),
    /^line 5: Unhandled error in coroutine "child" \(awaited by subject\)/,
  ],
  ["c", cProgram("static FW_COROUTINE(subject) { for (;;) {} }"), /^line 5: .*loop in coroutine/],
  [
    "c",
    cProgram(`volatile int depth; void dive(void) { if (++depth) dive(); depth--; }
static FW_COROUTINE(subject) { dive(); }`),
    /^line 5: Stack overflow in coroutine "subject"/,
  ],
];

test("errors, endless loops and endless recursion have their lines", async () => {
  for (const [language, source, message] of FAULTS) {
    await run(language, source);
    await webkit.untilText("#fault", /^line|\.$/m);
    if (/one long call/.test(await webkit.textOf("#fault")))
      await webkit.untilText("#fault", /^line/);
    assert.match(await webkit.textOf("#fault"), message);
  }
});

test("an edit is kept over a reload, and is shared", async () => {
  await run("js", "// start\n");
  await webkit.type(".cm-content", "mine");
  await webkit.untilText("#reset", /Reset/);
  await webkit.click("#share");
  await webkit.untilText("#notice", /whole program/);
  await webkit.command("/refresh", {});
  await webkit.untilText("#curtain", /your program/);
  assert.match(await webkit.textOf(".cm-content"), /mine/);
});

test("a file of programs opens", async () => {
  const path = fileURLToPath(new URL("fixtures/programs-file-v1.json", import.meta.url));
  await webkit.click("#show-programs");
  await webkit.type("#file", path);
  await webkit.untilText("#notice", /3 programs were added/);
});
