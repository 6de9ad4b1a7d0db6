// What someone gets from the repository alone, with nothing built and no node_modules.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { capture } from "../../tools/toolchain/process.mjs";
import { freshClone, npmProjectWith, pack, scratchFolder } from "../support/outside.mjs";
import { copyFixture, outputOf } from "./consumers.mjs";

async function assertPackageRuns(project) {
  await copyFixture("node", project);
  for (const script of ["import.mjs", "require.cjs"]) {
    assert.equal(await outputOf(process.execPath, [join(project, script)]), "lift-off\n");
  }
}

async function firstUrlIn(stream) {
  for await (const line of createInterface({ input: stream })) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    if (url) return url;
  }
  assert.fail("It ended without printing an address.");
}

test("npm install from git builds the package, and fetches no browser", async () => {
  const browsers = scratchFolder("browsers");
  const env = { ...process.env, PLAYWRIGHT_BROWSERS_PATH: browsers, PUPPETEER_CACHE_DIR: browsers };
  await assertPackageRuns(await npmProjectWith(`git+${pathToFileURL(await freshClone())}`, env));
  assert.deepEqual(await readdir(browsers), []);
});

test("npm pack sets itself up, and leaves the clone unchanged", async () => {
  const cwd = await freshClone();
  await assertPackageRuns(await npmProjectWith((await pack(cwd)).tarball));
  assert.equal(await capture("git", ["status", "--short"], { cwd }), "");
});

test("npm start sets itself up and serves the playground", async (t) => {
  const cwd = await freshClone();
  const env = { ...process.env, PORT: "0" };
  // In a process group of its own, so that the server beneath npm can be stopped with it.
  const npm = spawn("npm", ["start"], { cwd, env, detached: true, stdio: ["ignore", "pipe", 2] });
  t.after(() => npm.exitCode === null && process.kill(-npm.pid));
  const response = await fetch(await firstUrlIn(npm.stdout));
  assert.match(await response.text(), /<title>[^<]*Framewise/);
});

test("every preset configures, and the release one builds and passes its tests", async () => {
  const cwd = await freshClone();
  const { buildPresets } = JSON.parse(await readFile(join(cwd, "CMakePresets.json"), "utf8"));
  for (const { name } of buildPresets) await capture("cmake", ["--preset", name], { cwd });
  await capture("cmake", ["--build", "--preset", "release", "--parallel", "2"], { cwd });
  await capture("ctest", ["--preset", "release", "--parallel", "2"], { cwd });
});
