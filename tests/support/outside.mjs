// Folders outside the checkout, set up with Framewise as a new user would have it.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildWithCMake, UNITY } from "../../tools/toolchain/cmake.mjs";
import { projectFiles } from "../../tools/toolchain/files.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";

const scratch = mkdtempSync(join(realpathSync(tmpdir()), "framewise-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// A process that a signal kills emits no "exit", and a fresh clone holds half a gigabyte.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/**
 * Makes an empty folder, which goes when the process does.
 * @param {string} name
 */
export const scratchFolder = (name) => mkdtempSync(join(scratch, `${name}-`));

/** Runs `npm pack`, and returns the tarball's path and the files in it. */
export async function pack(checkout = root) {
  const folder = scratchFolder("tarball");
  const args = ["pack", "--json", "--pack-destination", folder];
  /** @type {{ filename: string, files: { path: string }[] }[]} */
  const [{ filename, files }] = Object.values(
    JSON.parse(await capture("npm", args, { cwd: checkout })),
  );
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) };
}

/**
 * Makes an npm project, whose path has spaces in it, and installs one package there.
 * @param {string} spec What to pass to `npm install`.
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function npmProjectWith(spec, env) {
  const project = scratchFolder("my new game");
  await writeFile(join(project, "package.json"), '{ "private": true, "type": "module" }');
  await capture("npm", ["install", "--no-audit", spec], { cwd: project, env });
  return project;
}

/** Copies the checkout, as it is now, into a new git repository: no build, no node_modules. */
export async function freshClone() {
  const cwd = scratchFolder("fresh clone");
  for (const path of await projectFiles(/./)) await cp(join(root, path), join(cwd, path));
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await capture("git", ["init"], { cwd });
  await capture("git", ["add", "."], { cwd });
  await capture("git", [...author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"], {
    cwd,
  });
  return cwd;
}

/**
 * Builds the C library, runs `cmake --install`, and returns the prefix. That is not the prefix
 * that the build was configured with, so whatever uses it shows that the tree can be moved.
 * @param {"static" | "shared" | "wasm"} kind
 * @param {string} [prefix]
 */
export async function installLibrary(kind, prefix = scratchFolder("prefix")) {
  const emscripten = kind === "wasm";
  const define = {
    BUILD_TESTING: "OFF",
    BUILD_SHARED_LIBS: kind === "shared" ? "ON" : "OFF",
    CMAKE_INSTALL_LIBDIR: "lib",
    ...(emscripten && { ...UNITY, CMAKE_COMPILE_WARNING_AS_ERROR: "ON" }),
  };
  const build = await buildWithCMake({ build: `build/install-${kind}`, define, emscripten });
  await capture("cmake", ["--install", build, "--prefix", prefix]);
  return prefix;
}
