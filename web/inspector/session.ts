import { Link } from "./live/link.ts";
import type { Control } from "./live/protocol.ts";
import type { Id } from "./model/handle.ts";
import { HeldHistory } from "./model/held-history.ts";
import type { History } from "./model/history.ts";
import { subjectOf, waitPlaceOf } from "./model/subject.ts";
import type { FrameChange, WaitPlace } from "./types.ts";

/** What is known of the program that writes a followed file. "ahead": there is more to read. */
export type Writer = "writing" | "silent" | "unknown" | "ahead";

export interface Recording {
  name: string;
  history?: History;
  writer?: Writer;
}

/** Each element's session, for the page of `framewise inspect`. The package does not export it. */
export const sessions = new WeakMap<object, Session>();

/** What the inspector is showing, and everything that its controls can do to that. */
export class Session {
  selection?: Id;
  /** A problem to show until it is dismissed. */
  problem?: string;
  /** Why the view has not moved. It goes once the view does. */
  notice?: string;

  readonly #changed: () => void;
  #link?: Link;
  #followed?: Recording;
  /** While a recording is open it hides those two, which go on in the background. */
  #opened?: Recording;
  /** A place in the history, possibly between two frames. Without one, the newest frame shows. */
  #cursor?: number;
  /** With a cursor, a growing history is shown as it was, or its trimming would move the view. */
  #frozen?: HeldHistory;
  /** "overruled": the program's own loop has ignored the pause, so the view is held instead. */
  #pause?: "asked" | "obeyed" | "overruled";
  #isBusy = false;
  #replaying = false;
  #replaySpeed = 1;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get recording(): Recording | undefined {
    return this.#opened ?? this.#followed;
  }

  get mayCloseRecording(): boolean {
    return Boolean(this.#opened);
  }

  get history(): History | undefined {
    return this.#frozen?.history ?? this.#source;
  }

  get #source(): History | undefined {
    return (this.recording ?? this.#link)?.history;
  }

  /** The link to the runner on show, for as long as that runner exists. */
  get link(): Link | undefined {
    return this.recording || this.#link?.ended ? undefined : this.#link;
  }

  /** Whether the runner on show is known to be stuck, and so to hear no order. */
  get busy(): boolean {
    return this.#isBusy && Boolean(this.link);
  }

  get maySteer(): boolean {
    return Boolean(this.link?.pace.steerable) && !this.busy;
  }

  get isGrowing(): boolean {
    const { writer, history } = this.recording ?? {};
    return Boolean(this.link) || (writer === "writing" && history?.ending === "cut");
  }

  /** The frame on show. */
  get frame(): number {
    const { firstFrame = 0, lastFrame = 0, lastRunFrame = 0 } = this.history ?? {};
    // A recording tends to end with its runner destroyed, which is not what anyone opens it for.
    const newest = this.recording ? lastRunFrame : lastFrame;
    return Math.min(Math.max(Math.floor(this.#cursor ?? newest), firstFrame), lastFrame);
  }

  /** Whether what is on show is the runner as it is now. */
  get live(): boolean {
    const [shown, source] = [this.history, this.#source];
    const isCurrent = shown?.records.at(-1) === source?.records.at(-1);
    return Boolean(this.link) && isCurrent && this.frame === source?.lastFrame;
  }

  get frameOnShow(): FrameChange | undefined {
    const { history, frame } = this;
    if (!history) return undefined;
    const past = frame < (this.#source?.lastFrame ?? 0);
    return { frame: history.at(frame).summary.frame, past, recording: Boolean(this.recording) };
  }

  get paused(): boolean {
    if (!this.isGrowing) return !this.#replaying;
    return this.#cursor !== undefined || Boolean(this.link?.pace.paused);
  }

  /** The view stands still, while a program that the inspector cannot pause goes on. */
  get holdsOnlyTheView(): boolean {
    return this.isGrowing && this.#cursor !== undefined && !this.link?.pace.steerable;
  }

  get selectedPlace(): WaitPlace | undefined {
    const { history, selection } = this;
    if (!history || !selection) return undefined;
    const world = history.at(this.frame);
    return waitPlaceOf(subjectOf(history, world, selection), world);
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
    this.#reviewHold();
    this.#changed();
  }

  /** Tells the runner whether anybody is watching. */
  setWatching(watching: boolean): void {
    this.#link?.send({ type: watching ? "attach" : "detach" });
    if (watching || !this.link) return;
    // The runner takes back any pause, and its history will begin again.
    this.#release();
    this.#pause = undefined;
  }

  setBusy(busy: boolean): void {
    this.#isBusy = busy;
    this.#changed();
  }

  showRecording(recording: Recording | undefined): void {
    this.#opened = recording;
    this.problem = undefined;
    this.#startAfresh();
    this.#changed();
  }

  /** Shows the latest state of a file that is being followed. */
  follow(recording: Recording): void {
    const isAnotherRun = recording.history !== this.#followed?.history;
    this.#followed = recording;
    if (this.#opened) return;
    if (isAnotherRun) this.#startAfresh();
    this.#reviewHold();
    this.#changed();
  }

  report(problem: string | undefined): void {
    this.problem = problem;
    this.#changed();
  }

  dismissNotice(): void {
    this.notice = undefined;
    this.#changed();
  }

  select(id: Id | undefined): void {
    this.selection = id;
    this.#changed();
  }

  control(control: Control, id = this.selection): void {
    if (!id || !this.link || this.busy) return;
    this.link.send({ type: "control", control, id });
    this.#release();
  }

  pause(): void {
    this.#replaying = false;
    if (this.maySteer) {
      this.#pause ??= "asked";
      this.link?.send({ type: "pause" });
    } else {
      this.#hold(this.frame);
    }
    this.#changed();
  }

  play(): void {
    const { frame } = this;
    this.#release();
    this.#pause = undefined;
    this.link?.send({ type: "play" });
    if (!this.isGrowing && this.history) {
      this.#cursor = frame < this.history.lastRunFrame ? frame : this.history.firstFrame;
      this.#replaying = true;
    }
    this.#changed();
  }

  /** Shows the next frame, which the runner first has to run if the history ends here. */
  step(): void {
    if (this.live && this.maySteer) {
      this.#release();
      this.pause();
      this.link?.send({ type: "step" });
      return;
    }
    const shown = this.history?.at(this.frame).summary;
    if (!shown) return;
    this.seek(shown.frame + 1);
    const hasMoved = this.history?.at(this.frame).summary !== shown;
    if (hasMoved || shown.frame >= (this.#source?.lastRunFrame ?? 0)) return;
    this.notice =
      "The frames after this one were dropped while the view was held. Play goes to the present.";
  }

  seek(frame: number): void {
    this.pause();
    // The view is now where the user has put it, whatever becomes of the program's loop.
    if (this.#pause === "overruled") this.#pause = undefined;
    this.notice = undefined;
    this.#hold(frame);
    if (this.live && this.link?.pace.steerable) this.#release();
  }

  setSpeed(speed: number): void {
    if (this.link) this.link.send({ type: "speed", speed });
    else this.#replaySpeed = speed;
    this.#changed();
  }

  /** Moves a replay on by some real time, at 60 frames a second. */
  advance(seconds: number): void {
    if (!this.#replaying || !this.history) return;
    const last = this.history.lastRunFrame;
    this.#cursor = Math.min((this.#cursor ?? 0) + seconds * 60 * this.#replaySpeed, last);
    this.#replaying = this.#cursor < last;
    this.#changed();
  }

  #startAfresh(): void {
    this.#release();
    this.selection = this.#pause = undefined;
  }

  #hold(frame: number): void {
    this.#freeze();
    this.#frozen?.extendTo(frame);
    this.#cursor = Math.min(frame, this.history?.lastFrame ?? 0);
  }

  #freeze(): void {
    const source = this.#source;
    if (!source) return;
    if (this.isGrowing) this.#frozen ??= new HeldHistory(source);
    this.#frozen?.follow(source);
  }

  #release(): void {
    this.#cursor = this.#frozen = this.notice = undefined;
    this.#replaying = false;
  }

  /** Keeps the view still as its source begins to grow, and thaws it once that has stopped. */
  #reviewHold(): void {
    if (this.#cursor === undefined) return;
    if (this.isGrowing) {
      this.#replaying = false;
      this.#freeze();
    } else if ((this.#source?.firstFrame ?? 0) <= this.frame) {
      this.#frozen = undefined;
    }
  }

  #reviewPause({ pace }: Link): void {
    if (!this.#pause) return;
    if (!pace.steerable) {
      if (this.#cursor !== undefined) return;
      this.#pause = "overruled";
      this.#hold(this.frame);
    } else if (pace.paused) {
      if (this.#pause === "overruled") this.#release();
      this.#pause = "obeyed";
    } else if (this.#pause !== "asked") {
      this.#pause = undefined; // The program has played on of its own accord.
    }
  }

  #onMessage(): void {
    if (this.recording) return;
    if (this.link) this.#reviewPause(this.link);
    this.#reviewHold();
    this.problem = this.#link?.endReason ?? this.problem;
    this.#changed();
  }
}
