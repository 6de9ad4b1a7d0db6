import type { Language } from "../program.ts";
import type { Code, FromWorker, Tick, ToWorker } from "./protocol.ts";

function startWorker(language: Language): Worker {
  // Vite finds workers by this exact form of call.
  return language === "js"
    ? new Worker(new URL("./js-worker.ts", import.meta.url), { type: "module" })
    : new Worker(new URL("./c-worker.ts", import.meta.url), { type: "module" });
}

export interface RunOptions {
  language: Language;
  code: Code;
  /** Ends the run at once, whatever the program is doing. */
  signal: AbortSignal;
  makeTick(time: number): Tick;
  onMessage(message: FromWorker): void;
}

/** Runs a program in a worker of its own, and paces it by the page's animation frames. */
export function startRun({ language, code, signal, makeTick, onMessage }: RunOptions): void {
  const worker = startWorker(language);
  const send = (message: ToWorker) => worker.postMessage(message);
  let frame = 0;
  const scheduleTick = () => {
    frame = requestAnimationFrame((time) => send(makeTick(time)));
  };

  const receive = ({ data }: MessageEvent<FromWorker>) => {
    if (data.type === "frame") scheduleTick();
    onMessage(data);
  };
  // The worker handles its program's errors itself, so this one is its own failure to load.
  const failToLoad = () => {
    const text = "The runtime could not be loaded. Check your connection, or reload the page.";
    onMessage({ type: "output", lines: [{ kind: "error", text }], dropped: 0 });
    onMessage({ type: "ended", failed: true });
  };
  worker.addEventListener("message", receive, { signal });
  worker.addEventListener("error", failToLoad, { signal });
  signal.addEventListener("abort", () => {
    cancelAnimationFrame(frame);
    worker.terminate();
  });

  send({ type: "start", code });
  scheduleTick();
}
