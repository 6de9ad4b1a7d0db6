// The compiler worker. It loads the toolchain and says that it is ready. Then it is sent one source
// text at a time, and lives until one is cancelled.
import { parts } from "#generated/compiler.js";
import { messageOf } from "../errors.ts";
import { type Compiled, compile, type Toolchain } from "./compile.ts";
import { download } from "./download.ts";
import { loadToolchain } from "./load.ts";

export type Progress =
  { type: "downloading"; loaded: number; total: number } | { type: "loading" | "compiling" };

export type Reply =
  | Progress
  | { type: "ready" }
  | { type: "compiled"; compiled: Compiled }
  | { type: "broken"; message: string };

const reply = (message: Reply) => postMessage(message);

async function prepare(): Promise<Toolchain> {
  const blobs = await download(parts, (loaded, total) => {
    reply({ type: "downloading", loaded, total });
  });
  reply({ type: "loading" });
  return loadToolchain(blobs);
}

function giveUp(what: string, error: unknown): void {
  const message = `The C compiler ${what}: ${messageOf(error)}. Press Run to try again.`;
  reply({ type: "broken", message });
}

function serve(toolchain: Toolchain): void {
  addEventListener("message", ({ data: source }: MessageEvent<string>) => {
    compile(toolchain, source).then(
      (compiled) => reply({ type: "compiled", compiled }),
      (error) => giveUp("crashed", error),
    );
  });
  reply({ type: "ready" });
}

prepare().then(serve, (error) => giveUp("could not be loaded", error));
