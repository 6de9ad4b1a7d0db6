import { join } from "node:path";
import { projectFiles } from "../toolchain/files.mjs";
import { findLlvmTool } from "../toolchain/llvm.mjs";
import { root } from "../toolchain/paths.mjs";
import { attempt, run, ToolError } from "../toolchain/process.mjs";
import { clangTidy } from "./clang-tidy.mjs";

/** @typedef {{ name: string, files: RegExp, run: (paths: string[]) => Promise<void>, isSlow?: boolean }} Tool */

const C_FILES = /\.(c|h|cpp|hpp)$/;
const WEB_FILES = /\.([cm]?[jt]sx?|json|css|html)$/;

/** @param {string} name */
const fromNpm = (name) => join(root, "node_modules/.bin", name);

/** @param {string[]} args */
const clangFormat = async (args) => run(await findLlvmTool("clang-format"), args);

/** @param {string[]} args */
const biome = (args) => run(fromNpm("biome"), ["check", "--no-errors-on-unmatched", ...args]);

/** @param {string[]} projects */
async function typeCheck(projects) {
  const failures = [];
  for (const project of projects) {
    const { code, stdout, stderr } = await attempt(fromNpm("tsc"), ["--noEmit", "-p", project]);
    if (code !== 0) failures.push(`${project}:\n${stdout}${stderr}`);
  }
  if (failures.length > 0) throw new ToolError(failures.join("\n").trimEnd());
}

/** @type {Tool[]} */
export const LINTERS = [
  {
    name: "clang-format",
    files: C_FILES,
    run: (paths) => clangFormat(["--dry-run", "--Werror", ...paths]),
  },
  { name: "Biome", files: WEB_FILES, run: (paths) => biome(["--error-on-warnings", ...paths]) },
  { name: "tsc", files: /(^|\/)tsconfig\.json$/, run: typeCheck },
  { name: "clang-tidy", files: /\.(c|cpp)$/, run: clangTidy, isSlow: true },
];

/** @type {Tool[]} */
export const FORMATTERS = [
  { name: "clang-format", files: C_FILES, run: (paths) => clangFormat(["-i", ...paths]) },
  {
    name: "Biome",
    files: WEB_FILES,
    run: (paths) => biome(["--write", "--linter-enabled=false", ...paths]),
  },
];

/**
 * A check for each of these tools that has files to look at.
 * @param {Tool[]} tools
 * @param {string[]} [within] Files and folders to keep to; the whole checkout by default.
 */
export async function checksOf(tools, within) {
  const checks = [];
  for (const { name, files, run } of tools) {
    const paths = await projectFiles(files, within);
    if (paths.length > 0) checks.push({ name, run: () => run(paths) });
  }
  return checks;
}
