import type { Compiled } from "./compile.ts";
import type { Progress, Reply } from "./worker.ts";

const TIME_LIMIT_SECONDS = 60;

/** The page's side of the compiler worker, which is started on first use. */
export class Compiler {
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();
  #latest?: { source: string; compiled: Compiled };

  /** Hears of all work, since a download outlives the request that began it. */
  onProgress: (progress: Progress) => void = () => {};

  /** Rejects if the compiler itself fails. A request aborted before its turn is skipped. */
  compile(source: string, signal: AbortSignal): Promise<Compiled> {
    const result = this.#queue.then(async () => {
      signal.throwIfAborted();
      if (this.#latest?.source !== source) {
        this.#latest = { source, compiled: await this.#ask(source) };
      }
      return this.#latest.compiled;
    });
    // A worker that has failed is in an unknown state, so the next request gets a new one.
    this.#queue = result.catch((error) => error === signal.reason || this.#discardWorker());
    return result;
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #ask(source: string): Promise<Compiled> {
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const worker = this.#worker;
    let timer: number | undefined;
    return new Promise<Compiled>((resolve, reject) => {
      const fail = (message: string) => reject(new Error(message));
      worker.onerror = () => fail("The C compiler could not be loaded. Check your connection.");
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.type === "compiled") return resolve(data.compiled);
        if (data.type === "broken") return fail(data.message);
        if (data.type === "compiling") {
          const message = `Compiling was given up after ${TIME_LIMIT_SECONDS} s.`;
          timer = window.setTimeout(fail, TIME_LIMIT_SECONDS * 1000, message);
        }
        this.onProgress(data);
      };
      worker.postMessage(source);
    }).finally(() => clearTimeout(timer));
  }
}
