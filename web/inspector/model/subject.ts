import { type Id, idOf, indexOf } from "./handle.ts";
import type { History } from "./history.ts";
import { type End, type Noted, ROOT_SCOPE, type Sample, type Start } from "./records.ts";
import type { World } from "./world.ts";

/** All that is known of one coroutine at one moment. */
export interface Subject {
  start?: Start;
  /** Only while it has not ended. */
  sample?: Sample;
  end?: End;
  awaiting?: Id;
}

/** Nothing is known of one that has yet to start, or that ended before the history begins. */
export function subjectOf(history: History, world: World, id: Id): Subject {
  if (!world.holds(id)) {
    const life = history.lifeOf(id);
    return (life.end?.frame ?? Number.POSITIVE_INFINITY) <= world.summary.frame ? life : {};
  }
  const index = indexOf(id);
  const [start, end, link] = [world.tenant(index), world.end(index), world.link(index)];
  if (end) return { start, end };
  const awaiting = link < 0 ? undefined : idOf(link, world.generation(link));
  return { start, sample: world.sample(index), awaiting };
}

/** Where it waits, or was waiting when it was stopped, if that is known for certain. */
export function waitPlaceOf({ sample, end }: Subject, world: World) {
  const { file, line }: Noted = end ?? (sample && world.isSameWait(sample) ? sample : {});
  return file !== undefined && line !== undefined ? { file, line } : undefined;
}

/** The nearest paused scope around a coroutine that has not ended. */
export function pausingScopeOf({ start, end }: Subject, world: World): Id | undefined {
  if (!start || end) return undefined;
  return [...world.scopesAround(start.scope ?? ROOT_SCOPE)].find((id) => world.scope(id)?.paused);
}
