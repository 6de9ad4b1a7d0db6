import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withLock } from "./lock.mjs";
import { cacheDirectory } from "./paths.mjs";
import { step } from "./progress.mjs";

// Conda and emsdk record their own location, so they cannot be installed aside and then renamed.
// Instead a marker beside the folder is there until the installer has succeeded.
const markerOf = (/** @type {string} */ name) => join(cacheDirectory, `${name}.installing`);

/**
 * Whether the per-user cache holds a finished installation of that name.
 * @param {string} name
 */
export function isCached(name) {
  return existsSync(join(cacheDirectory, name)) && !existsSync(markerOf(name));
}

/**
 * Returns a folder of the per-user cache, calling `install` to create it if need be.
 * What an interrupted installation left behind is discarded.
 * @param {string} name
 * @param {(directory: string) => Promise<unknown>} install
 */
export async function cached(name, install) {
  const directory = join(cacheDirectory, name);
  if (isCached(name)) return directory;
  await withLock(`${directory}.lock`, async () => {
    // Another process may have installed it while this one waited.
    if (isCached(name)) return;
    await writeFile(markerOf(name), "");
    await rm(directory, { recursive: true, force: true });
    await step(`Installing ${name} into ${cacheDirectory}`, () => install(directory));
    await rm(markerOf(name));
  });
  return directory;
}
