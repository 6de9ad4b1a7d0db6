import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { importSource } from "./support.mjs";

const { decodeLink, encodeLink, LinkError, linkId, MAX_SOURCE_BYTES } = await importSource(
  "src/formats/share-link.ts",
);
const { Saved } = await importSource("src/formats/saved.ts");

const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));
const linkTo = (bytes) => `#v1/js/${gzipSync(bytes).toString("base64url")}`;

/** Gives whole numbers below its argument. */
function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

function randomProgram(below) {
  const pieces = ["yield;\n", "\r\n", "\0", "\ufeff", "é", "漢", "🎮", "</script>", "#/%", "\t"];
  const piece = () =>
    below(3) ? String.fromCharCode(32 + below(95)) : pieces[below(pieces.length)];
  const source = Array.from({ length: below(2 ** below(13)) }, piece).join("");
  return { language: below(2) ? "js" : "c", source };
}

test("a link gives back any program exactly, and needs no escaping in a URL", async () => {
  const below = seeded(1);
  for (let round = 0; round < 300; round++) {
    const program = randomProgram(below);
    const link = await encodeLink(program);
    assert.match(link, /^#v1\/(js|c)\/[\w-]+$/);
    assert.deepEqual(await decodeLink(link), program);
  }
});

test("a damaged link is refused with a message, or still gives the very same program", async () => {
  const below = seeded(2);
  let refused = 0;
  for (let round = 0; round < 600; round++) {
    const program = randomProgram(below);
    const link = await encodeLink(program);
    const at = below(link.length);
    const other = String.fromCharCode(below(300));
    const rest = ["", link.slice(at + 1), other + link.slice(at + 1), other + link.slice(at)];
    const outcome = await decodeLink(link.slice(0, at) + rest[round % 4]).catch((error) => error);
    if (outcome instanceof LinkError) refused++;
    else assert.deepEqual(outcome, program, `round ${round}`);
  }
  assert.ok(refused > 500, `only ${refused} were refused`);
});

test("a refusal names its cause", async () => {
  const good = await encodeLink({ language: "c", source: "int main(void) {}" });
  await assert.rejects(decodeLink("#features"), /not a link to a program/);
  await assert.rejects(decodeLink(good.replace("v1", "v2")), /format v2/);
  await assert.rejects(decodeLink(good.replace("/c/", "/rust/")), /unknown language/);
  await assert.rejects(decodeLink(good.slice(0, -6)), /cut short/);
  await assert.rejects(decodeLink(linkTo(Buffer.from([0xff, 0xfe]))), /damaged/);
});

test("the size limit is exact, both for making a link and for opening one", async () => {
  const source = "x".repeat(MAX_SOURCE_BYTES);
  assert.equal((await decodeLink(await encodeLink({ language: "js", source }))).source, source);
  await assert.rejects(encodeLink({ language: "js", source: `${source}x` }), /256 KiB at most/);
  await assert.rejects(decodeLink(linkTo(`${source}x`)), /more than 256 KiB/);
});

test("links made by version 1 still open, under the same draft name", async () => {
  for (const { link, id, ...program } of fixture("links-v1.json")) {
    assert.deepEqual(await decodeLink(link), program);
    assert.equal(linkId(link), id);
  }
});

function storageOf(items) {
  return () => ({
    getItem: (key) => items[key] ?? null,
    setItem: (key, text) => Object.assign(items, { [key]: text }),
    removeItem: (key) => delete items[key],
  });
}

test("what version 1 stored is still read, and still written the same way", () => {
  const kept = fixture("storage-v1.json");
  const saved = new Saved(storageOf(kept));
  const program = { language: "c", id: "channels", source: "original" };
  assert.deepEqual(saved.place, { language: "c", id: "channels" });
  assert.equal(saved.theme, "dark");
  assert.equal(saved.draftOf(program), "// Café\nint main(void) {}\n");

  const written = {};
  const copy = new Saved(storageOf(written));
  copy.savePlace(program);
  copy.saveTheme("dark");
  copy.saveDraft(program, saved.draftOf(program));
  assert.deepEqual(written, kept);
});

test("an emptied program is a draft, and a restored one is not", () => {
  const saved = new Saved(storageOf({}));
  const program = { language: "js", id: "swarm", source: "original" };
  saved.saveDraft(program, "");
  assert.equal(saved.draftOf(program), "");
  saved.saveDraft(program, "original");
  assert.equal(saved.draftOf(program), undefined);
});

test("with storage blocked, a draft is reported as unsaved and lasts for the visit", () => {
  const saved = new Saved(() => assert.fail("blocked"));
  const program = { language: "js", id: "swarm", source: "original" };
  assert.equal(saved.place, undefined);
  assert.equal(saved.saveDraft(program, "edited"), false);
  assert.equal(saved.draftOf(program), "edited");
});
