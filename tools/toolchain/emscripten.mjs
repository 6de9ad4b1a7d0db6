import { delimiter, dirname, join } from "node:path";
import { cached, isCached } from "./cache.mjs";
import { condaCanSupply, condaPackage } from "./conda.mjs";
import { attempt, capture, findProgram, ToolError } from "./process.mjs";

/** The version we install, and the oldest we accept. */
const VERSION = "4.0.9";
/** conda-forge pairs Emscripten with Binaryen 117, which fails every optimised link. */
const BINARYEN_VERSION = "121";
const EMSDK = `emsdk-${VERSION}`;
const EMSDK_REPOSITORY = "https://github.com/emscripten-core/emsdk.git";

/**
 * @typedef {object} Emscripten
 * @property {NodeJS.ProcessEnv} env For Emscripten commands only: its PATH may put another clang
 *   and another node first.
 * @property {string} root The folder that holds emcc.py.
 * @property {string} sysroot Headers and system libraries; filled by the first compilation.
 */

/** @param {string} directory */
const withPath = (directory) => ({
  ...process.env,
  PATH: `${directory}${delimiter}${process.env.PATH}`,
});

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string} name
 */
const setting = async (env, name) => (await capture("em-config", [name], { env })).trim();

/**
 * Whether the first version number that `program --version` prints is at least `minimum`.
 * @param {string} program
 * @param {string} minimum
 */
async function isAtLeast(program, minimum) {
  const { stdout } = await attempt(program, ["--version"]);
  const version = stdout.match(/ (\d+(\.\d+)*)/)?.[1] ?? "0";
  return version.localeCompare(minimum, "en", { numeric: true }) >= 0;
}

/** @param {NodeJS.ProcessEnv} env */
async function withNewerBinaryen(env) {
  return {
    ...env,
    EM_BINARYEN_ROOT: await condaPackage("binaryen", BINARYEN_VERSION),
    // This pair works, but emcc warns that it expected a later Binaryen.
    EMCC_CFLAGS: `${env.EMCC_CFLAGS ?? ""} -Wno-version-check`.trim(),
  };
}

async function fromPath() {
  const emcc = findProgram("emcc");
  if (!emcc) return undefined;
  if (!(await isAtLeast(emcc, VERSION))) {
    console.error(`Passing over ${emcc}: Emscripten ${VERSION} or later is needed.`);
    return undefined;
  }
  const env = withPath(dirname(emcc));
  const optimiser = join(await setting(env, "BINARYEN_ROOT"), "bin/wasm-opt");
  return (await isAtLeast(optimiser, BINARYEN_VERSION)) ? env : withNewerBinaryen(env);
}

async function fromConda() {
  if (isCached(EMSDK) || !condaCanSupply("emscripten", VERSION)) return undefined;
  try {
    const prefix = await condaPackage("emscripten", VERSION);
    return await withNewerBinaryen(withPath(join(prefix, "bin")));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(`${error.message}\nconda-forge did not supply Emscripten; trying emsdk.`);
    return undefined;
  }
}

/** @param {string} directory */
async function installEmsdk(directory) {
  try {
    // The newest emsdk needs a later Python than Xcode has.
    await capture("git", [
      "clone",
      "--depth",
      "1",
      "--branch",
      VERSION,
      EMSDK_REPOSITORY,
      directory,
    ]);
    await capture(join(directory, "emsdk"), ["install", VERSION], { cwd: directory });
    await capture(join(directory, "emsdk"), ["activate", VERSION], { cwd: directory });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(
      `${error.message}\n\nCould not install Emscripten. Do one of these, then try again:\n` +
        `  - put emcc ${VERSION} or later on PATH\n` +
        "  - install micromamba, mamba or conda\n" +
        "  - install Python 3 and xz, and allow access to github.com and storage.googleapis.com",
    );
  }
}

async function fromEmsdk() {
  const directory = await cached(EMSDK, installEmsdk);
  const env = withPath(join(directory, "upstream/emscripten"));
  return { ...env, EM_CONFIG: join(directory, ".emscripten") };
}

/** @returns {Promise<Emscripten>} */
async function locate() {
  const env = (await fromPath()) ?? (await fromConda()) ?? (await fromEmsdk());
  const [root, cache] = await Promise.all([setting(env, "EMSCRIPTEN_ROOT"), setting(env, "CACHE")]);
  return { env, root, sysroot: join(cache, "sysroot") };
}

/** @type {Promise<Emscripten> | undefined} */
let located;

/** Finds Emscripten on PATH, else installs it from conda-forge, else with emsdk. */
export function findEmscripten() {
  located ??= locate();
  return located;
}
