import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { root } from "../toolchain/paths.mjs";

/** What is published. */
export const dist = join(root, "web/dist");
/** What is made on the way. */
export const workFolder = join(root, "build/package");

/**
 * Replaces a file of the package in one step, so that a program using it never reads half of one.
 * @param {string} path From the top of the package's folder.
 * @param {string | Uint8Array} contents
 */
export async function publish(path, contents) {
  const file = join(dist, path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.new`, contents);
  await rename(`${file}.new`, file);
}
