import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { root } from "../../../../tools/toolchain/paths.mjs";

export const COMMAND = join(root, "web/dist/cli.js");

/** Runs `framewise inspect` until the test ends, and returns the address that it prints. */
export async function inspect(test, path, command = [process.execPath, COMMAND]) {
  const [program, ...args] = [...command, "inspect", path];
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => server.kill());
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return { url: /http:\S+/.exec(said)[0], server };
}
