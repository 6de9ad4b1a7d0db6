// Builds the manual's site into the playground's folder. It takes seconds and needs no compiler.
import { runnerImport } from "vite";
import { root } from "./toolchain/paths.mjs";
import { main, step } from "./toolchain/progress.mjs";

await main(() =>
  step("Building the manual", async () => {
    // Eleventy takes its paths from the working folder, and Node 20 cannot import TypeScript.
    process.chdir(root);
    const { module } = await runnerImport("./web/manual/generate/index.ts");
    await module.buildManual("web/playground/dist/manual");
  }),
);
