import { generationOf, type Id, indexOf } from "./handle.ts";
import { KEPT, RETIRED } from "./records.ts";
import type { World } from "./world.ts";

export interface Verdict {
  word: "live" | "kept" | "stale" | "none" | "unissued";
  reason: string;
}

/** Looks a handle up as the runner does, with an index and a compare, and says how that went. */
export function judgeHandle(world: World, id: Id): Verdict {
  const [index, generation] = [indexOf(id), generationOf(id)];
  const slot = `Slot ${index}`;
  if (generation === 0) {
    return { word: "none", reason: "Generations begin at 1, so this never names a coroutine." };
  }
  if (index >= world.slots) return { word: "unissued", reason: `There is no slot ${index} yet.` };
  if (world.state(index) === RETIRED) {
    return { word: "stale", reason: `${slot} has used up its generations, and is retired.` };
  }

  const current = world.generation(index);
  if (generation < current) {
    const now = world.isOccupied(index) ? "has been reused" : "has been freed";
    return {
      word: "stale",
      reason: `${slot} ${now}: it is at generation ${current}, not ${generation}.`,
    };
  }
  if (generation > current) {
    return { word: "unissued", reason: `${slot} has only reached generation ${current}.` };
  }
  if (!world.isOccupied(index)) {
    return { word: "unissued", reason: `${slot} is free. Its next coroutine gets this handle.` };
  }
  const match = `${slot} is at generation ${current} too`;
  return world.state(index) === KEPT
    ? { word: "kept", reason: `${match}. The coroutine has ended, and its outcome is kept.` }
    : { word: "live", reason: `${match}, so the handle reaches its coroutine.` };
}
