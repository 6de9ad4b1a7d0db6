import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The top of the checkout. */
export const root = resolve(fileURLToPath(import.meta.url), "../../..");

/** Where installed tools live: per user, so that every checkout shares them. */
export const cacheDirectory = resolve(
  process.env.FRAMEWISE_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "framewise"),
);
