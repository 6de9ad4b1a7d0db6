// Writes the type declarations of the package, for ES modules and for CommonJS.
import { readFile, rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { root } from "../toolchain/paths.mjs";
import { capture } from "../toolchain/process.mjs";
import { dist, publish, workFolder } from "./output.mjs";

/** A relative import in a declaration file. The second group is its path without the extension. */
const IMPORT = /((?:from |import ?\(?)")(\.[^"]*)\.ts"/g;

/**
 * Writes `<name>.d.ts` and `<name>.d.cts` for each entry, and under types/ the declarations that they
 * reach. The entries lie in one folder and share those, so that a class is one type in all of them.
 * @param {Record<string, string>} entries Their paths, by name.
 * @param {string} project
 */
export async function writeDeclarations(entries, project) {
  const [[name, entry]] = Object.entries(entries);
  const emitted = join(workFolder, "types", name);
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal"];
  const folders = ["--rootDir", "web", "--outDir", emitted];
  await capture(process.execPath, [tsc, "--project", project, ...emit, ...folders]);
  await rm(join(dist, "types", name), { recursive: true, force: true });

  const tops = new Map(Object.entries(entries).map(([top, path]) => [basename(path, ".ts"), top]));
  const reached = new Set(tops.keys());
  for (const path of reached) {
    const text = await readFile(
      join(emitted, relative("web", dirname(entry)), `${path}.d.ts`),
      "utf8",
    );
    for (const [, , target] of text.matchAll(IMPORT)) reached.add(join(dirname(path), target));

    // An entry goes beside its JavaScript, so its imports have further to go.
    const top = tops.get(path);
    const [output, prefix] = top ? [top, `./types/${name}/`] : [`types/${name}/${path}`, "./"];
    for (const kind of ["", "c"]) {
      const rewritten = text.replace(
        IMPORT,
        (_, lead, target) => `${lead}${target.replace(/^\.\//, prefix)}.${kind}js"`,
      );
      await publish(`${output}.d.${kind}ts`, rewritten);
    }
  }
}
