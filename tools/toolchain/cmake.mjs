import { readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { findEmscripten } from "./emscripten.mjs";
import { root } from "./paths.mjs";
import { capture } from "./process.mjs";

/** How many compilers or tests to run at once. */
export const jobs = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();

/**
 * What CTest runs WebAssembly with. An Emscripten program ends by `process.exit`, where Node 26 can
 * wait for ever for a thread that is compiling JavaScript, so nothing is compiled in the background.
 */
const NODE = [process.execPath, "--no-concurrent-recompilation", "--no-concurrent-sparkplug"];

/**
 * @typedef {object} CMakeBuild
 * @property {string} build The build folder, absolute or from the top of the checkout.
 * @property {string} [source] The source folder; the checkout by default.
 * @property {Record<string, string>} [define] Cache variables.
 * @property {string[]} [targets] What to build; everything by default.
 * @property {boolean} [emscripten] Whether to build for WebAssembly.
 */

/**
 * Configures a build folder, unless it is already configured this way, and returns its full path.
 * @param {CMakeBuild} options
 */
export async function configureWithCMake({ build, source = root, define = {}, emscripten }) {
  const directory = resolve(root, build);
  const toolchain = emscripten ? await findEmscripten() : undefined;
  const definitions = Object.entries(define).map(([name, value]) => `-D${name}=${value}`);
  if (toolchain) definitions.push(`-DCMAKE_CROSSCOMPILING_EMULATOR=${NODE.join(";")}`);
  const args = ["-S", resolve(root, source), "-B", directory, ...definitions];

  const stamp = join(directory, "configured-with.json");
  const wanted = JSON.stringify([toolchain?.root, ...args]);
  if ((await readFile(stamp, "utf8").catch(() => "")) === wanted) return directory;

  // CMake would otherwise remember a former compiler, and variables that are no longer given.
  await rm(join(directory, "CMakeCache.txt"), { force: true });
  if (toolchain) await capture("emcmake", ["cmake", ...args], { env: toolchain.env });
  else await capture("cmake", args);
  await writeFile(stamp, wanted);
  return directory;
}

/**
 * Configures and builds, quietly unless it fails, and returns the build folder's full path.
 * @param {CMakeBuild} options
 */
export async function buildWithCMake(options) {
  const directory = await configureWithCMake(options);
  const env = options.emscripten ? (await findEmscripten()).env : process.env;
  const targets = options.targets ? ["--target", ...options.targets] : [];
  await capture("cmake", ["--build", directory, "--parallel", String(jobs), ...targets], { env });
  return directory;
}
