// Measures, in Chromium, how smoothly the inspector draws 100,000 slots and what it costs a runner.
import { startInspectorSite } from "../tests/wasm/inspector/support/page.mjs";
import { run } from "../tools/toolchain/process.mjs";
import { main } from "../tools/toolchain/progress.mjs";

const SLOTS = 100_000;
const WARM_UP_MILLISECONDS = 3000;
const MEASURED_MILLISECONDS = 4000;
const viewport = { width: 1440, height: 900 };

/** @typedef {import("playwright-core").Page} Page */

/**
 * Runs in the page: starts a worker whose runner plays a swarm.
 * @param {{ workload: string, slots: number, attached: boolean }} swarm
 */
function startSwarm(swarm) {
  const page = /** @type {any} */ (globalThis);
  const policy = page.trustedTypes.createPolicy("bench", { createScriptURL: String });
  const url = `/bench/js/inspector-worker.mjs?${encodeURIComponent(JSON.stringify(swarm))}`;
  page.updateTimes = [];
  new Worker(policy.createScriptURL(url), { type: "module" }).onmessage = ({ data }) => {
    if (data instanceof MessagePort) page.inspector.port = data;
    else page.updateTimes.push(data);
  };
}

/**
 * Runs in the page: the gaps between its frames, and the times of the worker's updates meanwhile.
 * @param {number} duration
 * @returns {Promise<{ gaps: number[], updates: number[] }>}
 */
async function watchFrames(duration) {
  const page = /** @type {any} */ (globalThis);
  const gaps = [];
  page.updateTimes = [];
  let previous = await new Promise(requestAnimationFrame);
  for (const end = previous + duration; previous < end; ) {
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - previous);
    previous = now;
  }
  return { gaps, updates: page.updateTimes };
}

/**
 * @param {number[]} values
 * @param {number} share
 */
function percentile(values, share) {
  return Number(values.toSorted((a, b) => a - b)[Math.floor(values.length * share)].toFixed(1));
}

/** @param {Page} page */
async function measure(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const { gaps, updates } = await page.evaluate(watchFrames, MEASURED_MILLISECONDS);
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  const busySeconds = metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  const perSecond = (/** @type {number} */ count) =>
    Math.round((1000 * count) / MEASURED_MILLISECONDS);
  return {
    "page frames/s": perSecond(gaps.length),
    "95% of frames, ms": percentile(gaps, 0.95),
    "page CPU/frame, ms": Number(((1000 * busySeconds) / gaps.length).toFixed(1)),
    "updates/s": perSecond(updates.length),
    "update, ms": percentile(updates, 0.5),
  };
}

await main(async () => {
  await run(process.execPath, ["tools/build-package.mjs"]);
  const site = await startInspectorSite();
  /** @type {Record<string, object>} */
  const rows = {};
  try {
    for (const workload of ["churning", "busy"]) {
      for (const attached of [false, true]) {
        const { page } = await site.open({ viewport });
        await page.evaluate(startSwarm, { workload, slots: SLOTS, attached });
        await page.waitForTimeout(WARM_UP_MILLISECONDS);
        for (const view of attached ? ["Slots", "Timeline", "Tree"] : ["not attached"]) {
          if (attached) await page.getByRole("tab", { name: view }).click();
          rows[`${workload}, ${view}`] = await measure(page);
        }
        await page.close();
      }
    }
  } finally {
    await site.close();
  }
  console.table(rows);
});
