// Runs one command with Emscripten on PATH, installing it first if need be.
import { spawnSync } from "node:child_process";
import { findEmscripten } from "./toolchain/emscripten.mjs";
import { ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

await main(async () => {
  const [command, ...args] = process.argv.slice(2);
  if (!command) throw new ToolError("Usage: node tools/with-emscripten.mjs <command> [arguments]");
  const { env } = await findEmscripten();
  const { status, error } = spawnSync(command, args, { env, stdio: "inherit" });
  if (error) throw new ToolError(`Could not run ${command}: ${error.message}`);
  process.exitCode = status ?? 1;
});
