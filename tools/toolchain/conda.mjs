import { cached, isCached } from "./cache.mjs";
import { capture, findProgram, ToolError } from "./process.mjs";

const findConda = () => findProgram("micromamba", "mamba", "conda");

/**
 * Whether `condaPackage` has a way to supply this package.
 * @param {string} name
 * @param {string} version
 */
export function condaCanSupply(name, version) {
  return isCached(`${name}-${version}`) || findConda() !== undefined;
}

/**
 * Returns the prefix of a conda-forge package, installed by itself in the per-user cache.
 * @param {string} name
 * @param {string} version
 * @param {string[]} [companions] Packages that it needs but does not ask for.
 */
export function condaPackage(name, version, companions = []) {
  return cached(`${name}-${version}`, async (prefix) => {
    const conda = findConda();
    if (!conda) throw new ToolError(`Installing ${name} ${version} needs micromamba or conda.`);
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const packages = [`${name}=${version}`, ...companions];
    await capture(conda, ["create", "--yes", "--prefix", prefix, ...channel, ...packages]);
  });
}
