// Bundles one entry of the package. Rolldown joins its modules and shortens their names, and Terser
// compresses the result. Neither may inline a function that has one caller: it would become a
// closure, which is slower and can keep its caller's variables from being collected.
import { basename, extname, join } from "node:path";
import { build } from "rolldown";
import { minify } from "terser";
import { root } from "../toolchain/paths.mjs";
import { shortening } from "./internal-names.mjs";
import { dist, publish } from "./output.mjs";

/** An entry imports these from the files beside it, since they hold state and classes. */
const IMPORTED_ENTRIES = ["./index.ts", "./progress.ts"];

/**
 * Writes `<name>.js` and `<name>.cjs`, each with a source map that holds its sources.
 * @param {string} name
 * @param {string} entry
 * @param {object} [extras]
 * @param {string} [extras.footer] Code to put at the end, as it is.
 * @param {Record<string, string>} [extras.define] Code to put in place of each of these names.
 */
export async function bundle(name, entry, { footer = "", define = {} } = {}) {
  const isShortened = name === "index" || name === "progress";
  for (const [format, file] of /** @type {const} */ ([
    ["esm", `${name}.js`],
    ["cjs", `${name}.cjs`],
  ])) {
    const { output } = await build({
      cwd: root,
      input: entry,
      platform: "neutral",
      external: (path) => IMPORTED_ENTRIES.includes(path),
      transform: { target: "es2022", define },
      optimization: { inlineConst: true },
      output: {
        format,
        file: join(dist, file),
        paths: (path) => `./${basename(path, ".ts")}${extname(file)}`,
        minify: { compress: false, ...(isShortened && { mangleProps: await shortening() }) },
        // V8 checks at each use that a top-level `const` has been set, which slows a resume.
        topLevelVar: true,
        esModule: true,
        sourcemap: "hidden",
      },
      write: false,
    });
    const { code, map } = await minify(output[0].code, {
      ecma: 2020,
      toplevel: true,
      compress: { passes: 2, hoist_funs: true, inline: false, reduce_funcs: false },
      mangle: false,
      // Node prints the whole line that threw.
      format: { max_line_len: 8000, ascii_only: true, comments: false },
      sourceMap: { content: String(output[0].map), includeSources: true },
    });
    await publish(`${file}.map`, String(map));
    await publish(file, `${code}\n${footer}\n//# sourceMappingURL=${file}.map\n`);
  }
}
