// Prints the tables of what a progress costs, from bench/c/saves.c.
import { join } from "node:path";
import { buildWithCMake } from "../tools/toolchain/cmake.mjs";
import { run } from "../tools/toolchain/process.mjs";
import { main } from "../tools/toolchain/progress.mjs";

await main(async () => {
  const build = await buildWithCMake({
    source: "bench/c",
    build: "build/bench/native",
    define: { CMAKE_BUILD_TYPE: "Release" },
    targets: ["saves"],
  });
  await run(join(build, "saves"), []);
});
