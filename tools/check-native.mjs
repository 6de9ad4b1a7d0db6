// The slow checks of the C library: all of them, or those that the arguments name.

import {
  checkAddresses,
  checkBacktraces,
  checkFortified,
  checkMixedAddresses,
  checkThreads,
  checkValgrind,
} from "./native/checkers.mjs";
import { checkCoverage } from "./native/coverage.mjs";
import { checkMsvc } from "./native/msvc.mjs";
import { checkAArch64, checkMusl, checkTwoFiles, checkUnity } from "./native/platforms.mjs";
import { checkWindows } from "./native/windows.mjs";
import { checksNamed, runChecks } from "./toolchain/checks.mjs";
import { main } from "./toolchain/progress.mjs";

const CHECKS = [
  { name: "asan", run: checkAddresses },
  { name: "tsan", run: checkThreads },
  { name: "fortify", run: checkFortified },
  { name: "asan-mixed", run: checkMixedAddresses },
  { name: "valgrind", run: checkValgrind },
  { name: "gdb", run: checkBacktraces },
  { name: "aarch64", run: checkAArch64 },
  { name: "musl", run: checkMusl },
  { name: "windows", run: checkWindows },
  { name: "msvc", run: checkMsvc },
  { name: "unity", run: checkUnity },
  { name: "two-files", run: checkTwoFiles },
  { name: "coverage", run: checkCoverage },
];

await main(() => runChecks(checksNamed(CHECKS, process.argv.slice(2))));
