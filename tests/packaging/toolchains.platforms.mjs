// Toolchains that cannot be had here, each tried by the nearest stand-in.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { writeTwoFiles } from "../../tools/package/amalgamate.mjs";
import { configureWithCMake } from "../../tools/toolchain/cmake.mjs";
import { findEmscripten } from "../../tools/toolchain/emscripten.mjs";
import { attempt, capture } from "../../tools/toolchain/process.mjs";
import { scratchFolder } from "../support/outside.mjs";
import { copyFixture } from "./consumers.mjs";

const { env } = await findEmscripten();

test("with no emcc and no conda, emsdk is cloned at the pinned tag", async () => {
  const folder = scratchFolder("bare machine");
  await writeFile(join(folder, "git"), '#!/bin/sh\necho "git was given: $*"\nexit 1\n', {
    mode: 0o755,
  });
  const { stderr } = await attempt(process.execPath, ["tools/with-emscripten.mjs", "emcc"], {
    env: { PATH: folder, HOME: folder, FRAMEWISE_CACHE: join(folder, "cache") },
  });
  assert.match(stderr, /git was given: clone .*--branch \d+\.\d+\.\d+ /);
});

for (const [how, code] of [
  ["reports errors", 'EMSCRIPTEN_KEEPALIVE void report(int n) { emscripten_errf("%d", n); }'],
  ["could print", 'void dump(int n) { emscripten_errf("%d", n); emscripten_outf("%d", n); }'],
]) {
  test(`the package's stand-ins for libc link with an allocator that ${how}`, async () => {
    const folder = scratchFolder("allocator");
    const [caller, output] = [join(folder, "caller.c"), join(folder, "out.wasm")];
    await writeFile(caller, `#include <emscripten.h>\n#include <emscripten/console.h>\n${code}\n`);
    const wrapped = (await readFile("web/CMakeLists.txt", "utf8")).match(/-Wl,--wrap[^\s)]+/)[0];
    const args = ["-Oz", "--no-entry", "-Ilib/include", "-sMALLOC=emmalloc", wrapped, "-o", output];
    await capture("emcc", [...args, caller, "web/binding/standalone.c"], { env });
    const module = await WebAssembly.compile(await readFile(output));
    assert.deepEqual(WebAssembly.Module.imports(module), []);
  });
}

// Emscripten's clang is new enough to know of guarded control stacks.
const clang = join((await capture("em-config", ["LLVM_ROOT"], { env })).trim(), "clang");
const skip = !/aarch64/.test(await capture(clang, ["--print-targets"])) && "it has no AArch64";

/** The CMake build of the core for another system, with the flags that each file gets. */
async function commandsFor(define) {
  const build = await configureWithCMake({
    build: scratchFolder("cross"),
    define: {
      BUILD_TESTING: "OFF",
      CMAKE_C_COMPILER: clang,
      CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
      CMAKE_TRY_COMPILE_TARGET_TYPE: "STATIC_LIBRARY",
      ...define,
    },
  });
  return JSON.parse(await readFile(join(build, "compile_commands.json"), "utf8"));
}

test("on AArch64 the switch does not claim a guarded control stack", { skip }, async () => {
  const commands = await commandsFor({
    CMAKE_SYSTEM_NAME: "Linux",
    CMAKE_SYSTEM_PROCESSOR: "aarch64",
    CMAKE_C_COMPILER_TARGET: "aarch64-linux-gnu",
    CMAKE_C_FLAGS: "-mbranch-protection=standard -isystem /usr/aarch64-linux-gnu/include",
  });
  async function featuresOf(name) {
    const { command, directory } = commands.find(({ file }) => file.endsWith(name));
    const assembly = await capture("sh", ["-c", `${command} -S -o -`], { cwd: directory });
    const bits = Number(assembly.match(/\.word\s+3221225472\s+\.word\s+4\s+\.word\s+(\d+)/)[1]);
    return ["BTI", "PAC", "GCS"].filter((_, bit) => bits & (1 << bit));
  }
  assert.deepEqual(await featuresOf("/stacks.c"), ["BTI", "PAC", "GCS"]);
  assert.deepEqual(await featuresOf("/registers.c"), ["BTI", "PAC"]);
});

// No machine at hand has a shadow stack, so the instruction that asks is patched to say yes.
for (const { flag, cure, compiler, emulator, asks, saysYes } of [
  {
    flag: "-fcf-protection",
    cure: "-fcf-protection=none",
    compiler: ["x86_64-linux-gnu-gcc"],
    emulator: "qemu-x86_64",
    asks: "f3480f1ec8", // rdsspq %rax
    saysYes: "b808000000", // mov $8, %eax
  },
  {
    flag: "-mbranch-protection=standard",
    cure: "-mbranch-protection=pac-ret+bti",
    compiler: skip ? ["aarch64-linux-gnu-gcc"] : [clang, "--target=aarch64-linux-gnu"],
    emulator: "qemu-aarch64",
    asks: "300080d21f2503d5", // mov x16, #1; chkfeat x16
    saysYes: "100080d21f2003d5", // mov x16, #0; nop
  },
]) {
  test(`with ${flag} the two files run, and refuse a shadow stack by name`, async () => {
    const cwd = await copyFixture("two-files");
    await writeTwoFiles(cwd);
    const [program, ...target] = compiler;
    await capture(program, [...target, flag, "-static", "game.c", "framewise.c", "-lm"], { cwd });
    assert.equal(await capture(emulator, ["a.out"], { cwd }), "knock knock\n");

    const bytes = await readFile(join(cwd, "a.out"), "hex");
    await writeFile(join(cwd, "a.out"), bytes.replace(asks, saysYes), "hex");
    const { code, stdout, stderr } = await attempt(emulator, ["a.out"], { cwd });
    assert.deepEqual([code, stdout], ["SIGABRT", ""]);
    assert.ok(stderr.includes(`hardware shadow stack; compile Framewise with ${cure}`), stderr);
  });
}

// With glibc's headers in place of Apple's, this shows only that the assembly suits Mach-O.
for (const [processor, headers] of [
  ["arm64", ["/usr/aarch64-linux-gnu/include"]],
  ["x86_64", ["/usr/include/x86_64-linux-gnu", "/usr/include"]],
]) {
  test(`for Apple on ${processor}, the switch assembles with no makecontext`, {
    skip,
  }, async () => {
    const object = join(scratchFolder("apple"), "registers.o");
    const includes = ["lib/include", ...headers].map((folder) => `-I${folder}`);
    const target = [`--target=${processor}-apple-macos11`, "-U__nonnull", "-DNVALGRIND"];
    await capture(clang, [...target, ...includes, "-c", "lib/context/registers.c", "-o", object]);
    const bytes = await readFile(object, "latin1");
    assert.deepEqual(
      [bytes.includes("_fw__first_call"), bytes.includes("makecontext")],
      [true, false],
    );
  });
}
