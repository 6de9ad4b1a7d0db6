// Installs node_modules unless it already matches the lock file. Every npm script starts here,
// so nothing that this file imports may come from node_modules.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "./toolchain/paths.mjs";
import { capture } from "./toolchain/process.mjs";
import { main, step } from "./toolchain/progress.mjs";

/** @param {string} path */
const readJson = async (path) => JSON.parse(await readFile(join(root, path), "utf8"));

async function matchesLockFile() {
  const { packages: wanted } = await readJson("package-lock.json");
  // npm writes this record last, so an interrupted installation has none.
  const installed = await readJson("node_modules/.package-lock.json").catch(() => undefined);
  return Object.entries(wanted).every(
    ([path, { version, optional }]) =>
      path === "" || optional || installed?.packages[path]?.version === version,
  );
}

await main(async () => {
  if (await matchesLockFile()) return;
  // Without --ignore-scripts, `prepare` would bring us back here. The last three undo what an
  // outer `npm pack --dry-run`, `npm install --global` or NODE_ENV=production hands down.
  const flags = ["--ignore-scripts", "--no-dry-run", "--no-global", "--include=dev"];
  await step("Installing npm packages", () =>
    capture("npm", ["install", "--no-save", "--no-audit", ...flags]),
  );
});
