// Only for stored recordings that have no "deadlocks" event. A runner finds its own deadlocks
// (lib/standard/debug/deadlock.c), and a recording lists them. Older files give only the one
// coroutine that each awaits or joins, so they can show no cycle that leads through an `all`.
import { FREE } from "./records.ts";
import type { World } from "./world.ts";

/** The slot of the coroutine that this one awaits or joins, or -1. */
function awaitedBy(world: World, index: number): number {
  return world.state(index) === FREE ? -1 : world.link(index);
}

/** Each ring of coroutines that wait for one another, as slots, beginning with the lowest. */
export function deadlocksInOldRecording(world: World): number[][] {
  const rings: number[][] = [];
  // Which walk reached each slot, from 1. A walk that meets its own trail has gone round a ring.
  const walks = new Uint32Array(world.slots);
  for (let first = 0; first < world.slots; first++) {
    let index = first;
    for (; index >= 0 && !walks[index]; index = awaitedBy(world, index)) walks[index] = first + 1;
    if (index < 0 || walks[index] !== first + 1) continue;
    const ring = [index];
    for (let next = world.link(index); next !== index; next = world.link(next)) ring.push(next);
    const lowest = ring.indexOf(ring.reduce((a, b) => Math.min(a, b)));
    rings.push([...ring.slice(lowest), ...ring.slice(0, lowest)]);
  }
  return rings;
}
