// `createRunner` joins the parts: an engine, a table of records, and the imports by which C reaches
// them. `Runner` is their public face, and adds the root scope, playback and inspection.
import { DISPOSE } from "../base/dispose.ts";
import { callSite, debugging } from "../base/places.ts";
import { checkFunction, checkNumber, checkString, FINITE, wrongType } from "../base/values.ts";
import { type Handle, handleOrNull } from "../coroutines/handle.ts";
import { RecordTable } from "../coroutines/records.ts";
import { type Starter, start, toCall } from "../coroutines/starting.ts";
import type { Task, TaskFunction } from "../coroutines/wait.ts";
import type { Exports, Imports } from "../engine/binding.ts";
import { Engine } from "../engine/engine.ts";
import type { Instance } from "../engine/instance.ts";
import { load, loadSync } from "../engine/load.ts";
import { Budget } from "../signals/budget.ts";
import { Channel, type ChannelOptions } from "../signals/channel.ts";
import { CoroutineEvent } from "../signals/event.ts";
import { Semaphore } from "../signals/semaphore.ts";
import type { SignalOptions } from "../signals/signal.ts";
import { Ticker } from "../signals/ticker.ts";
import { type Phase, phaseNumber } from "../waits/time.ts";
import { Deferred } from "./deferred.ts";
import { createImports, failAll, type Host } from "./imports.ts";
import { Inspection } from "./inspection.ts";
import { note, setInformer } from "./notes.ts";
import { checkOptions, type RunnerOptions } from "./options.ts";
import { Playback } from "./playback.ts";
import { Reports } from "./reports.ts";
import { Scope, type ScopeOptions } from "./scope.ts";
import { type Snapshot, takeDump, takeSnapshot } from "./snapshot.ts";

const startDetached: Starter = (wasm, key, name) => wasm.fwjs_start(key, name);

/** Makes the JavaScript half of a runner. Gives the imports for its instance, and the last step. */
function prepare(options: RunnerOptions): [Imports, (instance: Instance) => Runner<string>] {
  checkOptions(options);
  const engine = new Engine();
  const reports = new Reports(options);
  const records = new RecordTable(engine, options.debug ?? false, (...report) =>
    reports.tell(...report),
  );
  const host: Host = { records, options, deferred: new Deferred(records), registered: new Map() };
  const hooksLifetimes = Boolean(options.module || options.onStarted || options.onFinished);
  const finish = (instance: Instance) => {
    engine.attach(instance, options, hooksLifetimes);
    return new Runner<string>(host, reports);
  };
  return [createImports(host), finish];
}

/** Makes an independent runner, with a WebAssembly instance of its own. */
export function createRunner(
  options?: RunnerOptions & Partial<Record<"module", undefined>>,
): Promise<Runner>;
/** Makes a runner of your own module, which can start that module's C coroutines by name. */
export function createRunner(options?: RunnerOptions): Promise<Runner<string>>;
export async function createRunner(options: RunnerOptions = {}): Promise<Runner<string>> {
  const [imports, finish] = prepare(options);
  return finish(await load(options.module, imports));
}

/**
 * Makes a runner immediately, so that a module needs no top-level `await`. It takes the options of
 * `createRunner`, except `module`: your own C coroutines can only be loaded asynchronously.
 */
export function createRunnerSync(
  options: RunnerOptions & Partial<Record<"module", undefined>> = {},
): Runner {
  const [imports, finish] = prepare(options);
  if (options.module !== undefined) {
    throw wrongType("createRunnerSync", "no module, which needs createRunner", options.module);
  }
  return finish(loadSync(imports));
}

/**
 * Advances coroutines, by one `update` a frame. See `createRunner`. `CName` is the type of the names
 * of its module's C coroutines, of which the built-in module has none.
 */
export class Runner<CName extends string = never> {
  readonly #host: Host;
  readonly #reports: Reports;
  readonly #engine: Engine;
  readonly #root: Scope<CName>;
  readonly #playback: Playback;
  readonly #inspection: Inspection;
  /** Where the clocks stopped, once the runner is disposed of. */
  #final = { frame: 0, time: 0, unscaledTime: 0 };

  /** @internal */
  constructor(host: Host, reports: Reports) {
    const { records, options } = host;
    this.#host = host;
    this.#reports = reports;
    this.#engine = records.engine;
    this.#root = new Scope(host);
    this.#playback = new Playback(
      { hasWork: () => this.count > 0, runFrame: (dt) => this.#playFrame(dt) },
      options.maxDeltaTime,
    );
    this.#inspection = new Inspection(records, this.#playback);
    Object.defineProperty(this, Symbol.for("framewise.engine"), { value: this.#inspection });
    Object.defineProperty(this, Symbol.for("framewise.note"), {
      value: (file: string, line: number, ...thrown: unknown[]) =>
        note(records, { file, line }, thrown),
    });
    Object.defineProperty(this, Symbol.for("framewise.inform"), { value: setInformer });
    if (records.isDebugging) debugging.runners++;
    this.#engine.isHalted = () => this.#playback.isHalted;
    host.listener = {
      started: () => this.#playback.wake(),
      finished: (record) => this.#inspection.noteEnded(record),
    };
    this.#engine.listener = {
      disposing: () => {
        this.#final = { frame: this.frame, time: this.time, unscaledTime: this.unscaledTime };
      },
      released: (damage) => this.#released(damage),
    };
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Runner";
  }

  /**
   * For `framewise/testing`.
   * @internal
   */
  get reports(): Reports {
    return this.#reports;
  }

  /** How many coroutines have not ended. */
  get count(): number {
    return this.#engine.call((wasm) => wasm.fw_runner_count(this.#engine.pointer)) ?? 0;
  }

  /** How many updates have begun. */
  get frame(): number {
    return Number(
      this.#engine.call((wasm) => wasm.fw_runner_frame(this.#engine.pointer)) ?? this.#final.frame,
    );
  }

  /** The sum of `dt`, times the time scales. Inside a coroutine it is the clock of its scope. */
  get time(): number {
    return this.#engine.call((wasm) => wasm.fw_time()) ?? this.#final.time;
  }

  /**
   * The time to move things by. In a fixed step it is that step, and at any other deadline it is
   * what is left of the update. Otherwise it is how far the update moves `time`.
   */
  get deltaTime(): number {
    return this.#engine.call((wasm) => wasm.fw_delta_time()) ?? 0;
  }

  /** `time` without the time scales. */
  get unscaledTime(): number {
    return this.#engine.call((wasm) => wasm.fw_time_unscaled()) ?? this.#final.unscaledTime;
  }

  /** `deltaTime` without the time scales. */
  get unscaledDeltaTime(): number {
    return this.#engine.call((wasm) => wasm.fw_delta_time_unscaled()) ?? 0;
  }

  /** The length of a fixed step or, if the host runs that phase, of its latest run. */
  get fixedSeconds(): number {
    return this.#engine.call((wasm) => wasm.fw_fixed_seconds()) ?? 0;
  }

  /** How fast every clock runs. Pending timers follow a change. A negative scale counts as 0. */
  get timeScale(): number {
    return this.#root.timeScale;
  }

  set timeScale(scale: number) {
    this.#root.timeScale = scale;
  }

  /** The coroutine whose body, `finally` block or predicate is running. */
  get current(): Handle | null {
    return handleOrNull(this.#host.records.current);
  }

  /** The scope of `current`, or else the root scope. */
  get currentScope(): Scope<CName> {
    const id = this.#engine.call((wasm) => wasm.fw_scope_current());
    return id === undefined ? this.#root : this.#root.find(id);
  }

  /** The outermost scope. Disposing of it stops everything, but it lasts as long as the runner. */
  get rootScope(): Scope<CName> {
    return this.#root;
  }

  /** Whether a scope is being skipped, so that a member can mute its sounds or pass over a prompt. */
  get isFastForwarding(): boolean {
    return Boolean(this.#engine.call((wasm) => wasm.fw_is_fast_forwarding()));
  }

  /** Whether `play` is in force, even if there is nothing to run. */
  get isPlaying(): boolean {
    return this.#playback.isPlaying;
  }

  /**
   * Starts `fn(...args)` as a coroutine with the function's name. It first runs as the next update
   * begins or, if it is started in one, at that same moment. It is in the root scope, whoever calls:
   * `currentScope.start` joins the caller's. For a method, `fn` is `[object, method]`.
   */
  start<T, Args extends unknown[], This = unknown>(
    fn: TaskFunction<T, Args, This>,
    ...args: Args
  ): Handle<T>;
  /** Starts a generator object, or a wait such as a tween. */
  start<T>(task: Task<T>): Handle<T>;
  /** Starts a C coroutine of the runner's module. */
  start<T extends number | undefined = number>(name: CName, ...args: number[]): Handle<T>;
  start(source: unknown, ...args: unknown[]): Handle {
    const call = toCall("runner.start", callSite(), source, args);
    return start(this.#host.records, call, startDetached);
  }

  /** Lets the C coroutines of the runner's module run `fn`, by `FW_JS_TASK(name, ...)`. */
  register<This = unknown>(name: string, fn: TaskFunction<unknown, number[], This>): void {
    checkString("register", name);
    if (!Array.isArray(fn)) checkFunction("register", fn);
    const { source, object } = toCall("register", undefined, fn);
    this.#host.registered.set(name, (source as () => Task).bind(object));
  }

  /** Runs one frame that took `dt` seconds, with its fixed steps. A negative `dt` counts as 0. */
  update(dt: number): void {
    checkNumber("update", dt, FINITE);
    this.#advance("update", (wasm, runner) => {
      if (!this.#playback.isInFrame) this.#playback.giveWay();
      const { dueWakes } = this.#engine;
      if (dueWakes.length > 0) for (const wake of dueWakes.splice(0)) wake();
      wasm.fw_runner_update(runner, dt);
    });
    if (!this.#playback.isInFrame) this.#tellInspectors();
  }

  /** Runs what has been woken, without beginning a frame. */
  flush(): void {
    this.#advance("flush", (wasm, runner) => wasm.fw_runner_flush(runner));
  }

  /**
   * Runs those waiting for `phase`, and whatever else is woken, without beginning a frame. With `dt`
   * the phase stands for that many seconds, which is what `deltaTime` gives within it, scaled.
   * The "fixed" phase needs `dt`, and the option `fixedSeconds: "host"`.
   */
  runPhase(phase: Phase, dt?: number): void {
    const number = phaseNumber("runPhase", phase);
    if (dt !== undefined) checkNumber("runPhase's dt", dt, FINITE);
    if (number === 0 && (dt === undefined || this.#host.options.fixedSeconds !== "host")) {
      throw new Error(
        'runPhase: updates run the "fixed" phase, so delete this call; or, for a physics loop of ' +
          'your own, give createRunner fixedSeconds: "host" and call runPhase("fixed", dt)',
      );
    }
    this.#advance("runPhase", (wasm, runner) =>
      dt === undefined
        ? wasm.fw_run_phase(runner, number)
        : wasm.fw_run_phase_for(runner, number, dt),
    );
    if (number > 0 && !this.#playback.isInFrame) this.#tellInspectors();
  }

  /**
   * Updates on every animation frame, or by a timer where there are none, with the "late" phase
   * after each. An empty runner asks for no frames until the next start.
   */
  play(): void {
    this.#engine.refuseIfDamaged();
    if (this.#engine.isAlive) this.#playback.play();
  }

  /** Undoes `play`. You can still call `update` yourself. */
  pause(): void {
    this.#playback.pause();
  }

  /** Ends the skip at this moment, with any around it, so that the player sees what comes next. */
  stopFastForward(): void {
    this.#engine.call((wasm) => wasm.fw_stop_fast_forward());
  }

  /** Makes a scope inside the root scope. It lasts until it is disposed of. */
  createScope(options?: ScopeOptions): Scope<CName> {
    return this.#root.createScope(options);
  }

  /**
   * Makes a ticker on the caller's clock, whose first tick is `period` seconds from now. A period of
   * zero or less beats once an update.
   */
  createTicker(period: number): Ticker {
    return new Ticker(this.#engine, period);
  }

  /** Makes a budget of `seconds` of real time in each frame. */
  createBudget(seconds: number): Budget {
    return new Budget(this.#engine, seconds);
  }

  /** Makes an event for this runner's coroutines to wait for. */
  createEvent<T = void>(options: SignalOptions = {}): CoroutineEvent<T> {
    return new CoroutineEvent(this.#engine, options);
  }

  /** Makes a channel for this runner's coroutines to send and receive on. */
  createChannel<T = unknown>(options: ChannelOptions = {}): Channel<T> {
    return new Channel(this.#engine, options);
  }

  /** Makes a semaphore for this runner's coroutines, with `permits` to begin with. */
  createSemaphore(permits: number, options: SignalOptions = {}): Semaphore {
    return new Semaphore(this.#engine, permits, options);
  }

  /** Describes every slot as it is now. */
  snapshot(): Snapshot {
    return takeSnapshot(
      this.#host.records,
      this.frame,
      this.#engine.isAlive ? this.#root.time : this.time,
    );
  }

  /**
   * The tree of scopes and coroutines as text: what each waits for and for how long, what holds it
   * paused, with `debug` its line, and any deadlocks. The text is for people, and may change.
   */
  dump(): string {
    return takeDump(this.#engine);
  }

  /**
   * Stops every coroutine and lets go of the runner's memory. Doing so twice is harmless. From
   * inside a coroutine it takes effect when the update returns. Later starts give stopped handles.
   */
  dispose(): void {
    this.#engine.dispose();
  }

  /** `dispose`, for `using`. */
  [DISPOSE](): void {
    this.dispose();
  }

  /** Makes one of the calls that run coroutines, which cannot nest. */
  #advance(name: string, work: (wasm: Exports, runner: number) => void): void {
    const engine = this.#engine;
    engine.refuseIfDamaged();
    if (engine.isBusy) {
      throw new Error(
        `${name}: the runner cannot be advanced from inside its own coroutines or hooks`,
      );
    }
    engine.call((wasm) => work(wasm, engine.pointer));
    engine.refuseIfDamaged();
  }

  #playFrame(dt: number): void {
    this.#host.records.protect(undefined, () => this.runFrame(dt));
    this.#tellInspectors();
  }

  #tellInspectors(): void {
    if (this.#engine.isAlive) this.#inspection.noteUpdate();
  }

  /**
   * One frame as `play` runs it: an update, and the "late" phase.
   * @internal
   */
  runFrame(dt: number): void {
    this.update(dt);
    this.runPhase("late");
  }

  #released(damage: Error | undefined): void {
    this.#playback.pause();
    this.#root.markGone();
    if (this.#host.records.isDebugging) debugging.runners--;
    const remaining = this.#host.records.removeAll();
    if (damage) failAll(this.#host, remaining, damage);
    this.#host.deferred.runAll();
    this.#inspection.noteReleased();
  }
}
