// The C tests on other systems, and on other ways of building the library.
import { join } from "node:path";
import { writeTwoFiles } from "../package/amalgamate.mjs";
import { root } from "../toolchain/paths.mjs";
import { buildTests, requireProgram } from "./builds.mjs";
import { requireCleanBacktraces } from "./checkers.mjs";

/** The order of events is the same everywhere, so a further platform needs few of the seeds. */
export const FURTHER = { FW_MODEL_SEEDS: "1000", CMAKE_COMPILE_WARNING_AS_ERROR: "ON" };

/** With makecontext, as on glibc, and with the entry that Android and Apple use. */
export async function checkAArch64() {
  const packages = "gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user";
  const define = {
    CMAKE_SYSTEM_NAME: "Linux",
    CMAKE_SYSTEM_PROCESSOR: "aarch64",
    CMAKE_C_COMPILER: requireProgram("aarch64-linux-gnu-gcc", packages),
    CMAKE_CROSSCOMPILING_EMULATOR: requireProgram("qemu-aarch64", packages),
    // So that the emulator needs no path to the other processor's libc.
    CMAKE_EXE_LINKER_FLAGS: "-static",
  };
  await (await buildTests("aarch64", define)).ctest();
  const direct = { FW_DIRECT_ENTRY: "ON", CMAKE_C_FLAGS: "-mbranch-protection=standard" };
  await (await buildTests("aarch64-direct", { ...define, ...FURTHER, ...direct })).ctest();
}

export async function checkMusl() {
  // As a cross build, so that it takes no C++ compiler and no SDL from glibc's world.
  const define = {
    CMAKE_SYSTEM_NAME: "Linux",
    CMAKE_SYSTEM_PROCESSOR: process.arch === "arm64" ? "aarch64" : "x86_64",
    CMAKE_C_COMPILER: requireProgram("musl-gcc", "musl-tools"),
    CMAKE_CROSSCOMPILING_EMULATOR: requireProgram("env", "coreutils"),
  };
  const build = await buildTests("musl", { ...define, ...FURTHER }, { everything: true });
  await build.ctest();
  await requireCleanBacktraces(build.program("mishaps"));
}

/** The suites, built against framewise.h and framewise.c with none of the library's own flags. */
export async function checkTwoFiles() {
  const folder = join(root, "build/check-two-files/generated");
  await writeTwoFiles(folder);
  const define = { ...FURTHER, CMAKE_BUILD_TYPE: "Debug", TWO_FILES: folder };
  const source = "tests/packaging/fixtures/two-files";
  await (await buildTests("two-files", define, { source, everything: true })).ctest();
}
