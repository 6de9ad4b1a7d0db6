// Bundles the `framewise` command, and the script of the page that it serves.
import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../toolchain/paths.mjs";
import { dist, publish } from "./output.mjs";

export const COMMAND_SOURCES = ["web/cli", "web/inspector", "web/src/base"];
export const COMMAND_FILES = ["web/dist/cli.js", "web/dist/cli-page.js"];

/**
 * @param {string} name
 * @param {import("esbuild").BuildOptions} options
 */
async function bundleInto(name, options) {
  const common = /** @type {const} */ ({ bundle: true, format: "esm", target: "es2022" });
  const { outputFiles } = await build({ ...common, ...options, absWorkingDir: root, write: false });
  await publish(name, outputFiles[0].contents);
}

export async function bundleCommand() {
  const banner = { js: "#!/usr/bin/env node" };
  await bundleInto("cli.js", { entryPoints: ["web/cli/main.ts"], platform: "node", banner });
  await chmod(join(dist, "cli.js"), 0o755);
  // The package says that only its built inspector has side effects, and the source has them too.
  const page = { entryPoints: ["web/cli/page.ts"], minify: true, ignoreAnnotations: true };
  await bundleInto("cli-page.js", page);
}
