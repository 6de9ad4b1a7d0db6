// Takes a program from source text to a running worker, and shows what that worker reports.
import type { FramewiseInspector } from "framewise/inspector";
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
import { element, passFocus } from "./dom.ts";
import { FaultBanner } from "./fault.ts";
import { PastStage } from "./past-stage.ts";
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

/** A wait may also have its place in one of the library's files. */
const PROGRAM_FILE = /^main\.\w+$/;

const STARTING = "Starting the C compiler…";

/** A program as its worker takes it. */
interface Built {
  /** Absent if the program has errors. */
  code?: Code;
  diagnostics: Diagnostic[];
}

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

export class Player {
  readonly #stage = new Stage();
  readonly #past = new PastStage();
  readonly #console = new Console((line) => this.editor.goToLine(line));
  readonly #fault = new FaultBanner((line) => this.editor.goToLine(line));
  readonly #compiler = new Compiler();
  readonly #inspector = element<FramewiseInspector>("#inspector");
  readonly #frameRate = element<HTMLSelectElement>("#frame-rate");
  readonly #status = element("#status");
  /** Present from the press of Run until the program ends. */
  #run?: AbortController;
  /** The gutter knows only the present, so it is blank while the inspector shows the past. */
  #isLive = true;
  /** Moves what a worker has found in its code to the source that the code was made from. */
  #placeInSource?: (found: Diagnostic) => Diagnostic;

  constructor(private readonly editor: Editor) {
    this.#inspector.addEventListener("coroutineselect", () => editor.expectSelection());
    // A recording may be of any program, so it has no place in this one's editor or on its stage.
    let isRecording = false;
    this.#inspector.addEventListener("framechange", ({ detail }) => {
      isRecording = Boolean(detail?.recording);
      if (detail?.past && !isRecording) this.#past.show(detail.frame, this.#stage.pixelWidth);
      else this.#past.hide();
    });
    this.#inspector.addEventListener("placechange", ({ detail }) => {
      const isOurs = detail && !isRecording && PROGRAM_FILE.test(detail.file);
      editor.select(isOurs ? detail.line : undefined);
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
      const { code, diagnostics } = await this.#build(language, source, signal);
      if (signal.aborted) return;
      this.#report(diagnostics);
      if (code === undefined) return this.#end("failed");
      const makeTick = (time: number) => this.#makeTick(time);
      const onMessage = (said: FromWorker) => this.#receive(said);
      startRun({ language, code, pixelWidth: this.#stage.pixelWidth, signal, makeTick, onMessage });
    } catch (error) {
      if (signal.aborted) return;
      const fault = { kind: "error", text: messageOf(error) } as const;
      this.#console.append([fault]);
      this.#fault.showError(fault);
      this.#end("failed");
    }
  }

  stop(): void {
    if (this.#run) this.#end("stopped");
    this.#compiler.stop();
  }

  /** Ends any run and clears what it left, with a message in place of its picture. */
  reset(message: string): void {
    this.#end("ready");
    this.#console.clear();
    this.#stage.cover(message);
    this.#past.clear();
    this.#inspector.port = null;
    this.#fault.clear();
    this.editor.select(undefined);
    this.#isLive = true;
    this.#placeInSource = undefined;
  }

  async #build(language: Language, source: string, signal: AbortSignal): Promise<Built> {
    if (language === "js") return { code: source, diagnostics: [] };
    return language === "ts" ? this.#stripTypes(source, signal) : this.#compileC(source, signal);
  }

  async #stripTypes(source: string, signal: AbortSignal): Promise<Built> {
    const { stripTypes, placeInSource } = await import("../compiler/typescript.ts").catch(() => {
      throw new Error("TypeScript could not be loaded. Check your connection, and reload.");
    });
    signal.throwIfAborted();
    const stripped = stripTypes(source);
    this.#placeInSource = (found) => placeInSource(found, stripped.code ?? source, source);
    return stripped;
  }

  async #compileC(source: string, signal: AbortSignal): Promise<Built> {
    const precompiled = await fetchPrecompiled(source, signal);
    if (precompiled) return { code: precompiled, diagnostics: [] };
    signal.throwIfAborted();
    this.#stage.cover(STARTING);
    const onProgress = (progress: Progress) => this.#showProgress(progress);
    const { wasm, diagnostics } = await this.#compiler.compile(source, signal, onProgress);
    return { code: wasm, diagnostics };
  }

  #showProgress(progress: Progress): void {
    if (progress.type !== "downloading") {
      this.#stage.cover(progress.type === "loading" ? STARTING : "Compiling…");
      return;
    }
    const { loaded, total } = progress;
    const amount = `${megabytes(loaded)} of ${megabytes(total)} MB`;
    this.#stage.cover(`Downloading the C compiler, this once\n${amount}`, loaded / total);
  }

  #report(diagnostics: Diagnostic[]): void {
    this.editor.underline(diagnostics);
    const lines = diagnostics.map(({ severity, message, line }) => {
      return { kind: severity, text: `${severity}: ${message}`, line };
    });
    this.#console.append(lines);
    const firstError = lines.find(({ kind }) => kind === "error");
    if (firstError) this.#fault.showError(firstError);
  }

  #makeTick(time: number): Tick {
    const { pixelWidth } = this.#stage;
    const input = this.#stage.takeInput();
    const frameRate = Number(this.#frameRate.value) || undefined;
    return { type: "tick", time, frameRate, pixelWidth, input };
  }

  #receive(message: FromWorker): void {
    switch (message.type) {
      case "frame":
        if (message.picture) this.#stage.show(message.picture);
        this.#setState(message.activity);
        this.#fault.showWarning(message.hint ? [{ kind: "warning", text: message.hint }] : []);
        if (message.waits) this.editor.showWaits(this.#isLive ? message.waits : undefined);
        break;
      case "output":
        if (message.clears) this.#console.clear();
        this.#console.append(message.lines, message.dropped);
        break;
      case "inspect":
        this.#past.clear();
        this.#inspector.port = message.port;
        break;
      case "sketch":
        this.#past.add(message.sketch);
        break;
      case "busy":
        this.#setState("busy");
        this.#fault.showWarning(message.lines);
        if (message.waits && this.#isLive) this.editor.showWaits(message.waits);
        break;
      case "fault":
        this.#fault.showError(message.fault);
        break;
      case "diagnosed":
        this.#report(message.diagnostics.map((found) => this.#placeInSource?.(found) ?? found));

        break;
      case "ended":
        if (message.picture) this.#stage.show(message.picture);
        this.#end(message.failed ? "failed" : "finished");
    }
  }

  #end(state: State): void {
    this.#run?.abort();
    this.#run = undefined;
    this.#inspector.end();
    this.#setState(state);
    this.editor.showWaits(undefined);
    if (this.#stage.isCovered) this.#stage.cover("");
  }

  #setState(state: State): void {
    const stop = element<HTMLButtonElement>("#stop");
    if (!this.#run) passFocus(stop, "#run");
    stop.disabled = !this.#run;
    if (this.#status.dataset.state === state) return;
    this.#inspector.busy = state === "busy";
    this.#status.dataset.state = state;
    this.#status.textContent = STATUS[state];
  }
}
