import { deflateSync } from "node:zlib";
import { build } from "esbuild";
import { root } from "../toolchain/paths.mjs";
import { versionOf } from "./binding.mjs";
import { publish } from "./output.mjs";

/**
 * Supplies the module "framewise:wasm". With the bytes in the JavaScript there is no file to find,
 * which is what lets one build serve Node, browsers, workers and bundlers. They are deflated
 * first, because gzip does badly on the base 64 of anything else.
 * @param {Uint8Array} wasm
 * @returns {import("esbuild").Plugin}
 */
const embed = (wasm) => ({
  name: "embed",
  setup(plugin) {
    plugin.onResolve({ filter: /^framewise:wasm$/ }, () => ({ path: "wasm", namespace: "embed" }));
    plugin.onLoad({ filter: /./, namespace: "embed" }, () => ({
      contents: JSON.stringify({
        base64: deflateSync(wasm, { level: 9, memLevel: 7 }).toString("base64"),
        version: versionOf(wasm),
      }),
      loader: "json",
    }));
  },
});

/**
 * Writes `<name>.js` and `<name>.cjs`.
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
      // Node prints the line that threw.
      lineLimit: 1000,
      loader: { ".css": "text" },
      plugins: wasm ? [embed(wasm)] : [],
      write: false,
    });
    await publish(`${name}.${extension}`, outputFiles[0].contents);
  }
}
