import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { root } from "../toolchain/paths.mjs";

/** A function or a variable, as clang-format lays out a header. */
const DECLARATION = /^(?!static|typedef|struct)\w[\w *]*\b(fw_\w+)[(;]/gm;

/**
 * The names that these headers declare, and that a shared library must therefore export.
 * @param {string[]} headers
 */
export async function namesDeclaredIn(headers) {
  const code = await Promise.all(headers.map((path) => readFile(resolve(root, path), "utf8")));
  return [...code.join("").matchAll(DECLARATION)].map(([, name]) => name);
}
