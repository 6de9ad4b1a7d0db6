// Prints the table of what a checkpoint costs, from bench/c/rewind.c.
import { join } from "node:path";
import { buildWithCMake } from "../tools/toolchain/cmake.mjs";
import { run } from "../tools/toolchain/process.mjs";
import { main } from "../tools/toolchain/progress.mjs";

await main(async () => {
  const build = await buildWithCMake({
    source: "bench/c",
    build: "build/bench/native",
    define: { CMAKE_BUILD_TYPE: "Release" },
    targets: ["rewind"],
  });
  await run(join(build, "rewind"), []);
});
