import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheDirectory } from "./paths.mjs";
import { step } from "./progress.mjs";

// Conda and emsdk record their own location, so they cannot be installed aside and then renamed.
// Instead a marker beside the folder holds the installer's process id until it has succeeded.
const markerOf = (/** @type {string} */ name) => join(cacheDirectory, `${name}.installing`);

/**
 * Whether the per-user cache holds a finished installation of that name.
 * @param {string} name
 */
export function isCached(name) {
  return existsSync(join(cacheDirectory, name)) && !existsSync(markerOf(name));
}

/** @param {string} name */
async function anotherProcessIsInstalling(name) {
  try {
    const pid = Number(await readFile(markerOf(name), "utf8"));
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Returns a folder of the per-user cache, calling `install` to create it if need be.
 * What an interrupted installation left behind is discarded.
 * @param {string} name
 * @param {(directory: string) => Promise<unknown>} install
 */
export async function cached(name, install) {
  const directory = join(cacheDirectory, name);
  if (await anotherProcessIsInstalling(name)) {
    await step(`Waiting for the process named in ${markerOf(name)}`, async () => {
      while (await anotherProcessIsInstalling(name)) await sleep(500);
    });
  }
  if (isCached(name)) return directory;

  await mkdir(cacheDirectory, { recursive: true });
  await writeFile(markerOf(name), String(process.pid));
  await rm(directory, { recursive: true, force: true });
  await step(`Installing ${name} into ${cacheDirectory}`, () => install(directory));
  await rm(markerOf(name));
  return directory;
}
