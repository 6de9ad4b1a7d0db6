import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "../toolchain/paths.mjs";
import { embed } from "./embedding.mjs";
import { SHORTENING } from "./internal-names.mjs";
import { dist, publish } from "./output.mjs";

/**
 * Writes `<name>.js` and `<name>.cjs`, each with a source map that holds its sources.
 * @param {string} name
 * @param {string} entry
 * @param {Uint8Array} [wasm]
 */
export async function bundle(name, entry, wasm) {
  for (const [format, extension] of /** @type {const} */ ([
    ["esm", "js"],
    ["cjs", "cjs"],
  ])) {
    const { outputFiles } = await build({
      absWorkingDir: root,
      entryPoints: [entry],
      bundle: true,
      format,
      // Only for "node" does esbuild list a CommonJS file's exports where `import` can see them.
      platform: format === "cjs" ? "node" : "neutral",
      target: "es2022",
      minify: true,
      ...(name === "index" && SHORTENING),
      // Node prints the line that threw.
      lineLimit: 1000,
      loader: { ".css": "text" },
      footer: { js: wasm ? embed(wasm) : "" },
      sourcemap: true,
      outfile: join(dist, `${name}.${extension}`),
      write: false,
    });
    for (const { path, contents } of outputFiles) await publish(basename(path), contents);
  }
}
