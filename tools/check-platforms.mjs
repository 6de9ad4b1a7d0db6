// The checks that need other systems, compilers and tools: all of them, or those that the
// arguments name. They are slow and install much, so they are not run for every change.

import { checkValgrind } from "./native/checkers.mjs";
import { checkCoverage } from "./native/coverage.mjs";
import { checkMsvc } from "./native/msvc.mjs";
import { checkAArch64, checkMusl, checkTwoFiles } from "./native/platforms.mjs";
import { checkWindows } from "./native/windows.mjs";
import { checkClang, checkGcc, checkMacos } from "./platforms/compilers.mjs";
import { checkJavaScriptCore } from "./platforms/javascriptcore.mjs";
import { checksNamed, runChecks } from "./toolchain/checks.mjs";
import { nodeChecks } from "./toolchain/node-tests.mjs";
import { main } from "./toolchain/progress.mjs";

const CHECKS = [
  ...(await nodeChecks(/\.platforms\.mjs$/, "tests")),
  { name: "windows", run: checkWindows },
  { name: "aarch64", run: checkAArch64 },
  { name: "gcc", run: checkGcc },
  { name: "clang", run: checkClang },
  { name: "macos", run: checkMacos },
  { name: "valgrind", run: checkValgrind },
  { name: "musl", run: checkMusl },
  { name: "two-files", run: checkTwoFiles },
  { name: "coverage", run: checkCoverage },
  { name: "msvc", run: checkMsvc },
  { name: "javascriptcore", run: checkJavaScriptCore },
];

await main(() => runChecks(checksNamed(CHECKS, process.argv.slice(2))));
