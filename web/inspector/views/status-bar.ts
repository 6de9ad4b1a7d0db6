import { FREE, KEPT, STATES } from "../model/records.ts";
import { h, showText, span } from "./dom.ts";
import { counted, formatCount, formatSkip, formatTime, scopeName } from "./format.ts";
import type { Scene, View } from "./view.ts";

const STAGED = STATES.indexOf("staged");

const unlessZero = (count: number, text: string) =>
  count ? `${formatCount(count)} ${text}` : undefined;

/** Each figure has a class, and is left out when it has nothing to say. */
const FIGURES: [string, (scene: Scene) => string | undefined][] = [
  ["running", ({ world }) => `${formatCount(world.summary.running)} running`],
  ["kept", ({ world }) => unlessZero(world.counts[KEPT], "kept")],
  ["free", ({ world }) => `${formatCount(world.counts[FREE])} free`],
  ["capacity", capacity],
  ["staged", ({ world }) => unlessZero(world.counts[STAGED], "staged")],
  ["skipped", skipped],
  ["dropped", dropped],
  ["update", ({ world: { update } }) => update && `update ${formatTime(update.duration)}`],
];

function capacity({ world: { summary, growth } }: Scene): string {
  const slots = counted(summary.capacity, "slot");
  return growth
    ? `${slots}, up from ${formatCount(growth.from)} in frame ${formatCount(growth.frame)}`
    : slots;
}

function skipped({ world }: Scene): string | undefined {
  const skip = [...world.skips.values()].at(-1);
  return skip && `${scopeName(world, skip.id, skip.name)} skipped ${formatSkip(skip)}`;
}

function dropped({ world, history: { droppedFrames } }: Scene): string | undefined {
  const parts = [
    world.dropped && counted(world.dropped, "event"),
    droppedFrames.before && counted(droppedFrames.before, "earlier frame"),
    droppedFrames.after && counted(droppedFrames.after, "later frame"),
  ].filter(Boolean);
  return parts.length ? `dropped: ${parts.join(", ")}` : undefined;
}

export class StatusBar implements View {
  readonly element = h("div", { class: "status" }, ...FIGURES.map(([name]) => span(name)));

  draw(scene: Scene): void {
    for (const [i, [, figure]] of FIGURES.entries())
      showText(this.element.children[i], figure(scene));
  }
}
