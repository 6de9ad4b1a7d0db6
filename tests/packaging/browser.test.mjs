import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromium, openPage, serveFolder } from "../support/browser.mjs";
import { npmProjectWith, pack } from "../support/outside.mjs";
import { copyFixture } from "./consumers.mjs";

const project = await copyFixture("web", await npmProjectWith((await pack()).tarball));
const browser = await launchChromium();
after(() => browser.close());

async function serve(t, folder, options) {
  const server = await serveFolder(folder, options);
  t.after(server.close);
  return server.url;
}

/** Opens a page of fixtures/web/main.js and checks that all of it worked. */
async function assertAppRuns(url) {
  const { page, errors } = await openPage(browser, url);
  // On a timeout, the page's errors say more than the timeout would.
  await page.waitForSelector("text=lift-off").catch(() => {});
  assert.deepEqual(errors, []);
  const report = JSON.parse(await page.textContent("body"));
  assert.deepEqual(report, { page: "lift-off", worker: "lift-off", inspector: true });
  await page.close();
}

/** Copies the app into a folder of the project, naming the package's files by their paths. */
async function unbundledApp() {
  const folder = await copyFixture("web", join(project, "plain"));
  for (const file of ["main.js", "countdown.js"]) {
    const source = (await readFile(join(folder, file), "utf8"))
      .replace('"framewise"', '"../node_modules/framewise/web/dist/index.js"')
      .replace(/"framewise\/(\w+)"/, '"../node_modules/framewise/web/dist/$1.js"');
    await writeFile(join(folder, file), source);
  }
  return "plain/";
}

describe("with no bundler", () => {
  test("it runs from a module script and in a module worker", async (t) => {
    await assertAppRuns((await serve(t, project)) + (await unbundledApp()));
  });

  test("a policy that allows 'wasm-unsafe-eval' is enough", async (t) => {
    const headers = { "content-security-policy": "default-src 'self' 'wasm-unsafe-eval'" };
    await assertAppRuns((await serve(t, project, { headers })) + (await unbundledApp()));
  });

  test("a policy that forbids Wasm gives an error that names 'wasm-unsafe-eval'", async (t) => {
    const headers = { "content-security-policy": "default-src 'self'" };
    const url = (await serve(t, project, { headers })) + (await unbundledApp());
    const page = await browser.newPage();
    const [error] = await Promise.all([page.waitForEvent("pageerror"), page.goto(url)]);
    assert.match(error.message, /wasm-unsafe-eval/);
    await page.close();
  });
});

describe("createRunnerSync on a page's main thread", () => {
  async function runSynchronously(t, policy) {
    const headers = { "content-security-policy": policy };
    await writeFile(join(project, "sync.html"), '<script type="module" src="sync.js"></script>');
    await writeFile(
      join(project, "sync.js"),
      `import { createRunnerSync } from "./node_modules/framewise/web/dist/index.js";
      const runner = createRunnerSync();
      const handle = runner.start(function* () {});
      runner.update(0);
      document.title = handle.status;`,
    );
    const { page, errors } = await openPage(
      browser,
      `${await serve(t, project, { headers })}sync.html`,
    );
    t.after(() => page.close());
    return { title: await page.title(), errors };
  }

  test("runs a coroutine before the page has loaded", async (t) => {
    const outcome = await runSynchronously(t, "default-src 'self' 'wasm-unsafe-eval'");
    assert.deepEqual(outcome, { title: "done", errors: [] });
  });

  test("throws an error that names 'wasm-unsafe-eval' if the policy forbids Wasm", async (t) => {
    const { errors } = await runSynchronously(t, "default-src 'self'");
    assert.match(errors.join("\n"), /Framewise may not compile .* add 'wasm-unsafe-eval'/);
  });
});

describe("with Vite and no configuration", () => {
  function settings(t, more) {
    const customLogger = vite.createLogger("silent");
    const warnings = [];
    customLogger.warn = customLogger.warnOnce = (message) => warnings.push(message);
    t.after(() => assert.deepEqual(warnings, []));
    return { root: project, logLevel: "warn", customLogger, ...more };
  }

  async function devServer(t) {
    const server = await vite.createServer(settings(t, { server: { host: "127.0.0.1", port: 0 } }));
    t.after(() => server.close());
    return server.listen();
  }

  test("it runs from the dev server", async (t) => {
    await assertAppRuns((await devServer(t)).resolvedUrls.local[0]);
  });

  test("it can be imported during server-side rendering", async (t) => {
    const { render } = await (await devServer(t)).ssrLoadModule("/server.js");
    assert.equal(render(), "<p>function</p>");
  });

  for (const base of ["/", "/games/space/"]) {
    test(`it runs from a build served at ${base}`, async (t) => {
      await vite.build(settings(t, { base }));
      await assertAppRuns(await serve(t, join(project, "dist"), { base }));
    });
  }
});

test("with webpack 5 it builds without a warning or a node: import, and runs", async (t) => {
  const path = join(project, "packed");
  const options = { mode: "production", context: project, entry: "./main.js", output: { path } };
  const stats = await promisify(webpack)(options);
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
  for (const file of await readdir(path)) {
    assert.ok(!/["'`]node:/.test(await readFile(join(path, file), "utf8")), file);
  }
  await writeFile(join(path, "index.html"), '<!doctype html><script defer src="main.js"></script>');
  await assertAppRuns(await serve(t, path));
});
