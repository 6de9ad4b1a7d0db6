import { deadlocksOf } from "./deadlocks.ts";
import { indexOf } from "./handle.ts";
import { FORKED, HOLDING, KEPT, type Warning } from "./records.ts";
import type { World } from "./world.ts";

/** How many frames an outcome may lie uncollected before that is a warning. */
export const PATIENCE = 120;

const RING_NAMES_SHOWN = 6;

const TITLES = new Map([
  ["overrun", "A resume overran the frame"],
  ["never-joined", "A fork has not been joined"],
  ["deadlock", "Coroutines wait for each other"],
  ["stack", "A stack is nearly full"],
  ["never-released", "An awaiter has not been released"],
  ["never-woken", "A parked frame was never woken"],
  ["wake-limit", "Too many wakes or starts in one frame"],
  ["negative-dt", "A frame had a negative length"],
  ["negative-scale", "A time scale was negative"],
  ["never-ran", "A child never ran"],
  ["never-joined", "A fork has not been joined"],
  ["no-period", "A ticker has no period"],
]);

export function titleOf(warning: Warning): string {
  return TITLES.get(warning.kind) ?? warning.kind;
}

const HELD = {
  kind: "never-released",
  message: "It has ended, but its frame still holds the outcome back. Release the frame.",
};
const UNJOINED = {
  kind: "never-joined",
  message: "It has ended, and its outcome still takes up a slot. Join it, or spawn it instead.",
};

/** The items of an `all` are forks, and it keeps each outcome until the last has ended. */
function isOwnerInAll(world: World, index: number): boolean {
  const owner = world.tenant(index)?.owner;
  return Boolean(owner && world.sample(indexOf(owner))?.wait.startsWith("all: "));
}

/** These follow from the slots themselves, so they go away once the outcome is collected. */
function lingeringOutcomes(world: World, oldestFrame: number): Warning[] {
  const found = new Map<string, Warning>();
  for (let index = 0, left = world.counts[KEPT]; left > 0; index++) {
    if (world.state(index) !== KEPT) continue;
    left--;
    const end = world.end(index);
    const frame = (end?.frame ?? oldestFrame) + PATIENCE;
    if (!end || frame > world.summary.frame || !(world.flags(index) & (HOLDING | FORKED))) continue;

    const cause = world.flags(index) & HOLDING ? HELD : UNJOINED;
    if (cause === UNJOINED && isOwnerInAll(world, index)) continue;
    const key = `${cause.kind} ${end.name}`;
    const known = found.get(key);
    if (known) known.count++;
    else found.set(key, { ...cause, id: end.id, coroutine: end.name, frame, count: 1 });
  }
  return [...found.values()];
}

function describeRing(names: string[]): string {
  const more = names.length - RING_NAMES_SHOWN;
  const others = [
    ...names.slice(1, RING_NAMES_SHOWN),
    ...(more > 0 ? [`${more} more in turn`] : []),
  ];
  const chain = [...others, names[0]].join(", which waits for ");
  return `A deadlock: ${names[0]} waits for ${chain}. None can go on until one is stopped.`;
}

/** When the last of a ring's waits began, if that is known, and otherwise the present. */
function frameOfClosing(world: World, ring: number[]): number {
  const beginnings = ring.map((index) => {
    const sample = world.sample(index);
    return (
      (sample && world.isSameWait(sample) ? sample.sinceFrame : undefined) ?? world.summary.frame
    );
  });
  return beginnings.reduce((a, b) => Math.max(a, b));
}

function deadlocks(world: World): Warning[] {
  const found = new Map<string, Warning>();
  for (const ring of deadlocksOf(world)) {
    const first = world.tenant(ring[0]);
    if (!first) continue;
    const message = describeRing(ring.map((index) => world.tenant(index)?.name || "(unnamed)"));
    const frame = frameOfClosing(world, ring);
    const fresh = {
      kind: "deadlock",
      id: first.id,
      coroutine: first.name,
      message,
      frame,
      count: 0,
    };
    const warning = found.get(message) ?? fresh;
    warning.count++;
    found.set(message, warning);
  }
  return [...found.values()];
}

/** Every warning that stands at this moment. `oldestFrame` is when watching began. */
export function warningsOf(world: World, oldestFrame: number): Warning[] {
  const all = [
    ...deadlocks(world),
    ...lingeringOutcomes(world, oldestFrame),
    ...world.warnings.values(),
  ];
  // An order that does not depend on time keeps a repeating warning from jumping about.
  const keyOf = (warning: Warning) => `${warning.kind} ${warning.coroutine}`;
  return all.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
