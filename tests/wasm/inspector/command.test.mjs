// `framewise inspect`: its arguments, what its server gives and refuses, and following a file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { scratchFolder } from "../../support/outside.mjs";
import { seeded } from "./support/chaos.mjs";
import { COMMAND, inspect } from "./support/command.mjs";
import internals from "./support/internals.mjs";

const { Follower, openRecording } = internals;

const fixture = await readFile(new URL("fixtures/version-1.json", import.meta.url));
const folder = scratchFolder("command");
const recording = join(folder, "game.json");
await writeFile(recording, fixture);
await writeFile(join(folder, "other.json"), '{"name":"my game"}');
await writeFile(join(folder, "newer.json"), `${fixture}`.replace('"version":1', '"version":99'));

const { otherData, traceEvents } = JSON.parse(fixture);
const utf16 = Buffer.from(`\uFEFF${fixture}`, "utf16le");

/** Files that cannot be shown, each with what should be said of it. */
const REFUSED = {
  "game.json.gz": [gzipSync(fixture), /compressed with gzip/],
  "game.zip": [Buffer.from("PK\x03\x04"), /zip archive/],
  "little.json": [utf16, /in UTF-16.*Save it as UTF-8/],
  "big.json": [Buffer.from(utf16).swap16(), /in UTF-16/],
  "unmarked.json": [utf16.subarray(2), /in UTF-16/],
  "notes.txt": ["Dear diary", /it is not JSON/],
  "escape.json": [`${fixture}`.replace('"ts":0', '"ts":\x1b[2J]'), /is damaged/],
  "chrome.json": ['{"traceEvents":[{"ph":"X","pid":1}],"metadata":{}}', /another tool/],
  "newer-last.json": [
    JSON.stringify({ traceEvents, otherData: { ...otherData, version: 99 } }),
    /version 99 of the format/,
  ],
};

async function follow(contents) {
  const bytes = Buffer.from(contents);
  const follower = new Follower(async (offset) => bytes.subarray(offset, offset + 5000));
  while (await follower.poll());
  return follower;
}

const run = (...args) =>
  spawnSync(process.execPath, [COMMAND, ...args], { cwd: folder, encoding: "utf8" });

/** Unlike `fetch`, this sends the path and the host name just as they are given. */
async function statusOf(url, options) {
  const [response] = await once(request(url, options).end(), "response");
  response.resume();
  return response.statusCode;
}

test("a mistake ends the command with its cause", () => {
  const mistakes = [
    [["inspect", "missing.json"], 1, /missing.json does not exist.*fw_trace_open/],
    [["inspect", "other.json"], 1, /other.json: This is not a Framewise trace/],
    [["inspect", "newer.json"], 1, /version 99 of the format/],
    [["inspect", "."], 1, /is not a file/],
    [["inspect"], 2, /Give one file.*Usage/s],
    [["inspect", "game.json", "--port", "many"], 2, /--port takes a number/],
    [["inspect", "game.json", "--host"], 2, /Unknown option '--host'/],
    [["view", "game.json"], 2, /no command "view"/],
    [[], 2, /Usage/],
  ];
  for (const [args, code, cause] of mistakes) {
    const { status, stderr } = run(...args);
    assert.match(stderr, cause);
    assert.equal(status, code);
  }
  assert.match(run("--help").stdout, /^Usage: framewise inspect FILE/);
});

test("the command, its page and the element name the same cause for a file", async () => {
  for (const [name, [contents, cause]] of Object.entries(REFUSED)) {
    await writeFile(join(folder, name), contents);
    const { status, stderr } = run("inspect", name);
    assert.match(stderr, cause);
    assert.deepEqual([status, stderr.includes("\x1b")], [1, false]);
    assert.match((await follow(contents)).problem, cause);
    await assert.rejects(openRecording(new Blob([contents])), cause);
  }
});

test("a recording opens in whatever order a tool has left its members", async (t) => {
  const { records } = await openRecording(new Blob([fixture]));
  const rewritten = [
    JSON.stringify({ traceEvents, otherData }),
    `\uFEFF${JSON.stringify({ displayTimeUnit: "ms", traceEvents, otherData }, null, 2)}`,
    JSON.stringify({ otherData: { version: 1, format: "framewise" }, traceEvents }),
  ];
  for (const text of rewritten) {
    const { history, problem } = await follow(text);
    assert.deepEqual([history.records, history.ending, problem], [records, undefined, undefined]);
  }
  await writeFile(join(folder, "rewritten.json"), rewritten[1]);
  assert.match((await inspect(t, join(folder, "rewritten.json"))).url, /^http:/);
});

test("the server gives its page and the one file, and only to a loopback name", async (t) => {
  const { url } = await inspect(t, recording);
  const { hostname, port } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  assert.match(await (await fetch(url)).text(), /<framewise-inspector data-file="game.json">/);
  const rest = await (await fetch(`${url}recording?from=100`)).arrayBuffer();
  assert.deepEqual(Buffer.from(rest), fixture.subarray(100));

  for (const path of ["/other.json", "/game.json", "/../other.json", "/cli.js", "/recording/.."]) {
    assert.equal(await statusOf(url, { path }), 404, path);
  }
  assert.equal(await statusOf(url, { path: "/recording?from=-1" }), 400);
  assert.equal(await statusOf(url, { method: "POST" }), 405);
  const asHost = (host) => statusOf(url, { path: "/recording", headers: { host } });
  for (const host of ["localhost", "127.0.0.1", "[::1]"]) {
    assert.equal(await asHost(`${host}:${port}`), 200, host);
  }
  for (const host of ["game.test", "localhost.game.test", "127.0.0.1.game.test"]) {
    assert.equal(await asHost(`${host}:${port}`), 403, host);
  }
  assert.match(run("inspect", "game.json", "--port", port).stderr, /Port \d+ is in use/);
});

test("a file that grows by any steps is read as it is when whole", async () => {
  const { records } = await openRecording(new Blob([fixture]));
  for (let seed = 1; seed <= 10; seed++) {
    const random = seeded(seed);
    let length = 0;
    const follower = new Follower(async (offset) => fixture.subarray(offset, length));
    while (length < fixture.length) {
      length += 1 + random(seed * 40);
      await follower.poll();
    }
    assert.deepEqual(follower.history.records, records);
    assert.deepEqual([follower.history.ending, follower.problem], [undefined, undefined]);
  }
});

test("of a file past the size limit, the latest frames are kept", async () => {
  const { records } = await openRecording(new Blob([fixture]));
  const limits = { bytes: 20_000, latest: { records: 10, events: Infinity } };
  const follower = new Follower(async (offset) => fixture.subarray(offset, offset + 5000), limits);
  while (await follower.poll());
  assert.deepEqual(follower.history.records, records.slice(-10));
  assert.equal(follower.history.droppedFrames.before, follower.history.firstFrame);
});
