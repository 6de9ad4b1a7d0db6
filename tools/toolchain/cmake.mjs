import { readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { findEmscripten } from "./emscripten.mjs";
import { withLock } from "./lock.mjs";
import { root } from "./paths.mjs";
import { capture } from "./process.mjs";

/** How many compilers or tests to run at once. */
export const jobs = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();

/** Compiles each target as one unit. Starting emcc takes longer than most of our files do. */
export const UNITY = { CMAKE_UNITY_BUILD: "ON", CMAKE_UNITY_BUILD_BATCH_SIZE: "0" };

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
 * Checks that share a folder take turns.
 * @param {CMakeBuild} options
 */
export function buildWithCMake(options) {
  return withLock(resolve(root, options.build, "build.lock"), async () => {
    const directory = await configureWithCMake(options);
    const env = options.emscripten ? (await findEmscripten()).env : process.env;
    const targets = options.targets ? ["--target", ...options.targets] : [];
    await capture("cmake", ["--build", directory, "--parallel", String(jobs), ...targets], { env });
    return directory;
  });
}
