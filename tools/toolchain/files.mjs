import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.mjs";
import { capture } from "./process.mjs";

/**
 * The project's files, committed or not, whose path from the top of the checkout matches.
 * @param {RegExp} pattern
 * @param {string[]} [within] Files and folders to keep to; the whole checkout by default.
 */
export async function projectFiles(pattern, within = []) {
  const unignored = ["--cached", "--others", "--exclude-standard"];
  const listing = await capture("git", ["ls-files", "-z", ...unignored, "--", ...within]);
  const paths = listing.split("\0").filter((path) => path && pattern.test(path));
  return paths.filter((path) => existsSync(join(root, path))).sort();
}
