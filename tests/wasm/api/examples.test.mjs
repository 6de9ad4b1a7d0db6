import assert from "node:assert/strict";
import { getEventListeners, on, once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../../../tools/toolchain/paths.mjs";
import { scenario, settle } from "./support.mjs";

async function importExample(name) {
  const outfile = join(root, `build/examples/${name}.mjs`);
  await build({ entryPoints: [join(root, `examples/typescript/${name}.ts`)], outfile });
  return import(pathToFileURL(outfile));
}

const { dialogue } = await importExample("dialogue");
const { searchAsYouType } = await importExample("search");

const LINES = [
  { speaker: "A", text: "Thirty letters, give or take 🙂" },
  { speaker: "B", text: "Yes." },
];

function dialogueBox() {
  return {
    nextButton: new EventTarget(),
    skipButton: new EventTarget(),
    show(speaker, text) {
      this.shown = `${speaker}: ${text}`;
    },
    close() {
      this.shown = "closed";
    },
  };
}

const click = (button) => button.dispatchEvent(new Event("click"));

scenario("the dialogue types itself out, hurries and moves on", async ({ runner, update }) => {
  const box = dialogueBox();
  const { result } = runner.start(dialogue, box, LINES);
  const shownAfter = (frames) => {
    update(frames, 0.25);
    return box.shown;
  };
  assert.equal(shownAfter(1), "A: Thirty ");
  click(box.nextButton);
  assert.equal(shownAfter(1), `A: ${LINES[0].text}`);
  click(box.nextButton);
  assert.equal(shownAfter(20), "B: Yes.");
  click(box.nextButton);
  assert.deepEqual([shownAfter(1), await result], ["closed", "finished"]);
});

scenario("skipping the dialogue closes it, and leaves no listener", async ({ runner, update }) => {
  const box = dialogueBox();
  const { result } = runner.start(dialogue, box, LINES);
  update(5);
  click(box.skipButton);
  update();
  assert.deepEqual([box.shown, await result, runner.count], ["closed", "skipped", 0]);
  assert.deepEqual(getEventListeners(box.nextButton, "click"), []);
});

/** Starts the search box against a server on the loopback interface, which the test answers for. */
async function startSearch({ t, runner, update }) {
  const server = createServer();
  const requests = on(server, "request");
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const queries = [];
  const box = { input: new EventTarget(), show: (...shown) => Object.assign(box, { shown }) };
  const handle = runner.start(searchAsYouType, box, async (query, signal) => {
    queries.push(query);
    return (await fetch(`http://127.0.0.1:${server.address().port}/`, { signal })).json();
  });
  update();
  return {
    box,
    handle,
    queries,
    type(text, seconds) {
      Object.assign(box.input, { value: text }).dispatchEvent(new Event("input"));
      update(1, 0);
      update(1, seconds);
    },
    nextResponse: async () => (await requests.next()).value[1],
    async answered() {
      while (box.shown[0] === "Searching…") {
        await settle();
        update(1, 0);
      }
      return box.shown;
    },
  };
}

scenario(
  "the search waits for a pause, and cancels a request that is out of date",
  async (context) => {
    const search = await startSearch(context);
    search.type("p", 0.2);
    search.type("pu", 0.3);
    const hungUp = once(await search.nextResponse(), "close");
    search.type("puf", 0.3);
    await hungUp;
    (await search.nextResponse()).end('["puffin"]');
    assert.deepEqual(
      [await search.answered(), search.queries],
      [
        ["1 found", ["puffin"]],
        ["pu", "puf"],
      ],
    );
  },
);

scenario(
  "the search survives a bad answer and none, and a stop cancels its request",
  async (context) => {
    const search = await startSearch(context);
    search.type("a", 1);
    (await search.nextResponse()).end("not JSON");
    assert.deepEqual(await search.answered(), ["The search failed"]);

    for (const giveUp of [() => context.update(1, 5), () => search.handle.stop()]) {
      search.type("b", 1);
      const hungUp = once(await search.nextResponse(), "close");
      giveUp();
      await hungUp;
      assert.deepEqual(search.box.shown, [search.handle.isRunning ? "No answer" : "Searching…"]);
    }
  },
);
