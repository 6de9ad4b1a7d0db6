import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { root } from "../../../tools/toolchain/paths.mjs";

/** The folder that the site imports as "#generated", from the top of the checkout. */
export const GENERATED = "build/site";

export const inCheckout = (...path: string[]) => resolve(root, ...path);

export const readText = (...path: string[]) => readFile(inCheckout(...path), "utf8");

/** The paths, within `folder` and at any depth, that match. */
export async function listFiles(folder: string, pattern: RegExp): Promise<string[]> {
  const paths = await readdir(inCheckout(folder), { recursive: true });
  return paths.filter((path) => pattern.test(path)).sort();
}

export async function emit(name: string, contents: string | Uint8Array): Promise<void> {
  const file = inCheckout(join(GENERATED, name));
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, contents);
}

/** The text of a module's expression for the URL at which the site will serve a generated file. */
export const urlOf = (name: string) => `new URL("./${name}", import.meta.url).href`;
