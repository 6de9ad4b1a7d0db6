// The C tests under each checker. A checker that could stay silent for the wrong reason is also
// shown a real fault.
import { join } from "node:path";
import { buildWithCMake } from "../toolchain/cmake.mjs";
import { root } from "../toolchain/paths.mjs";
import { attempt, capture, ToolError } from "../toolchain/process.mjs";
import { BACK_ENDS, buildProgram, buildTests, QUICK, requireProgram } from "./builds.mjs";

const HANG_MS = 15 * 60_000;

/**
 * Requires that a buffer overrun is the first thing reported after 10,000 stacks were reused.
 * @param {string[]} command
 * @param {RegExp} report
 * @param {NodeJS.ProcessEnv} [env]
 */
async function requireCaught([program, ...args], report, env) {
  const { code, stderr } = await attempt(program, args, { env: { ...process.env, ...env } });
  if (code !== 0 && stderr.startsWith("reused 10000 stacks") && report.test(stderr)) return;
  throw new ToolError(`${args.at(-1)} should end with ${report}, but gave ${code}:\n${stderr}`);
}

/** ASan and UBSan. With use-after-return on, locals leave the real stack, so both ways are run. */
export async function checkAddresses() {
  // A check that is a call compiles sooner than one that is written out.
  const byCalls = "--param=asan-instrumentation-with-call-threshold=0";
  const flags = "-fsanitize=address,undefined -fno-sanitize-recover=all";
  // These, on every use of `this`, would take longer to compile than all the rest.
  const slow = "-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size";
  const define = { ...QUICK, CMAKE_C_FLAGS: flags, CMAKE_CXX_FLAGS: `${flags} ${slow} ${byCalls}` };
  const build = await buildTests("asan", define, { cpp: true });
  for (const afterReturn of [1, 0]) {
    // ASan maps a fake stack for each coroutine, and the smallest is much the quickest.
    const fakeStacks = `detect_stack_use_after_return=${afterReturn}:max_uar_stack_size_log=16`;
    const env = { ASAN_OPTIONS: `${fakeStacks}:allocator_may_return_null=1` };
    await build.ctest(env);
    const mishaps = build.program("mishaps");
    await requireCaught([mishaps, "stack_overrun"], /stack-buffer-overflow.*overruns/s, env);
    await requireCaught([mishaps, "alloc_overrun"], /(overflow|poison) on address.*overruns/s, env);
  }
}

/** A program with ASan and a library without: reused stacks give no false report. */
export async function checkMixedAddresses() {
  const directory = await buildWithCMake({ ...BACK_ENDS.native, targets: ["framewise_core"] });
  const mishaps = join(directory, "mishaps-with-asan");
  const includes = ["lib/include", "tests/native/harness"].map((folder) => `-I${folder}`);
  await capture("cc", [
    ...["-g", "-fsanitize=address", "-iquote", "lib/core", ...includes, "-o", mishaps],
    ...["tests/native/programs/mishaps.c", join(directory, "lib/libframewise_core.a")],
  ]);
  await capture(mishaps, ["reuse_by_another"]);
  await requireCaught([mishaps, "stack_overrun"], /stack-buffer-overflow.*overruns/s);
}

/** TSan, on the tests that have threads: a runner on each, and futures completed across them. */
export async function checkThreads() {
  const define = { ...QUICK, CMAKE_C_FLAGS: "-fsanitize=thread", FW_TEST_FILES: "_posix_test" };
  const build = await buildTests("tsan", define, { only: ["core_tests", "standard_tests"] });
  await build.ctest({ TSAN_OPTIONS: "halt_on_error=1" }, "_posix_test$");
}

export async function checkValgrind() {
  const valgrind = requireProgram("valgrind", "valgrind");
  const flags = ["--quiet", "--error-exitcode=99", "--leak-check=full"];
  const program = buildProgram.bind(null, BACK_ENDS.native);
  const runs = [
    [await program("core")],
    [await program("standard")],
    [await program("model"), "0", "500"],
  ];
  // In the build folder, since some tests write files.
  const options = { cwd: join(root, BACK_ENDS.native.build), timeout: HANG_MS };
  await Promise.all(runs.map((run) => capture(valgrind, [...flags, ...run], options)));
  await requireCaught(
    [valgrind, ...flags, await program("mishaps"), "alloc_overrun"],
    /Invalid write of size 1.*overruns/s,
  );
}

/**
 * Requires that a backtrace from a new stack, and one from a reused stack, ends at the entry.
 * @param {string} mishaps The path of that program.
 */
export async function requireCleanBacktraces(mishaps) {
  const gdb = requireProgram("gdb", "gdb");
  const script = ["break reach_breakpoint", "run", "backtrace", "continue", "backtrace"];
  const commands = script.flatMap((line) => ["-ex", line]);
  const args = ["-nx", "-batch", ...commands, "--args", mishaps, "breakpoint"];
  const { stdout, stderr } = await attempt(gdb, args, { timeout: HANG_MS });
  const traces = stdout.match(/(^#\d+ .*\n)+/gm) ?? [];
  const isClean = (/** @type {string} */ trace) =>
    /traps_.*fw__run_body/s.test(trace) && !trace.includes("??");
  if (traces.length !== 2 || !traces.every(isClean) || /Backtrace stopped/.test(stdout + stderr)) {
    throw new ToolError(`A backtrace in ${mishaps} does not end cleanly:\n${stdout}${stderr}`);
  }
}

export async function checkBacktraces() {
  for (const build of [BACK_ENDS.native, BACK_ENDS.portable]) {
    await requireCleanBacktraces(await buildProgram(build, "mishaps"));
  }
}
