// The warnings that apply at one moment: those that were recorded, and those that the slots imply.
import { deadlocksInOldRecording } from "./old-deadlocks.ts";
import { HOLDING, KEPT, type Warning } from "./records.ts";
import type { World } from "./world.ts";

/** How many frames a custom frame may hold its outcome back before that is a warning. */
export const PATIENCE = 120;

const RING_NAMES_SHOWN = 6;

const TITLES = new Map([
  ["overrun", "A resume overran the frame"],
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

/** Custom frames that have held an outcome too long. The warning goes once they release it. */
function heldOutcomes(world: World, oldestFrame: number): Warning[] {
  const found = new Map<string, Warning>();
  for (let index = 0, left = world.counts[KEPT]; left > 0; index++) {
    if (world.state(index) !== KEPT) continue;
    left--;
    const end = world.end(index);
    const frame = (end?.frame ?? oldestFrame) + PATIENCE;
    if (!end || frame > world.summary.frame || !(world.flags(index) & HOLDING)) continue;

    const known = found.get(end.name);
    if (known) known.count++;
    else found.set(end.name, { ...HELD, id: end.id, coroutine: end.name, frame, count: 1 });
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

/** The frame in which the last wait of a cycle began. If that is unknown, the present frame. */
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
  for (const ring of world.deadlocks ?? deadlocksInOldRecording(world)) {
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
    ...heldOutcomes(world, oldestFrame),
    ...world.warnings.values(),
  ];
  // An order that does not depend on time keeps a repeating warning from jumping about.
  const keyOf = (warning: Warning) => `${warning.kind} ${warning.coroutine}`;
  return all.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
