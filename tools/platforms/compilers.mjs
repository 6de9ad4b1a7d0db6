// The tests with compilers from conda-forge: the newest gcc and clang, and zig for macOS.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildTests } from "../native/builds.mjs";
import { FURTHER } from "../native/platforms.mjs";
import { buildWithCMake } from "../toolchain/cmake.mjs";
import { condaPackage } from "../toolchain/conda.mjs";
import { root } from "../toolchain/paths.mjs";
import { ToolError } from "../toolchain/process.mjs";

/**
 * Builds and runs the tests of C and of C++, and the examples.
 * @param {string} name Of the package.
 * @param {string} version
 * @param {[string, string]} compilers For C and for C++.
 */
async function testWith(name, version, [c, cpp]) {
  const prefix = await condaPackage(name, version);
  const define = {
    ...FURTHER,
    CMAKE_C_COMPILER: join(prefix, "bin", c),
    CMAKE_CXX_COMPILER: join(prefix, "bin", cpp),
    // The system's C++ library is older than these compilers' headers.
    CMAKE_BUILD_RPATH: join(prefix, "lib"),
    // They bring their own copy of the system's headers, which has no SDL.
    CMAKE_DISABLE_FIND_PACKAGE_SDL2: "ON",
  };
  const tests = await buildTests(`${name}-${version}`, define, { everything: true });
  // CMake leaves the tests of C++ out if it doubts the compiler, and this then finds none.
  await tests.ctest({}, "^cpp/");
  await tests.ctest(
    {},
    "^(core|standard|model|timing|examples|exceptions|mishaps|spike.*|deep_O.)/",
  );
}

export const checkGcc = () => testWith("gxx", "16", ["gcc", "g++"]);
export const checkClang = () => testWith("clangxx", "23", ["clang", "clang++"]);

/** Each processor's name for zig, and its number in the header of a Mach-O program. */
const MAC_PROCESSORS = { aarch64: 0x0100000c, x86_64: 0x01000007 };

/** Compiles and links the library, the tests and the examples with Apple's headers. None is run. */
export async function checkMacos() {
  const zig = join(await condaPackage("zig", "0.15"), "bin/zig");
  const tools = join(root, "build/check-macos");
  await mkdir(tools, { recursive: true });
  // CMake takes no arguments after the name of an archiver.
  for (const tool of ["ar", "ranlib"]) {
    await writeFile(join(tools, tool), `#!/bin/sh\nexec "${zig}" ${tool} "$@"\n`, { mode: 0o755 });
  }
  for (const [processor, number] of Object.entries(MAC_PROCESSORS)) {
    const build = await buildWithCMake({
      build: join(tools, processor),
      define: {
        ...FURTHER,
        CMAKE_BUILD_TYPE: "Debug",
        CMAKE_SYSTEM_NAME: "Darwin",
        CMAKE_SYSTEM_PROCESSOR: processor.replace("aarch64", "arm64"),
        CMAKE_C_COMPILER: `${zig};cc;--target=${processor}-macos;-fno-sanitize=all`,
        CMAKE_CXX_COMPILER: `${zig};c++;--target=${processor}-macos;-fno-sanitize=all`,
        CMAKE_AR: join(tools, "ar"),
        CMAKE_RANLIB: join(tools, "ranlib"),
        // Only an installation would run it.
        CMAKE_INSTALL_NAME_TOOL: "install_name_tool",
      },
    });
    for (const program of ["tests/native/core_tests", "tests/cpp/cpp_tests"]) {
      if ((await readFile(join(build, program))).readUInt32LE(4) === number) continue;
      throw new ToolError(`${program} is not a program for macOS on ${processor}.`);
    }
  }
}
