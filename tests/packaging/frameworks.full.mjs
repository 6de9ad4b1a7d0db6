// The installed package under the three test frameworks, and under Vite's hot reload.
import assert from "node:assert/strict";
import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { createServer } from "vite";
import { root } from "../../tools/toolchain/paths.mjs";
import { attempt } from "../../tools/toolchain/process.mjs";
import { launchChromium, openPage } from "../support/browser.mjs";
import { npmProjectWith, pack } from "../support/outside.mjs";
import { copyFixture } from "./consumers.mjs";

const project = await copyFixture("frameworks", await npmProjectWith((await pack()).tarball));
for (const name of ["jest", "jest-environment-jsdom", "jsdom", "vitest"]) {
  await symlink(join(root, "node_modules", name), join(project, "node_modules", name));
}

// With the first, node:test would report to this process instead of printing.
const { NODE_TEST_CONTEXT: _, ...env } = process.env;

async function run(...args) {
  const { stdout, stderr } = await attempt(process.execPath, args, {
    cwd: project,
    env,
    timeout: 120_000,
  });
  assert.ok(stdout, stderr);
  return stdout;
}

/** Jest and Vitest write the same JSON. */
function readReport(json) {
  const [{ assertionResults, message }] = JSON.parse(json).testResults;
  assert.ok(assertionResults.length > 0, message);
  return assertionResults.map(({ title, failureMessages }) => [title, failureMessages.join()]);
}

/** Each gives the name of every test, and its failure or "". */
const FRAMEWORKS = {
  async "node:test"(environment) {
    const tap = await run("--test-reporter=tap", "node.js", environment);
    const results = tap.matchAll(/^(not )?ok \d+ - (.*)\n((?: .*\n)*)/gm);
    return [...results].map(([, failed, title, details]) => [title, failed ? details : ""]);
  },
  async Vitest(environment) {
    const flags = ["--reporter=json", "--testTimeout=60000", `--environment=${environment}`];
    return readReport(await run("node_modules/vitest/vitest.mjs", "run", ...flags));
  },
  async Jest(environment) {
    const cache = `--cacheDirectory=${join(project, "cache")}`;
    const flags = ["--json", "--testTimeout=60000", `--env=${environment}`, "--no-watchman", cache];
    return readReport(
      await run("node_modules/jest/bin/jest.js", "--testRegex=jest.cjs$", ...flags),
    );
  },
};

for (const [framework, runCases] of Object.entries(FRAMEWORKS)) {
  for (const environment of ["node", "jsdom"]) {
    test(`under ${framework} in ${environment}, just the false assertions fail`, async () => {
      const results = await runCases(environment);
      assert.equal(results.length, 10);
      for (const [title, failure] of results) {
        assert.ok(title.endsWith(environment), title);
        if (title.startsWith("a false")) assert.match(failure, /1 !== 2|1 to be 2|Expected: .*2/);
        else assert.equal(failure, "", title);
      }
    });
  }
}

test("a hot reload replaces a module's coroutines, and keeps the page", async (t) => {
  const folder = await copyFixture("hot", join(project, "hot"));
  const server = await createServer({
    root: folder,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  const browser = await launchChromium();
  t.after(() => browser.close());
  const { page, errors } = await openPage(browser, server.resolvedUrls.local[0]);
  await page.getByText("north, among 1").waitFor();
  await page.evaluate(() => Object.assign(document, { title: "not reloaded" }) && 0);

  const guard = join(folder, "guard.js");
  await writeFile(guard, (await readFile(guard, "utf8")).replace("north", "south"));
  await page.getByText("south, among 1").waitFor();
  assert.deepEqual([await page.title(), errors], ["not reloaded", []]);
});
