import { idOf, labelOf } from "../model/handle.ts";
import { ROOT_SCOPE, runsIn, STATES } from "../model/records.ts";
import type { ScopeNode, TreeRow } from "../model/tree.ts";
import type { World } from "../model/world.ts";
import { h, setAttribute, setText, span } from "./dom.ts";
import { counted, formatName, formatRuns, formatSkip, formatWait, scopeName } from "./format.ts";
import { lookOf } from "./slot-look.ts";

/** Deeper rows are indented no further, or a long await chain would leave the panel. */
const MAX_INDENT = 12;

/** What a coroutine is doing, in a few words. */
function activityOf(world: World, index: number): string {
  const state = STATES[world.state(index)];
  const end = world.end(index);
  if (end) return `${end.status}, outcome kept`;
  const awaited = world.link(index) >= 0 ? world.tenant(world.link(index)) : undefined;
  const sample = world.sample(index);
  const wait = awaited
    ? `awaits ${formatName(awaited.name)} ${labelOf(awaited.id)}`
    : formatWait(world, sample);
  if (!wait || state === "ready") return state;
  if (sample && world.isWoken(sample)) return `${state}, woken by ${sample.wait}`;
  return state === "waiting" ? wait : `${state}: ${wait}`;
}

export class TreeRowView {
  readonly #name = span("name");
  readonly #label = span("label");
  readonly #activity = span("activity");
  readonly element = h(
    "div",
    { class: "branch" },
    span("twisty"),
    span("state"),
    this.#name,
    this.#label,
    this.#activity,
  );

  draw(world: World, { node, depth, hasChildren }: TreeRow, folded: boolean): void {
    setAttribute(this.element, "aria-level", depth + 1);
    setAttribute(this.element, "aria-expanded", hasChildren ? !folded : undefined);
    this.element.style.setProperty("--depth", `${Math.min(depth, MAX_INDENT)}`);
    if (typeof node === "number") this.#drawCoroutine(world, node);
    else this.#drawScope(world, node);
  }

  #drawCoroutine(world: World, index: number): void {
    setAttribute(this.element, "data-look", lookOf(world.state(index), world.flags(index)));
    setText(this.#name, world.isOccupied(index) ? formatName(world.tenant(index)?.name) : "");
    setText(this.#label, labelOf(idOf(index, world.generation(index))));
    const runs = runsIn(world.flags(index));
    const repeats = runs > 1 ? `${formatRuns(runs)} · ` : "";
    setText(this.#activity, repeats + activityOf(world, index));
  }

  #drawScope(world: World, { id, members, formerName }: ScopeNode): void {
    const { paused = false, timeScale = 1 } = world.scope(id) ?? {};
    const skip = world.skipOf(id);
    const notes = [
      paused && "paused",
      timeScale !== 1 && `time × ${timeScale}`,
      skip && `skipped ${formatSkip(skip)}`,
    ];
    setAttribute(this.element, "data-look", "scope");
    setText(this.#name, scopeName(world, id, formerName));
    setText(this.#label, id !== ROOT_SCOPE && (world.scope(id)?.name ?? formerName) ? "scope" : "");
    setText(this.#activity, [...notes.filter(Boolean), counted(members, "coroutine")].join(" · "));
  }
}
