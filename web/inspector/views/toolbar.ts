import type { Session } from "../session.ts";
import { h, iconButton, setAttribute, setIcon, setText, show, span } from "./dom.ts";
import { formatCount } from "./format.ts";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export interface Files {
  open(file: File): void;
  save(): Blob | null;
}

function download(recording: Blob | null): void {
  if (!recording) return;
  const href = URL.createObjectURL(recording);
  h("a", { href, download: "framewise-trace.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function modeOf(session: Session): string {
  if (session.busy && session.live) return "not responding";
  if (session.holdsOnlyTheView) return "view held";
  if (session.recording) return session.isGrowing ? "following" : "recording";
  if (!session.link) return "ended";
  if (!session.live) return "history";
  return session.paused ? "paused" : "live";
}

/** While frames fly by, what happens between two of them is not worth a flicker. */
function placeInWords({ history, frame, paused }: Session): string {
  if (!history) return "";
  const { summary } = history.at(frame);
  return `${summary.after && paused ? "After frame" : "Frame"} ${formatCount(summary.frame)}`;
}

/** The transport, and the buttons that save and open recordings. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #play = iconButton("pause", "Pause", () => this.#togglePause());
  readonly #back = iconButton("back", "Previous frame", () => this.#stepBack());
  readonly #step = iconButton("step", "Step one frame", () => this.#session.step());
  readonly #scrubber = h("input", { type: "range", "aria-label": "Frame" });
  readonly #frame = span("frame");
  readonly #mode = span("mode");
  readonly #speed = h("select", { "aria-label": "Speed", title: "Speed" });
  readonly #save: HTMLButtonElement;

  constructor(session: Session, files: Files) {
    this.#session = session;
    this.#speed.append(...SPEEDS.map((speed) => h("option", { value: `${speed}` }, `${speed}×`)));
    this.#speed.addEventListener("change", () => session.setSpeed(Number(this.#speed.value)));
    this.#scrubber.addEventListener("input", () => session.seek(this.#scrubber.valueAsNumber));

    const picker = h("input", { type: "file", accept: ".json,application/json", hidden: "" });
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) files.open(picker.files[0]);
      picker.value = "";
    });
    const open = iconButton("open", "Open a recording", () => picker.click());
    this.#save = iconButton("save", "Save a recording", () => download(files.save()));

    this.element = h(
      "div",
      { class: "toolbar", role: "group", "aria-label": "Transport" },
      span("buttons", this.#back, this.#play, this.#step),
      span("position", this.#scrubber, this.#frame, this.#mode),
      span("buttons end", this.#speed, this.#save, open, picker),
    );
  }

  draw(): void {
    const session = this.#session;
    const { history, frame } = session;
    if (session.paused) setIcon(this.#play, "play", "Play");
    else setIcon(this.#play, "pause", "Pause");
    for (const control of [this.#play, this.#back, this.#step, this.#scrubber, this.#save]) {
      control.disabled = !history;
    }
    // A program that is stuck would not hear these, but its history can still be looked through.
    if (session.busy && session.live) this.#play.disabled = this.#step.disabled = true;
    this.#speed.disabled = !history || (session.isGrowing && !session.maySteer);
    this.#drawSpeed(`${session.speed}`);

    setAttribute(this.#scrubber, "min", history?.firstFrame ?? 0);
    setAttribute(this.#scrubber, "max", history?.lastFrame ?? 0);
    this.#scrubber.valueAsNumber = frame;
    setText(this.#frame, placeInWords(session));
    setText(this.#mode, modeOf(session));
    setAttribute(this.#mode, "data-mode", modeOf(session));
    const held = "The program's own loop goes on. Only this view stands still.";
    setAttribute(this.#mode, "title", session.holdsOnlyTheView ? held : undefined);
    show(this.#mode, history);
  }

  /** Only a change is written, lest a choice be undone before the runner has confirmed it. */
  #drawSpeed(speed: string): void {
    if (this.#speed.dataset.speed === speed) return;
    this.#speed.dataset.speed = this.#speed.value = speed;
  }

  #togglePause(): void {
    if (this.#session.paused) this.#session.play();
    else this.#session.pause();
  }

  #stepBack(): void {
    this.#session.seek(this.#session.frame - 1);
  }
}
