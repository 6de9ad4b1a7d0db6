import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { withLock } from "../toolchain/lock.mjs";
import { root } from "../toolchain/paths.mjs";
import { workFolder } from "./output.mjs";

/**
 * @param {string} path A file or a folder.
 * @returns {Promise<string[]>}
 */
async function filesIn(path) {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = (await readdir(path)).sort();
  return (await Promise.all(names.map((name) => filesIn(join(path, name))))).flat();
}

/** @param {string[]} sources */
async function fingerprint(sources) {
  const hash = createHash("sha256");
  for (const source of sources) {
    for (const file of await filesIn(join(root, source))) {
      hash.update(`${relative(root, file)}\0`).update(await readFile(file));
    }
  }
  return hash.digest("hex");
}

/**
 * Calls `build`, unless its outputs are there and were built from these very sources.
 * @param {string} name Tells this build from others.
 * @param {string[]} sources Files and folders, from the top of the checkout.
 * @param {() => Promise<unknown>} build
 * @param {string[]} outputs Files, likewise.
 */
export async function unlessFresh(name, sources, build, outputs) {
  const stamp = join(workFolder, `${name}.sha256`);
  const wanted = await fingerprint(sources);
  const isThere = outputs.every((path) => existsSync(join(root, path)));
  if (isThere && (await readFile(stamp, "utf8").catch(() => "")) === wanted) return;
  await rm(stamp, { force: true });
  await build();
  await writeFile(stamp, wanted);
}

/**
 * Runs `work` while no other build of the package does.
 * @param {() => Promise<unknown>} work
 */
export const exclusively = (work) => withLock(join(workFolder, "lock"), work);
