// Usage: npm run bench [-- native cpp node wasm chromium memory scaling CHECKOUT...]
// Prints Markdown tables. docs/performance.md describes the method.
import { existsSync } from "node:fs";
import { cpus, release } from "node:os";
import { join, resolve } from "node:path";
import { run, ToolError } from "../tools/toolchain/process.mjs";
import { main, step } from "../tools/toolchain/progress.mjs";
import * as contests from "./contests.mjs";
import { chromiumHosts, nativeHost, nodeEntrant, nodeHost, wasmHost } from "./hosts.mjs";

const MILLION = 1_000_000;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {number} value */
const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number} ratio */
const describeRatio = (ratio) => (ratio < 0.1 ? `1/${Math.round(1 / ratio)}` : ratio.toFixed(2));

/**
 * @param {string} title
 * @param {string[]} columns
 * @param {string[][]} rows
 */
function printTable(title, columns, rows) {
  const lines = [columns, columns.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}

/**
 * @param {import("./hosts.mjs").Host} host
 * @param {import("./contests.mjs").Contest} contest
 */
async function hold(host, { work, n, ours, peers }) {
  const samples = await step(`${work}, N = ${n}`, () => host(n, [ours, ...peers]));
  const start = [work, figure(n), figure(median(samples[ours]))];
  const rows = peers.map((peer) => {
    // Taken round by round, so that a slow spell of the machine hits both sides.
    const ratio = median(samples[ours].map((time, round) => time / samples[peer][round]));
    return [...start, contests.nameOf(peer), figure(median(samples[peer])), describeRatio(ratio)];
  });
  return rows.length > 0 ? rows : [[...start, "", "", ""]];
}

/**
 * @param {string} title
 * @param {[import("./hosts.mjs").Host, import("./contests.mjs").Contest[]][]} venues
 */
async function printContests(title, venues) {
  const rows = [];
  for (const [host, list] of venues) {
    for (const contest of list) rows.push(...(await hold(host, contest)));
  }
  printTable(title, ["Work", "N", "Ours, ns", "Peer", "Peer, ns", "Ratio"], rows);
}

async function printNode() {
  await printContests("JavaScript, in Node", [[nodeHost, contests.js]]);
  const { ours: name, n } = contests.mixedGame;
  const entrant = await nodeEntrant();
  const bytes = await entrant.ask({ name, n, garbage: true }).finally(entrant.close);
  console.log(`\nAn update of the mixed game leaves ${figure(bytes / 1000)} KB of garbage.`);
}

async function printChromium() {
  const chromium = await chromiumHosts();
  try {
    /** @type {Parameters<typeof printContests>[1]} */
    const venues = [
      [chromium.js, contests.js],
      [chromium.wasm, contests.wasm],
    ];
    await printContests(`Chromium ${chromium.version.split(".")[0]}`, venues);
  } finally {
    await chromium.close();
  }
}

async function printMemory() {
  const host = await nativeHost();
  const rows = [];
  for (const kind of ["stackful", "stackless"]) {
    const samples = await step(`A million ${kind}`, () => host(MILLION, ["--memory", kind]));
    const bytes = Math.round(samples[kind][0]);
    rows.push([kind, bytes.toLocaleString("en")]);
  }
  printTable("Resident memory, with a million running", ["Kind", "Bytes each"], rows);
}

/** @param {number} n */
async function scalingInNode(n) {
  const entrant = await nodeEntrant();
  await entrant.ask({ name: "scaling", n: 10_000 });
  return entrant.ask({ name: "scaling", n }).finally(entrant.close);
}

async function printScaling() {
  const host = await nativeHost();
  const sizes = [10_000, 100_000, MILLION];
  const languages = { C: (/** @type {number} */ n) => host(n, ["--scaling"]), JS: scalingInNode };
  const rows = [];
  for (const [language, measure] of Object.entries(languages)) {
    /** @type {Record<string, number | number[]>[]} */
    const results = [];
    for (const n of sizes) results.push(await step(`${language}, N = ${n}`, () => measure(n)));
    for (const operation of Object.keys(results[0])) {
      const times = results.map((result) => figure(Number(result[operation])));
      rows.push([`${language}: ${operation.replace("-", " ")}`, ...times]);
    }
  }
  printTable("Growth, in ns per coroutine", ["Operation", ...sizes.map(figure)], rows);
}

/** @param {Checkout[]} checkouts */
async function printCpp(checkouts) {
  const host = await nativeHost(checkouts.map(({ contenders }) => contenders));
  await printContests("C++", [[host, contests.cpp(checkouts.map(({ library }) => library))]]);
}

/** @type {Record<string, (checkouts: Checkout[]) => Promise<void>>} */
const parts = {
  native: async () => printContests("C", [[await nativeHost(), contests.native]]),
  cpp: printCpp,
  node: printNode,
  wasm: async () => printContests("WebAssembly, in Node", [[await wasmHost(), contests.wasm]]),
  chromium: printChromium,
  memory: printMemory,
  scaling: printScaling,
};

/** @typedef {{ library: string, contenders: string }} Checkout */

/**
 * @param {string} path As it was typed.
 * @returns {Checkout}
 */
function findCheckout(path) {
  const folder = resolve(process.env.INIT_CWD ?? "", path);
  const [library] =
    Object.entries(contests.LIBRARIES).find(([, file]) => existsSync(join(folder, file))) ?? [];
  if (!library) {
    throw new ToolError(
      `"${path}" is neither a part (${Object.keys(parts).join(", ")}) nor a checkout of tokoro or SquidTasks.`,
    );
  }
  const contenders = join(folder, "contenders.so");
  if (existsSync(contenders)) return { library, contenders };
  throw new ToolError(
    `${contenders} is missing. It is bench/c/libraries/${library}.cpp as a shared library: see docs/performance.md.`,
  );
}

await main(async () => {
  const words = process.argv.slice(2);
  const named = words.filter((word) => Object.hasOwn(parts, word));
  const chosen = named.length > 0 ? named : Object.keys(parts);
  const checkouts = words.filter((word) => !named.includes(word)).map(findCheckout);
  await run(process.execPath, ["tools/build-package.mjs"]);
  console.log(
    `${cpus()[0].model}, ${cpus().length} cores, kernel ${release()}, Node ${process.version}`,
  );
  for (const name of chosen) await parts[name](checkouts);
});
