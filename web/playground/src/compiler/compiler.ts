import type { Compiled } from "./compile.ts";
import type { Progress, Reply } from "./worker.ts";

/** How long the worker may be silent, by what it last said that it was doing. */
const PATIENCE: Record<Progress["type"], [seconds: number, message: string]> = {
  downloading: [30, "The C compiler's download has stalled. Press Run to try again."],
  loading: [120, "The C compiler did not start. Press Run to try again."],
  compiling: [60, "Compiling was given up after 60 s."],
};

/** The page's side of the compiler worker, which is started on first use. */
export class Compiler {
  #worker?: Worker;
  #latest?: { source: string; compiled: Compiled };

  /**
   * Rejects if the compiler itself fails. An abort ends the worker, with its download or its
   * compilation, and must come before the next call.
   */
  async compile(
    source: string,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<Compiled> {
    signal.throwIfAborted();
    if (this.#latest?.source !== source) {
      this.#latest = { source, compiled: await this.#ask(source, signal, onProgress) };
    }
    return this.#latest.compiled;
  }

  #ask(source: string, signal: AbortSignal, onProgress: (progress: Progress) => void) {
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const worker = this.#worker;
    return new Promise<Compiled>((resolve, reject) => {
      let timer: number | undefined;
      const settle = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
        worker.onmessage = worker.onerror = null;
      };
      // A worker that is busy or has failed is of no use, so the next request gets a new one.
      const fail = (message: string) => {
        settle();
        worker.terminate();
        this.#worker = undefined;
        reject(new Error(message));
      };
      const cancel = () => fail("Compiling was cancelled.");
      const expect = (doing: Progress["type"]) => {
        const [seconds, message] = PATIENCE[doing];
        clearTimeout(timer);
        timer = window.setTimeout(fail, seconds * 1000, message);
      };

      signal.addEventListener("abort", cancel);
      worker.onerror = () => fail("The C compiler could not be loaded. Check your connection.");
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.type === "broken") return fail(data.message);
        if (data.type === "compiled") {
          settle();
          return resolve(data.compiled);
        }
        expect(data.type);
        onProgress(data);
      };
      expect("downloading");
      worker.postMessage(source);
    });
  }
}
