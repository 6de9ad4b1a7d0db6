import { shareRunner } from "./live/share.ts";
import { generationOf, idFromBigInt, indexOf } from "./model/handle.ts";
import { openRecording } from "./recording/open.ts";
import { saveRecording } from "./recording/save.ts";
import { Session, sessions } from "./session.ts";
import type { InspectableRunner, InspectorEventMap, Transport, WaitPlace } from "./types.ts";
import { Shell } from "./views/shell.ts";

// A server has no HTMLElement, and must still be able to import this module.
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/** The longest step of a replay, in seconds, so that a hidden tab causes no jump. */
const MAX_REPLAY_STEP = 0.1;

/**
 * `<framewise-inspector>` shows a runner's slots, their history and their coroutines. Give it a
 * `runner`, a `port` from `shareRunner`, or a recording to `open`.
 */
export class FramewiseInspector extends Base {
  readonly #session = new Session(() => this.#changed());
  readonly #shell: Shell;
  #runner: InspectableRunner | null = null;
  #port: MessagePort | null = null;
  #transport: Transport | null = null;
  #releaseRunner?: () => void;
  #drawRequest = 0;
  #drawnAt = 0;
  readonly #told = new Map<string, unknown>();

  constructor() {
    super();
    sessions.set(this, this.#session);
    this.#shell = new Shell(this.attachShadow({ mode: "open" }), this.#session, {
      redraw: () => this.#requestDraw(),
      // The message is on show, which is all that the person who chose the file needs.
      open: (file) => this.open(file).catch(() => {}),
      save: () => this.save(),
    });
    // A framework may have set these before the element was defined, hiding the accessors.
    for (const key of ["transport", "runner", "port", "busy"]) {
      if (!Object.hasOwn(this, key)) continue;
      const value = Reflect.get(this, key);
      Reflect.deleteProperty(this, key);
      Reflect.set(this, key, value);
    }
  }

  /** A runner on this thread. It is traced only while the element is in a document. */
  get runner(): InspectableRunner | null {
    return this.#runner;
  }

  set runner(runner: InspectableRunner | null | undefined) {
    if ((runner ?? null) === this.#runner) return;
    if (runner) this.#share(runner);
    else this.#connect(null);
  }

  /** Puts pause, step and speed in charge of a loop of your own, in place of `runner.play()`. */
  get transport(): Transport | null {
    return this.#transport;
  }

  set transport(transport: Transport | null | undefined) {
    if ((transport ?? null) === this.#transport) return;
    this.#transport = transport ?? null;
    if (this.#runner) this.#share(this.#runner);
  }

  /** The other end of the port that was given to `shareRunner`. */
  get port(): MessagePort | null {
    return this.#port;
  }

  set port(port: MessagePort | null | undefined) {
    if ((port ?? null) === this.#port) return;
    this.#connect(port ?? null);
    this.#port = port ?? null;
  }

  /** Whether the frame on show stands still. */
  get paused(): boolean {
    return this.#session.paused;
  }

  /**
   * Set it while the worker at the other end of `port` is known to be stuck. The controls that it
   * would not hear are then disabled.
   */
  get busy(): boolean {
    return this.#session.busy;
  }

  set busy(busy: boolean) {
    this.#session.setBusy(busy);
  }

  /** Where the selected coroutine waits at the frame on show, or was waiting when it was stopped. */
  get selectedPlace(): WaitPlace | null {
    return this.#session.selectedPlace ?? null;
  }

  /** Pauses the runner, or only the view if the program calls `update` itself. */
  pause(): void {
    this.#session.pause();
  }

  /** Returns to the newest frame and lets the runner go on, or replays a recording. */
  play(): void {
    this.#session.play();
  }

  /** Pauses, and moves on by one frame. */
  step(): void {
    this.#session.step();
  }

  /** Says that the other end of `port` is gone, as when its worker was terminated. History stays. */
  end(): void {
    this.#session.end();
  }

  /** Selects a coroutine by its handle's id, or nothing. */
  select(id: bigint | null): void {
    this.#session.select(id === null ? undefined : idFromBigInt(id));
  }

  /**
   * Shows a recording. If it cannot be read, the element says why and keeps what it was showing,
   * and the promise rejects with a `RecordingError`.
   */
  async open(recording: Blob): Promise<void> {
    try {
      const name = recording instanceof File ? recording.name : "Recording";
      this.#session.showRecording({ name, history: await openRecording(recording) });
    } catch (error) {
      this.#session.report(error instanceof Error ? error.message : String(error));
      throw error;
    }
  }

  /** The history as Chrome trace-event JSON, or null if there is none yet. */
  save(): Blob | null {
    const { history } = this.#session;
    return history ? saveRecording(history) : null;
  }

  connectedCallback(): void {
    this.#session.setWatching(true);
    this.#requestDraw();
  }

  disconnectedCallback(): void {
    // A move within the document disconnects too, and should not cost the history.
    queueMicrotask(() => this.#session.setWatching(this.isConnected));
  }

  #share(runner: InspectableRunner): void {
    const { port1, port2 } = new MessageChannel();
    const stop = shareRunner(runner, port1, { transport: this.#transport ?? undefined });
    this.#connect(port2);
    this.#runner = runner;
    this.#releaseRunner = () => {
      stop();
      port1.close();
    };
  }

  #connect(port: MessagePort | null): void {
    this.#releaseRunner?.();
    this.#releaseRunner = undefined;
    this.#runner = this.#port = null;
    this.#session.connect(port);
    queueMicrotask(() => this.#session.setWatching(this.isConnected));
  }

  #changed(): void {
    this.#requestDraw();
    // The session may be in the middle of a change.
    queueMicrotask(() => this.#tellListeners());
  }

  #tellListeners(): void {
    const { paused, speed, live, selection: id } = this.#session;
    this.#tell("transportchange", [paused, speed, live].join(), { paused, speed, live });
    const selected = id && { id: BigInt(id), index: indexOf(id), generation: generationOf(id) };
    this.#tell("coroutineselect", id, selected || null);
  }

  /** Fires an event unless the latest of its type had the same `digest`. */
  #tell<T extends keyof InspectorEventMap>(
    type: T,
    digest: unknown,
    detail: InspectorEventMap[T]["detail"],
  ): void {
    if (this.#told.get(type) === digest) return;
    this.#told.set(type, digest);
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }

  #requestDraw(): void {
    if (this.#drawRequest || !this.isConnected) return;
    this.#drawRequest = requestAnimationFrame((now) => {
      this.#drawRequest = 0;
      this.#session.advance(Math.min((now - this.#drawnAt) / 1000, MAX_REPLAY_STEP));
      this.#drawnAt = now;
      this.#shell.draw();
      const shown = this.#session.frameOnShow;
      this.#tell("framechange", JSON.stringify(shown), shown ?? null);
      // Finding the place takes a look through the history, so it waits for the draw.
      const place = this.selectedPlace;
      this.#tell("placechange", place ? `${place.file}:${place.line}` : undefined, place);
    });
  }
}
