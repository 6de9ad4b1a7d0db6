// The compiler worker. It is sent one source text at a time, and lives as long as the page.
import { messageOf } from "../errors.ts";
import { type Compiled, compile, type Toolchain } from "./compile.ts";
import { loadToolchain } from "./load.ts";

export type Progress =
  { type: "downloading"; loaded: number; total: number } | { type: "compiling" };

export type Reply =
  Progress | { type: "compiled"; compiled: Compiled } | { type: "broken"; message: string };

const reply = (message: Reply) => postMessage(message);

let toolchain: Toolchain | undefined;

addEventListener("message", async ({ data: source }: MessageEvent<string>) => {
  try {
    toolchain ??= await loadToolchain((loaded, total) => {
      reply({ type: "downloading", loaded, total });
    });
    reply({ type: "compiling" });
    reply({ type: "compiled", compiled: await compile(toolchain, source) });
  } catch (error) {
    const what = toolchain ? "crashed" : "could not be loaded";
    reply({ type: "broken", message: `The C compiler ${what}: ${messageOf(error)}` });
  }
});
