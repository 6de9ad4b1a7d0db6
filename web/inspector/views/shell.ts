import { warningsOf } from "../model/warnings.ts";
import type { Recording, Session } from "../session.ts";
import { styleSheet } from "../styles/index.ts";
import { Decoder } from "./decoder.ts";
import { Details } from "./details.ts";
import { h, iconButton, show, showText, span } from "./dom.ts";
import { formatCount } from "./format.ts";
import { Palette } from "./palette.ts";
import { SlotMap } from "./slot-map.ts";
import { StatusBar } from "./status-bar.ts";
import { Tabs } from "./tabs.ts";
import { Timeline } from "./timeline.ts";
import { type Files, Toolbar } from "./toolbar.ts";
import { Tree } from "./tree.ts";
import type { Scene, View, ViewContext } from "./view.ts";
import { Warnings } from "./warnings.ts";

/** A line of text across the top, with a button that closes it. */
class Banner {
  readonly element: HTMLElement;
  readonly close: HTMLElement;
  readonly #file = h("code");
  readonly #text = span("text");

  constructor(kind: "alert" | "note" | "notice", closeLabel: string, close: () => void) {
    const role = kind === "notice" ? "status" : kind;
    this.close = iconButton("close", closeLabel, close);
    const words = h("span", { role }, this.#file, " ", this.#text);
    this.element = h("div", { class: `banner ${kind}` }, words, this.close);
  }

  draw(text: string | undefined, file?: string): void {
    show(this.element, text ?? file);
    showText(this.#file, file);
    showText(this.#text, text);
  }
}

function noteOn({ history, writer = "silent" }: Recording): string | undefined {
  if (writer === "ahead") return "Reading on to its latest frames…";
  if (!history) return "It has no whole frame yet.";
  const end = `after frame ${formatCount(history.lastRunFrame)}`;
  if (history.ending === "limit") return `It reached its max_bytes ${end}, and has nothing later.`;
  if (history.ending !== "cut" || writer !== "silent") return undefined;
  return `It stops ${end}, and was not closed. Its program has crashed, been killed, or finished no frame since.`;
}

/** Lays the views out in the element's shadow root, and draws them. */
export class Shell {
  readonly #session: Session;
  readonly #toolbar: Toolbar;
  readonly #problem: Banner;
  readonly #recording: Banner;
  readonly #notice: Banner;
  readonly #views: View[];
  readonly #body: HTMLElement;
  readonly #warningCount = span("count");
  readonly #idle = h(
    "p",
    { class: "empty" },
    h("strong", {}, "Nothing to inspect yet"),
    "A runner's slots appear here once it is attached. You can also open a recording, or drop one here.",
  );

  constructor(root: ShadowRoot, session: Session, host: Files & { redraw(): void }) {
    this.#session = session;
    this.#toolbar = new Toolbar(session, host);
    this.#problem = new Banner("alert", "Dismiss", () => session.report(undefined));
    this.#notice = new Banner("notice", "Dismiss", () => session.dismissNotice());
    this.#recording = new Banner("note", "Close the recording", () =>
      session.showRecording(undefined),
    );

    const context = { session, redraw: host.redraw, palette: new Palette(host.redraw) };
    const tabs = this.#makeTabs(context);
    const side = [new Details(context), new Decoder(context)];
    const status = new StatusBar();
    this.#views = [tabs, ...side, status];
    const aside = h("div", { class: "side" }, ...side.map((view) => view.element));
    this.#body = h("div", { class: "body" }, tabs.element, aside, status.element);

    const parts = [this.#toolbar, this.#recording, this.#problem, this.#notice, context.palette];
    const shell = h(
      "div",
      { class: "shell" },
      ...parts.map((part) => part.element),
      this.#idle,
      this.#body,
    );
    acceptDrops(shell, host);
    root.adoptedStyleSheets = [styleSheet()];
    root.append(shell);
    this.draw();
  }

  draw(): void {
    const { history, frame, selection, problem, notice, recording, link } = this.#session;
    this.#toolbar.draw();
    this.#problem.draw(problem);
    this.#notice.draw(notice);
    this.#recording.draw(recording && noteOn(recording), recording?.name);
    show(this.#recording.close, this.#session.mayCloseRecording);
    show(this.#idle, !history);
    show(this.#body, history);
    if (!history) return;

    const world = history.at(frame);
    const warnings = warningsOf(world, history.originFrame);
    const scene: Scene = { history, world, selection, warnings, onShow: [] };
    for (const view of this.#views) view.draw(scene);
    showText(this.#warningCount, warnings.length ? formatCount(warnings.length) : undefined);
    link?.focus(world.summary.partial ? scene.onShow : []);
  }

  #makeTabs(context: ViewContext): Tabs {
    const tabs = [
      { label: ["Slots"], view: new SlotMap(context) },
      { label: ["Timeline"], view: new Timeline(context) },
      { label: ["Tree"], view: new Tree(context) },
      { label: ["Warnings ", this.#warningCount], view: new Warnings(context) },
    ];
    return new Tabs(tabs, context.redraw);
  }
}

function acceptDrops(target: HTMLElement, files: Files): void {
  target.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  target.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    files.open(file);
  });
}
