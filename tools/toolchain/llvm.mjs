import { join } from "node:path";
import { condaCanSupply, condaPackage } from "./conda.mjs";
import { attempt, findProgram, ToolError } from "./process.mjs";

/** Each release formats and warns a little differently, so everyone uses the same one. */
const VERSION = "14";

/**
 * Returns the path of a linter, installing it from conda-forge if it is not on PATH.
 * @param {"clang-format" | "clang-tidy"} name
 */
export async function findLlvmTool(name) {
  const program = findProgram(`${name}-${VERSION}`, name);
  const banner = program ? (await attempt(program, ["--version"])).stdout : "";
  if (program && banner.includes(`version ${VERSION}.`)) return program;
  if (condaCanSupply("clang-tools", VERSION)) {
    // The compiler's package has stddef.h and its like, without which clang-tidy reads nothing.
    return join(await condaPackage("clang-tools", VERSION, [`clang-${VERSION}`]), "bin", name);
  }
  throw new ToolError(
    `${name} ${VERSION} is needed. Do one of these, then try again:\n` +
      `  - Debian 12, Ubuntu: sudo apt-get install clang-format-${VERSION} clang-tidy-${VERSION}\n` +
      "  - anywhere: install micromamba, mamba or conda",
  );
}
