// How the manual's site renders Markdown, on small pages. tests/wasm/playground has the real site.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runnerImport } from "vite";
import { root } from "../../tools/toolchain/paths.mjs";

const load = async (path) => (await runnerImport(join(root, "web/manual", path))).module;
const { markdown, sectionsOf } = await load("generate/markdown.ts");
const { readSamples } = await load("generate/samples.ts");
const { SearchIndex } = await load("src/search-index.ts");

const fence = (language, code = "x") => `\`\`\`${language}\n${code}\n\`\`\``;
const group = (...parts) => ["<!-- languages -->", ...parts, "<!-- /languages -->"].join("\n");
const all = (html, pattern) => [...html.matchAll(pattern)].map(([, found]) => found);

async function render(...parts) {
  const text = parts.join("\n\n");
  return markdown.render(text, { path: "docs/page.md", samples: await readSamples(text) });
}

test("every reader sees exactly one sample of a group, the nearest to their language", async () => {
  const readers = async (...languages) =>
    all(await render(group(...languages.map((l) => fence(l)))), /<figure[^>]*only="(.*?)"/g);
  assert.deepEqual(await readers("c", "cpp", "ts"), ["c", "cpp", "js"]);
  assert.deepEqual(await readers("c", "js"), ["c cpp", "js"]);
  assert.deepEqual(await readers("cpp", "js"), ["c cpp", "js"]);
  assert.deepEqual(await readers("c", "cpp"), ["c js", "cpp"]);
});

test("an output is shown inside each sample that prints it, and nowhere else", async () => {
  const own = [fence("c"), "\nOutput:\n", fence("text", "own")];
  const html = await render(group(...own, fence("js")), "Output:", fence("text", "shared"));
  assert.deepEqual(all(html, /class="printed">.*?<code>(.*?)</g), ["own", "shared"]);
  assert.equal(all(html, /<(figure)/g).length, 2);
  assert.doesNotMatch(html, /Output:/);
});

test("only a whole program in C, JavaScript or TypeScript opens in the playground", async () => {
  const others = [fence("cpp"), fence("sh"), `<!-- file: examples/select.c -->\n${fence("c")}`];
  const html = await render(fence("c"), ...others, fence("js"), fence("ts"));
  assert.deepEqual(all(html, /href="\.\/\.\.\/#v1\/(\w+)/g), ["c", "js", "ts"]);
});

test("code stays text", async () => {
  const code = '<img src="x"> {{ y }}';
  const html = await render(fence("js", code), "Output:", fence("text", code), `\`${code}\``);
  assert.doesNotMatch(html, /<img/);
  assert.equal(all(html, /(&lt;)/g).length, 3);
});

test("parts and columns for some languages are marked, but columns of figures are not", async () => {
  const table = (cell) => `| To | C | JavaScript |\n|---|---|---|\n| Stop | ${cell} | ${cell} |`;
  const block = "<!-- only: c cpp -->\nOne\n<!-- /only -->";
  const html = await render(block, "A <!-- only: js -->b<!-- /only -->", table("`f`"), table("1"));
  assert.deepEqual(all(html, /<(\w+ data-only=".*?")/g), [
    ...['div data-only="c cpp"', 'span data-only="js"'],
    ...["th", "td"].flatMap((tag) => [`${tag} data-only="c cpp"`, `${tag} data-only="js"`]),
  ]);
});

test("a page's own list of its headings is left out, but not a sentence with links", async () => {
  const html = await render("[A](#a) · [B](#b) ·\n[C](#c)", "[D](#d), [E](#e) and [F](#f)");
  assert.deepEqual(all(html, /href="#(.)/g), ["d", "e", "f"]);
});

test("links lead to pages, and repeated headings get GitHub's anchors", async () => {
  const links = "[a](time.md#b) [c](../README.md) [d](../examples/pixi/) [e](https://a.test/b.md)";
  assert.deepEqual(all(await render(links, "## `fw::all`", "## `fw::all`"), /href="(.*?)"/g), [
    ...["./time.html#b", "./index.html", "./source/examples/pixi.html", "https://a.test/b.md"],
    ...["#fwall", "#fwall-1"],
  ]);
});

test("a search finds a name by its start or its parts, and puts its own entry first", () => {
  const page = [
    "# Page\n\nCall `fw_wait_seconds`, then `fw_wait_seconds`, or `waitForSeconds`.",
    "## `fw_wait_seconds_unscaled`\n\nLike `fw_wait_seconds`.",
    "## `fw_wait_seconds`, `fw_step_wait_seconds`\n\nSleeps.",
    "<!-- only: c -->\n## Cleanups in C\n<!-- /only -->",
    "<!-- only: js -->\n## Cleanups in JavaScript\n<!-- /only -->",
  ].join("\n\n");
  const index = new SearchIndex(sectionsOf(page).map((section) => ({ ...section, page: "Page" })));
  const titles = (query, language = "c") => index.find(query, language).map(({ title }) => title);
  assert.equal(titles("fw_wait_seconds()")[0], "fw_wait_seconds, fw_step_wait_seconds");
  assert.deepEqual(titles("waitForS"), ["Page"]);
  assert.deepEqual(titles("seconds unscaled"), ["fw_wait_seconds_unscaled"]);
  assert.equal(titles("cleanup", "c")[0], "Cleanups in C");
  assert.equal(titles("cleanup", "js")[0], "Cleanups in JavaScript");
  assert.deepEqual([titles(""), titles("(*"), titles("zebra")], [[], [], []]);
});
