// Unpacks a released commit from git's history, deletes its library, and puts today's in its place:
// the installed C libraries and the packed npm package. The release's own CMake files and tests
// then run as they were written, with no old implementation left for them to find.
import { cp, mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { root } from "../../tools/toolchain/paths.mjs";
import { attempt, capture, ToolError } from "../../tools/toolchain/process.mjs";
import { installLibrary, npmProjectWith, pack, scratchFolder } from "../support/outside.mjs";

/** Through these helpers, the release's tests pack and install today's checkout, with its tools. */
const TODAYS_HELPERS = [
  "tests/support/outside.mjs",
  "tools/toolchain/browsers.mjs",
  "tools/toolchain/emscripten.mjs",
];

/** The paths that match, from the top of `folder`. */
export async function filesIn(folder, pattern) {
  return (await readdir(folder, { recursive: true })).filter((path) => pattern.test(path)).sort();
}

const versionIn = async (folder) =>
  JSON.parse(await readFile(join(folder, "package.json"), "utf8")).version;

async function write(path, text) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

async function link(path, target) {
  await rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}

/** Builds and installs today's library and package, for every release to share. */
export async function installToday() {
  const project = await npmProjectWith((await pack()).tarball);
  return {
    checkout: root,
    package: join(project, "node_modules/framewise"),
    static: await installLibrary("static"),
    wasm: await installLibrary("wasm"),
  };
}

/** Returns a new folder with the files of a commit. */
export async function unpack(commit) {
  if (!/^[0-9a-f]{40}$/.test(commit)) throw new ToolError(`"${commit}" is not a full hash.`);
  if ((await attempt("git", ["cat-file", "-e", `${commit}^{commit}`])).code !== 0) {
    throw new ToolError(
      `The released commit ${commit} is not in this repository. ` +
        "If this is a shallow clone, run `git fetch --unshallow`.",
    );
  }
  const [tree, archive] = [scratchFolder("release"), join(scratchFolder("archive"), "files.tar")];
  await capture("git", ["archive", "--output", archive, commit]);
  await capture("cmake", ["-E", "tar", "xf", archive], { cwd: tree });
  // The release's tests ask git for the list of its pages.
  await capture("git", ["init"], { cwd: tree });
  return tree;
}

async function replaceLibrary(tree, today) {
  const lib = join(tree, "lib");
  for (const path of await filesIn(lib, /\.(c|h|txt)$/)) {
    const file = join(lib, path);
    // A private header stays for `#include` to find, but declares nothing of the library's.
    if (!path.endsWith(".h") || /(^|\/)include\//.test(path)) await rm(file);
    else if (/\bfw_/.test(await readFile(file, "utf8"))) await writeFile(file, "");
  }
  await rm(join(lib, "include"), { recursive: true });
  await link(join(lib, "include"), join(today.static, "include"));

  await rm(join(tree, "tools/cmake"), { recursive: true });
  const standIn = await readFile(new URL("stand-in.cmake", import.meta.url), "utf8");
  const [version] = (await versionIn(tree)).split("-");
  await write(join(tree, "CMakeLists.txt"), standIn.replace("@RELEASED_VERSION@", version));
}

async function replacePackage(tree, today) {
  // With the release's own manifest, "framewise" would resolve to the tree itself.
  const manifest = { private: true, type: "module", version: await versionIn(root) };
  await write(join(tree, "package.json"), JSON.stringify(manifest));
  for (const name of await readdir(join(root, "node_modules"))) {
    await link(join(tree, "node_modules", name), join(root, "node_modules", name));
  }
  await cp(today.package, join(tree, "node_modules/framewise"), { recursive: true });
  await rm(join(tree, "web"), { recursive: true });
  await link(join(tree, "web/dist"), join(today.package, "web/dist"));
}

/** Makes an unpacked release use what `installToday` gave. */
export async function graft(tree, today) {
  await replaceLibrary(tree, today);
  await replacePackage(tree, today);
  for (const [name, path] of Object.entries(today)) await link(join(tree, "today", name), path);
  for (const path of TODAYS_HELPERS) await link(join(tree, path), join(root, path));
}
