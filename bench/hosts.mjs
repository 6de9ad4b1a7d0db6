// The places where contests are held: a native program, Node, and Chromium.
import { once } from "node:events";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import { launchChromium, openPage, serveFolder } from "../tests/support/browser.mjs";
import { buildWithCMake } from "../tools/toolchain/cmake.mjs";
import { root } from "../tools/toolchain/paths.mjs";
import { capture } from "../tools/toolchain/process.mjs";

/** @typedef {Record<string, number[]>} Samples By contender, one for each round. */
/** @typedef {(n: number, names: string[]) => Promise<Samples>} Host */
/** @typedef {{ ask(request: object): Promise<any>, close(): Promise<unknown> }} Entrant */

const ROUNDS = 15;

/** @param {boolean} emscripten */
function buildProgram(emscripten) {
  const folder = `build/bench/${emscripten ? "wasm" : "native"}`;
  const define = { CMAKE_BUILD_TYPE: "Release" };
  return buildWithCMake({ source: "bench/c", build: folder, define, emscripten });
}

/**
 * Reads the C program's lines of "name sample sample ...".
 * @param {string} text
 * @returns {Samples}
 */
function parse(text) {
  const lines = text.trim().split("\n");
  const rows = lines.map((line) => line.split(" "));
  return Object.fromEntries(rows.map(([name, ...samples]) => [name, samples.map(Number)]));
}

/**
 * @param {string[]} libraries Shared libraries with more contenders.
 * @returns {Promise<Host>}
 */
export async function nativeHost(libraries = []) {
  const program = join(await buildProgram(false), "bench");
  return async (n, names) => parse(await capture(program, [String(n), ...libraries, ...names]));
}

/** @returns {Promise<Host>} */
export async function wasmHost() {
  const program = join(await buildProgram(true), "bench.mjs");
  const script = "(await import(process.argv[1])).default({ arguments: process.argv.slice(2) })";
  const node = ["--input-type=module", "--eval", script, program];
  return async (n, names) => parse(await capture(process.execPath, [...node, String(n), ...names]));
}

/**
 * Gives each contender a worker, and has them take turns.
 * @param {() => Promise<Entrant>} hire
 * @returns {Host}
 */
const inWorkers = (hire) => async (n, names) => {
  const entrants = await Promise.all(names.map(hire));
  /** @type {Samples} */
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, name] of names.entries()) samples[name].push(await entrants[i].ask({ name, n }));
  }
  await Promise.all(entrants.map((entrant) => entrant.close()));
  return samples;
};

/** @returns {Promise<Entrant>} */
export async function nodeEntrant() {
  const worker = new Worker(new URL("js/node-worker.mjs", import.meta.url), {
    env: { NODE_ENV: "production" },
    resourceLimits: { maxOldGenerationSizeMb: 4096 },
  });
  return {
    async ask(request) {
      worker.postMessage(request);
      return (await once(worker, "message"))[0];
    },
    close: () => worker.terminate(),
  };
}

export const nodeHost = inWorkers(nodeEntrant);

async function buildPage() {
  const folder = join(root, "build/bench/page");
  await build({
    entryPoints: [join(root, "bench/js/browser-worker.mjs")],
    outdir: folder,
    bundle: true,
    format: "esm",
    define: { "process.env.NODE_ENV": '"production"' },
    external: ["node:*"],
    // The root's settings point "framewise" at its sources, for type checks only.
    tsconfigRaw: {},
  });
  const wasm = await buildProgram(true);
  for (const file of ["bench.mjs", "bench.wasm"]) {
    await copyFile(join(wasm, file), join(folder, file));
  }
  await writeFile(join(folder, "index.html"), "<!doctype html><title>Benchmarks</title>");
  return folder;
}

/**
 * @param {import("playwright-core").Page} page
 * @returns {Promise<Entrant>}
 */
async function browserEntrant(page) {
  const handle = await page.evaluateHandle(
    () => new globalThis.Worker("browser-worker.js", { type: "module" }),
  );
  return {
    ask: (request) =>
      handle.evaluate(
        (worker, message) =>
          new Promise((resolve, reject) => {
            worker.onmessage = ({ data }) => resolve(data);
            worker.onerror = (event) => reject(new Error(event.message));
            worker.postMessage(message);
          }),
        request,
      ),
    close: () => handle.evaluate((worker) => worker.terminate()),
  };
}

/** @param {string[]} args */
async function runWasmInPage(args) {
  const { default: start } = await import(new URL("bench.mjs", location.href).href);
  /** @type {string[]} */
  const lines = [];
  await start({ arguments: args, print: (/** @type {string} */ line) => lines.push(line) });
  return lines.join("\n");
}

/** The caller closes it. */
export async function chromiumHosts() {
  const server = await serveFolder(await buildPage());
  const browser = await launchChromium();
  const { page } = await openPage(browser, server.url);
  return {
    version: browser.version(),
    js: inWorkers(() => browserEntrant(page)),
    /** @type {Host} */
    wasm: async (n, names) => parse(await page.evaluate(runWasmInPage, [String(n), ...names])),
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
