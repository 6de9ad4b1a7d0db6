// The checks that need other compilers and engines: all of them, or those that the arguments name.
// They are slow and install much, so neither `npm test` nor .ci/run has them.

import { checkClang, checkGcc, checkMacos } from "./platforms/compilers.mjs";
import { checkJavaScriptCore } from "./platforms/javascriptcore.mjs";
import { checksNamed, runChecks } from "./toolchain/checks.mjs";
import { main } from "./toolchain/progress.mjs";

const CHECKS = [
  { name: "gcc", run: checkGcc },
  { name: "clang", run: checkClang },
  { name: "macos", run: checkMacos },
  { name: "javascriptcore", run: checkJavaScriptCore },
];

await main(() => runChecks(checksNamed(CHECKS, process.argv.slice(2))));
