// Takes a program from source text to a running worker, and shows what that worker reports.
import type { CoroutineSelection, FramewiseInspector } from "framewise/inspector";
import { Compiler } from "../compiler/compiler.ts";
import type { Progress } from "../compiler/worker.ts";
import type { Diagnostic } from "../diagnostic.ts";
import type { Editor } from "../editor/editor.ts";
import { messageOf } from "../errors.ts";
import { fetchPrecompiled } from "../examples.ts";
import type { Language } from "../program.ts";
import type { Code, FromWorker, Tick } from "../run/protocol.ts";
import { startRun } from "../run/run.ts";
import { Console } from "./console.ts";
import { element } from "./dom.ts";
import { Stage } from "./stage.ts";

const STATUS = {
  ready: "Ready",
  preparing: "Preparing",
  running: "Running",
  paused: "Paused",
  idle: "Idle",
  busy: "Not responding",
  finished: "Finished",
  stopped: "Stopped",
  failed: "Failed",
};
type State = keyof typeof STATUS;

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

export class Player {
  readonly #stage = new Stage();
  readonly #console = new Console((line) => this.editor.goToLine(line));
  readonly #compiler = new Compiler();
  readonly #inspector = element<FramewiseInspector>("#inspector");
  readonly #frameRate = element<HTMLSelectElement>("#frame-rate");
  readonly #status = element("#status");
  /** Present from the press of Run until the program ends. */
  #run?: AbortController;
  #selected: CoroutineSelection | null = null;
  /** The gutter knows only the present, so it is blank while the inspector shows the past. */
  #isLive = true;

  constructor(private readonly editor: Editor) {
    this.#inspector.addEventListener("coroutineselect", ({ detail }) => {
      this.#selected = detail;
      editor.expectSelection();
    });
    this.#inspector.addEventListener("transportchange", ({ detail }) => {
      this.#isLive = detail.live;
    });
  }

  async run(language: Language, source: string): Promise<void> {
    this.reset("");
    this.editor.beginRun();
    this.#run = new AbortController();
    const { signal } = this.#run;
    this.#setState("preparing");
    try {
      const code = language === "js" ? source : await this.#build(source, signal);
      if (signal.aborted) return;
      if (code === undefined) return this.#end("failed");
      const makeTick = (time: number) => this.#makeTick(time);
      startRun({ language, code, signal, makeTick, onMessage: (said) => this.#receive(said) });
    } catch (error) {
      if (signal.aborted) return;
      this.#console.append([{ kind: "error", text: messageOf(error) }]);
      this.#end("failed");
    }
  }

  stop(): void {
    if (this.#run) this.#end("stopped");
  }

  /** Ends any run and clears what it left, with a message in place of its picture. */
  reset(message: string): void {
    this.#end("ready");
    this.#console.clear();
    this.#stage.cover(message);
    this.#inspector.port = null;
    this.#selected = null;
    this.#isLive = true;
  }

  /** Gives nothing if the program has errors. */
  async #build(source: string, signal: AbortSignal): Promise<Code | undefined> {
    const precompiled = await fetchPrecompiled(source, signal);
    if (precompiled) return precompiled;
    this.#stage.cover("Starting the C compiler…");
    this.#compiler.onProgress = (progress) => signal.aborted || this.#showProgress(progress);
    const { wasm, diagnostics } = await this.#compiler.compile(source, signal);
    signal.throwIfAborted();
    this.#report(diagnostics);
    return wasm;
  }

  #showProgress(progress: Progress): void {
    if (progress.type === "compiling" || progress.loaded === progress.total) {
      this.#stage.cover("Compiling…");
      return;
    }
    const { loaded, total } = progress;
    const amount = `${megabytes(loaded)} of ${megabytes(total)} MB`;
    this.#stage.cover(`Downloading the C compiler, this once\n${amount}`, loaded / total);
  }

  #report(diagnostics: Diagnostic[]): void {
    this.editor.underline(diagnostics);
    this.#console.append(
      diagnostics.map(({ severity, message, line }) => {
        return { kind: severity, text: `${severity}: ${message}`, line };
      }),
    );
  }

  #makeTick(time: number): Tick {
    const { pixelWidth } = this.#stage;
    const input = this.#stage.takeInput();
    const frameRate = Number(this.#frameRate.value) || undefined;
    return { type: "tick", time, frameRate, pixelWidth, input, selected: this.#selected };
  }

  #receive(message: FromWorker): void {
    switch (message.type) {
      case "frame":
        if (message.picture) this.#stage.show(message.picture);
        this.#setState(message.activity);
        if (message.waits) this.editor.showWaits(this.#isLive ? message.waits : undefined);
        break;
      case "output":
        this.#console.append(message.lines, message.dropped);
        break;
      case "inspect":
        this.#inspector.port = message.port;
        break;
      case "busy":
        this.#setState("busy");
        break;
      case "rejected":
        this.#report(message.diagnostics);
        break;
      case "ended":
        this.#end(message.failed ? "failed" : "finished");
    }
  }

  #end(state: State): void {
    this.#run?.abort();
    this.#run = undefined;
    this.#inspector.end();
    this.#setState(state);
    this.editor.showWaits(undefined);
    if (this.#stage.isCovered)
      this.#stage.cover(state === "failed" ? "The console says what went wrong." : "");
  }

  #setState(state: State): void {
    element<HTMLButtonElement>("#stop").disabled = !this.#run;
    if (this.#status.dataset.state === state) return;
    this.#status.dataset.state = state;
    this.#status.textContent = STATUS[state];
  }
}
