import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fixture, importSource, seeded } from "./support.mjs";

const { decodeLink, encodeLink, LinkError, linkId, MAX_SOURCE_BYTES } = await importSource(
  "src/formats/share-link.ts",
);

const linkTo = (bytes) => `#v1/js/${gzipSync(bytes).toString("base64url")}`;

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
