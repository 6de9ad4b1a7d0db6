// The compiler worker. It is sent one source text at a time, and lives until one is cancelled.
import { parts } from "#generated/compiler.js";
import { messageOf } from "../errors.ts";
import { type Compiled, compile, type Toolchain } from "./compile.ts";
import { download } from "./download.ts";
import { loadToolchain } from "./load.ts";

export type Progress =
  { type: "downloading"; loaded: number; total: number } | { type: "loading" | "compiling" };

export type Reply =
  Progress | { type: "compiled"; compiled: Compiled } | { type: "broken"; message: string };

const reply = (message: Reply) => postMessage(message);

let toolchain: Toolchain | undefined;

async function prepare(): Promise<Toolchain> {
  const blobs = await download(parts, (loaded, total) => {
    reply({ type: "downloading", loaded, total });
  });
  reply({ type: "loading" });
  return loadToolchain(blobs);
}

addEventListener("message", async ({ data: source }: MessageEvent<string>) => {
  try {
    toolchain ??= await prepare();
    reply({ type: "compiling" });
    reply({ type: "compiled", compiled: await compile(toolchain, source) });
  } catch (error) {
    const what = toolchain ? "crashed" : "could not be loaded";
    const message = `The C compiler ${what}: ${messageOf(error)}. Press Run to try again.`;
    reply({ type: "broken", message });
  }
});
