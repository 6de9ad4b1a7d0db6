import type { Compiled } from "./compile.ts";
import type { Progress, Reply } from "./worker.ts";

/** How long the worker may be silent, by what it last said that it was doing. */
const PATIENCE: Record<Progress["type"], [seconds: number, message: string]> = {
  downloading: [30, "The C compiler's download has stalled. Press Run to try again."],
  loading: [120, "The C compiler did not start. Press Run to try again."],
  compiling: [60, "Compiling was given up after 60 s."],
};
const CANCELLED = "Compiling was cancelled.";

interface Request {
  source: string;
  onProgress(progress: Progress): void;
  resolve(compiled: Compiled): void;
  reject(error: Error): void;
}

/** The page's side of the compiler worker, which is started on first use. */
export class Compiler {
  #worker?: Worker;
  /** What the worker last said that it was doing. Absent while it has nothing to do. */
  #progress?: Progress;
  #isReady = false;
  #timer?: number;
  #request?: Request;
  #latest?: { source: string; compiled: Compiled };

  /**
   * Rejects if the compiler itself fails. An abort must come before the next call. It ends a
   * compilation, but a download goes on, since the next request will need it.
   */
  async compile(
    source: string,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<Compiled> {
    signal.throwIfAborted();
    if (this.#latest?.source === source) return this.#latest.compiled;
    const compiled = await new Promise<Compiled>((resolve, reject) => {
      const request = { source, onProgress, resolve, reject };
      this.#request = request;
      signal.addEventListener("abort", () => this.#request === request && this.#withdraw());
      if (this.#progress) onProgress(this.#progress);
      if (this.#isReady) this.#send();
      this.#worker ??= this.#startWorker();
    });
    this.#latest = { source, compiled };
    return compiled;
  }

  /** Ends whatever it is doing, a download too. */
  stop(): void {
    if (!this.#isReady || this.#request) this.#fail(CANCELLED);
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () => this.#fail("The C compiler could not be loaded. Check your connection.");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#expect("downloading");
    return worker;
  }

  #send(): void {
    if (!this.#request) return;
    this.#worker?.postMessage(this.#request.source);
    this.#report({ type: "compiling" });
  }

  #receive(reply: Reply): void {
    clearTimeout(this.#timer);
    this.#progress = undefined;
    if (reply.type === "broken") {
      this.#fail(reply.message);
    } else if (reply.type === "ready") {
      this.#isReady = true;
      this.#send();
    } else if (reply.type === "compiled") {
      this.#takeRequest()?.resolve(reply.compiled);
    } else {
      this.#report(reply);
    }
  }

  #report(progress: Progress): void {
    this.#progress = progress;
    this.#expect(progress.type);
    this.#request?.onProgress(progress);
  }

  #expect(doing: Progress["type"]): void {
    const [seconds, message] = PATIENCE[doing];
    this.#timer = setTimeout(() => this.#fail(message), seconds * 1000);
  }

  #takeRequest(): Request | undefined {
    const request = this.#request;
    this.#request = undefined;
    return request;
  }

  #withdraw(): void {
    if (this.#isReady) this.#fail(CANCELLED);
    else this.#takeRequest()?.reject(new Error(CANCELLED));
  }

  /** A worker that is busy or has failed is of no use, so the next request gets a new one. */
  #fail(message: string): void {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = this.#progress = undefined;
    this.#isReady = false;
    this.#takeRequest()?.reject(new Error(message));
  }
}
