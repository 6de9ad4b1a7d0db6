// Lets processes take turns at a folder that they share.
import { randomUUID } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @param {string} lock */
async function isAbandoned(lock) {
  try {
    process.kill(Number(await readFile(lock, "utf8")), 0);
    return false;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH";
  }
}

/**
 * Runs `work` while nobody else holds this lock, in this process or in another.
 * @template T
 * @param {string} lock The path of a file, which holds its owner's process id meanwhile.
 * @param {() => Promise<T>} work
 */
export async function withLock(lock, work) {
  const claim = `${lock}.${randomUUID()}`;
  await mkdir(dirname(lock), { recursive: true });
  await writeFile(claim, String(process.pid));
  // A link appears with its contents already in it, and not at all if the name is taken.
  for (;;) {
    try {
      await link(claim, lock);
      break;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
      if (await isAbandoned(lock)) await rm(lock, { force: true });
      else await sleep(200);
    }
  }
  await rm(claim);
  try {
    return await work();
  } finally {
    await rm(lock, { force: true });
  }
}
