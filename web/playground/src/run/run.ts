import type { Language } from "../program.ts";
import { BUSY_SECONDS, type Code, type FromWorker, type Tick, type ToWorker } from "./protocol.ts";

/** Long enough for a worker that can say where it is stuck to be heard first. */
const SILENCE_MILLISECONDS = BUSY_SECONDS * 1000 + 250;
const SILENT = `No frame has ended for ${BUSY_SECONDS} s: the program is busy with one long call.`;

function startWorker(language: Language): Worker {
  // Vite finds workers by this exact form of call.
  return language === "c"
    ? new Worker(new URL("./c-worker.ts", import.meta.url), { type: "module" })
    : new Worker(new URL("./js-worker.ts", import.meta.url), { type: "module" });
}

export interface RunOptions {
  language: Language;
  code: Code;
  /** For the picture of a program that ends before its first tick. */
  pixelWidth: number;
  /** Ends the run at once, whatever the program is doing. */
  signal: AbortSignal;
  makeTick(time: number): Tick;
  onMessage(message: FromWorker): void;
}

/** Runs a program in a worker of its own, and paces it by the page's animation frames. */
export function startRun(options: RunOptions): void {
  const { language, code, pixelWidth, signal, makeTick, onMessage } = options;
  const worker = startWorker(language);
  const send = (message: ToWorker) => worker.postMessage(message);
  let frame = 0;
  let silence: number | undefined;
  const scheduleTick = () => {
    frame = requestAnimationFrame((time) => {
      send(makeTick(time));
      const lines = [{ kind: "warning", text: SILENT } as const];
      silence = window.setTimeout(() => onMessage({ type: "busy", lines }), SILENCE_MILLISECONDS);
    });
  };

  const receive = ({ data }: MessageEvent<FromWorker>) => {
    if (data.type === "frame" || data.type === "busy") clearTimeout(silence);
    // Ticks wait for the runtime's download, whose slowness is not the program's.
    if (data.type === "frame" || data.type === "begun") scheduleTick();
    onMessage(data);
  };
  // The worker handles its program's errors itself, so this one is its own failure to load.
  const failToLoad = () => {
    const text = "The runtime could not be loaded. Check your connection, or reload the page.";
    onMessage({ type: "output", lines: [{ kind: "error", text }], dropped: 0 });
    onMessage({ type: "fault", fault: { kind: "error", text } });
    onMessage({ type: "ended", failed: true });
  };
  worker.addEventListener("message", receive, { signal });
  worker.addEventListener("error", failToLoad, { signal });
  signal.addEventListener("abort", () => {
    cancelAnimationFrame(frame);
    clearTimeout(silence);
    worker.terminate();
  });

  send({ type: "start", code, pixelWidth });
}
