import { Link } from "./live/link.ts";
import type { Control } from "./live/protocol.ts";
import type { Id } from "./model/handle.ts";
import type { History } from "./model/history.ts";

/** What the inspector is showing, and everything that its controls can do to that. */
export class Session {
  selection?: Id;
  /** A problem to show until it is dismissed. */
  problem?: string;

  readonly #changed: () => void;
  #link?: Link;
  /** While a recording is open it hides the link, which goes on in the background. */
  #recording?: { name: string; history: History };
  /** A place in the history, possibly between two frames. Without one, the newest frame shows. */
  #cursor?: number;
  #replaying = false;
  #replaySpeed = 1;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get history(): History | undefined {
    return this.#recording?.history ?? this.#link?.history;
  }

  get recordingName(): string | undefined {
    return this.#recording?.name;
  }

  /** The link to the runner on show, for as long as that runner exists. */
  get link(): Link | undefined {
    return this.#recording || this.#link?.ended ? undefined : this.#link;
  }

  /** The frame on show. */
  get frame(): number {
    const { firstFrame = 0, lastFrame = 0 } = this.history ?? {};
    return Math.min(Math.max(Math.floor(this.#cursor ?? lastFrame), firstFrame), lastFrame);
  }

  /** Whether what is on show is the runner as it is now. */
  get live(): boolean {
    return Boolean(this.link) && this.frame === this.history?.lastFrame;
  }

  get paused(): boolean {
    if (!this.link) return !this.#replaying;
    return this.#cursor !== undefined || this.link.pace.paused;
  }

  get speed(): number {
    return this.link?.pace.speed ?? this.#replaySpeed;
  }

  connect(port: MessagePort | null): void {
    this.#link?.close();
    const link = port && new Link(port, () => this.#onMessage());
    this.#link = link ?? undefined;
    this.showRecording(undefined);
  }

  end(): void {
    if (this.#link) this.#link.ended = true;
    this.#changed();
  }

  /** Tells the runner whether anybody is watching. */
  setWatching(watching: boolean): void {
    this.#link?.send({ type: watching ? "attach" : "detach" });
  }

  showRecording(recording: { name: string; history: History } | undefined): void {
    this.#recording = recording;
    this.#cursor = this.selection = this.problem = undefined;
    this.#replaying = false;
    this.#changed();
  }

  report(problem: string | undefined): void {
    this.problem = problem;
    this.#changed();
  }

  select(id: Id | undefined): void {
    this.selection = id;
    this.#changed();
  }

  control(control: Control): void {
    if (this.selection) this.link?.send({ type: "control", control, id: this.selection });
  }

  pause(): void {
    this.#replaying = false;
    if (this.link?.pace.steerable) this.link.send({ type: "pause" });
    else this.#cursor = this.frame;
    this.#changed();
  }

  play(): void {
    if (this.link) {
      this.#cursor = undefined;
      if (this.link.pace.steerable) this.link.send({ type: "play" });
    } else if (this.history) {
      this.#cursor = this.frame < this.history.lastFrame ? this.frame : this.history.firstFrame;
      this.#replaying = true;
    }
    this.#changed();
  }

  /** Shows the next frame, which the runner first has to run if the history ends here. */
  step(): void {
    if (this.live && this.link?.pace.steerable) {
      this.#cursor = undefined;
      this.pause();
      this.link.send({ type: "step" });
    } else {
      this.seek(this.frame + 1);
    }
  }

  seek(frame: number): void {
    this.pause();
    const atEnd = frame >= (this.history?.lastFrame ?? 0);
    this.#cursor = atEnd && this.link?.pace.steerable ? undefined : frame;
  }

  setSpeed(speed: number): void {
    if (this.link) this.link.send({ type: "speed", speed });
    else this.#replaySpeed = speed;
    this.#changed();
  }

  /** Moves a replay on by some real time, at 60 frames a second. */
  advance(seconds: number): void {
    if (!this.#replaying || !this.history) return;
    this.#cursor = (this.#cursor ?? 0) + seconds * 60 * this.#replaySpeed;
    this.#replaying = this.#cursor < this.history.lastFrame;
    this.#changed();
  }

  #onMessage(): void {
    if (this.#recording) return;
    this.problem = this.#link?.endReason ?? this.problem;
    this.#changed();
  }
}
