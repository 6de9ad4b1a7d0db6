import type { Control } from "../live/protocol.ts";
import { type Id, indexOf, labelOf } from "../model/handle.ts";
import { ROOT_SCOPE, runsIn, STATES } from "../model/records.ts";
import { pausingScopeOf, type Subject, subjectOf, waitPlaceOf } from "../model/subject.ts";
import type { World } from "../model/world.ts";
import type { Session } from "../session.ts";
import { button, h, setAttribute, setText, show, showText, span } from "./dom.ts";
import {
  asSeenIn,
  formatBytes,
  formatCount,
  formatName,
  formatSkip,
  formatTime,
  formatWait,
  scopeName,
} from "./format.ts";
import { HandleLink } from "./handle-link.ts";
import type { Scene, View, ViewContext } from "./view.ts";

/** One row of the details: a text, or a link to another coroutine. Undefined hides the row. */
type Fact = (subject: Subject, world: World) => string | { id: Id } | undefined;

interface Toggle {
  label: string;
  order?: [Control, Id];
}

const linkTo = (id: Id | undefined) => (id ? { id } : undefined);
const atFrame = (frame?: number) =>
  frame === undefined ? "before recording began" : `frame ${formatCount(frame)}`;

function stackUse({ start, sample, end }: Subject): string | undefined {
  if (!start) return undefined;
  if (!start.stackSize) return "none";
  const used = (end ?? sample)?.stackUsed;
  if (used === undefined) return formatBytes(start.stackSize);
  const percent = Math.round((100 * used) / start.stackSize);
  return `${formatBytes(used)} of ${formatBytes(start.stackSize)} (${percent}%)`;
}

function timeSpent({ start, sample, end }: Subject): string | undefined {
  const spent = (end ?? sample)?.spent;
  const isPart = start && start.frame === undefined;
  return spent === undefined ? spent : formatTime(spent) + (isPart ? " since recording began" : "");
}

function turnInFrame({ start, end }: Subject, world: World): string | undefined {
  if (!start || (end && end.frame !== world.summary.frame)) return undefined;
  const runs = end ? (end.runs ?? 0) : runsIn(world.flags(start.index));
  if (runs > 1) return `ran ${formatCount(runs)} times`;
  if (end) return undefined;
  if (!runs) return "did not run";
  const turn = world.resumes.findIndex(({ id }) => id === start.id) + 1;
  return turn ? `resume ${turn} of ${formatCount(world.update?.resumes ?? turn)}` : "ran";
}

/** The latest skip, in the coroutine's lifetime, of its scope or one around it. */
function latestSkip({ start, end }: Subject, world: World): string | undefined {
  if (!start) return undefined;
  const around = world.scopesAround(start.scope ?? ROOT_SCOPE);
  const skip = [...world.skips.values()].findLast(
    ({ id, time, duration }) =>
      around.has(id) && start.time <= time + duration && (!end || end.time >= time),
  );
  return skip && formatSkip(skip);
}

function waitsFor({ sample }: Subject, world: World): string | undefined {
  if (!sample || !world.isWoken(sample)) return formatWait(world, sample);
  return STATES[world.state(sample.index)] === "paused" ? "the end of a pause" : "its turn";
}

function lineOf(subject: Subject, world: World): string | undefined {
  const place = waitPlaceOf(subject, world);
  if (place) return `${place.file}:${place.line}`;
  const { sample } = subject;
  return sample?.line ? asSeenIn(sample, `${sample.file}:${sample.line}`) : undefined;
}

function timeWaited({ sample }: Subject, world: World): string | undefined {
  if (sample?.sinceFrame === undefined || !world.isSameWait(sample)) return undefined;
  const waited = Math.max((world.summary.gameTime ?? 0) - (sample.sinceTime ?? 0), 0);
  return `${(waited / 1e6).toFixed(2)} s, since ${atFrame(sample.sinceFrame)}`;
}

function pauser({ sample }: Subject, world: World): ReturnType<Fact> {
  if (!sample?.pausedBy || STATES[world.state(sample.index)] !== "paused") return undefined;
  const itself = sample.pausedBy === sample.id ? "itself" : undefined;
  if (world.isCurrent(sample)) return itself ?? linkTo(sample.pausedBy);
  return asSeenIn(sample, itself ?? labelOf(sample.pausedBy));
}

function pausingScope(subject: Subject, world: World): string | undefined {
  const scope = pausingScopeOf(subject, world);
  return scope && scopeName(world, scope);
}

/** What the first button says and does. It can lift a coroutine's pause, but not a scope's. */
function toggleFor(id: Id, subject: Subject, world: World): Toggle {
  const pausedBy = subject.sample?.pausedBy;
  if (STATES[world.state(indexOf(id))] !== "paused")
    return { label: "Pause coroutine", order: ["pause", id] };
  const isScopePaused = pausingScopeOf(subject, world);
  if (!pausedBy) return { label: isScopePaused ? "Its scope is paused" : "Resume coroutine" };
  const label = pausedBy === id ? "Resume coroutine" : "Resume its owner";
  return { label, order: ["resume", pausedBy] };
}

const FACTS: Record<string, Fact> = {
  "Waits for": waitsFor,
  "Woken by": ({ sample }, world) => (sample && world.isWoken(sample) ? sample.wait : undefined),
  Awaits: ({ awaiting }) => linkTo(awaiting),
  Line: lineOf,
  "Has waited": timeWaited,
  "Paused by": pauser,
  "Paused scope": pausingScope,
  Result: ({ end }) => (end?.status === "done" ? (end.outcome ?? "none") : undefined),
  Error: ({ end }) => (end?.status === "failed" ? end.outcome : undefined),
  "This frame": turnInFrame,
  Skipped: latestSkip,
  Resumes: ({ sample, end = sample }) => end && formatCount(end.resumes),
  "Time spent": timeSpent,
  Stack: stackUse,
  "Frame type": ({ start }) => start?.type || undefined,
  Scope: ({ start }, world) =>
    start && scopeName(world, start.scope ?? ROOT_SCOPE, start.scopeName),
  Owner: ({ start }) => linkTo(start?.owner),
  "Started by": ({ start }) => linkTo(start?.parent === start?.owner ? undefined : start?.parent),
  "Started at": ({ start }) => (start?.line ? `${start.file}:${start.line}` : undefined),
  Started: ({ start }) => start && atFrame(start.frame),
  Ended: ({ end }) => end && atFrame(end.frame),
};

function staleness({ sample, end }: Subject, world: World): string | undefined {
  if (end || (sample && world.isCurrent(sample))) return undefined;
  return sample
    ? `Its wait and totals were last sampled in ${atFrame(sample.frame)}.`
    : "Not sampled yet.";
}

function emptyHint(selection: Id | undefined): string {
  return selection
    ? `Nothing is known of ${labelOf(selection)} at this frame.`
    : "Select a slot to see what its coroutine waits for, and what it costs.";
}

class FactRow {
  readonly element: HTMLElement;
  readonly #text = span("value");
  readonly #link: HandleLink;

  constructor(session: Session, term: string) {
    this.#link = new HandleLink(session);
    this.element = h("div", {}, h("dt", {}, term), h("dd", {}, this.#text, this.#link.element));
  }

  draw(scene: Scene, value: ReturnType<Fact>): void {
    show(this.element, value);
    showText(this.#text, typeof value === "string" ? value : undefined);
    show(this.#link.element, typeof value === "object");
    if (typeof value === "object") this.#link.draw(scene, value.id);
  }
}

/** The selected coroutine, with buttons to pause and stop it. */
export class Details implements View {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #name = h("strong", { class: "name" });
  readonly #label = span("label");
  readonly #state = span("state");
  readonly #pause = button("plain", () => this.#order && this.#session.control(...this.#order));
  readonly #stop = button("plain danger", () => this.#session.control("stop"), "Stop coroutine");
  readonly #actions = h("div", { class: "actions" }, this.#pause, this.#stop);
  readonly #body: HTMLElement;
  readonly #hint = h("p", { class: "hint" });
  readonly #rows: [Fact, FactRow][];
  #order: Toggle["order"];

  constructor({ session }: ViewContext) {
    this.#session = session;
    this.#rows = Object.entries(FACTS).map(([term, fact]) => [fact, new FactRow(session, term)]);
    const title = h("div", { class: "title" }, this.#name, this.#label, this.#state);
    const facts = h("dl", {}, ...this.#rows.map(([, row]) => row.element));
    this.#body = h("div", {}, title, this.#actions, facts);
    const attributes = { class: "details", role: "group", "aria-label": "Details" };
    this.element = h("div", attributes, this.#body, this.#hint);
  }

  draw(scene: Scene): void {
    const { history, world, selection, onShow } = scene;
    const subject = selection ? subjectOf(history, world, selection) : {};
    const known = subject.start ?? subject.end;
    show(this.#body, known);
    showText(this.#hint, known ? staleness(subject, world) : emptyHint(selection));
    if (!known) return;

    const state = subject.end?.status ?? STATES[world.state(indexOf(known.id))];
    setText(this.#name, formatName(known.name));
    setText(this.#label, labelOf(known.id));
    setText(this.#state, state);
    setAttribute(this.#state, "data-look", state);
    for (const [fact, row] of this.#rows) row.draw(scene, fact(subject, world));

    const { label, order } = toggleFor(known.id, subject, world);
    this.#order = order;
    setText(this.#pause, label);
    show(this.#actions, this.#session.link && !subject.end);
    const mayAct = this.#session.live && !this.#session.busy;
    this.#stop.disabled = !mayAct;
    this.#pause.disabled = !mayAct || !order;
    if (!subject.end) onShow.push(known.id);
  }
}
