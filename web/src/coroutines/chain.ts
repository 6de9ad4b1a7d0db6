// The chain of coroutines that an error has ended. Each failed coroutine keeps a `Failing`, which
// points to that of the coroutine from which it had the same error.
import type { Place } from "../base/places.ts";

/** One of the coroutines that an error has passed through. Only `debug` finds the places. */
export interface ChainLink {
  /** The coroutine's name. */
  readonly name: string;
  /** The wait at which the error was thrown into it, or else its line that made the error. */
  readonly at: Place | null;
  /** The latest of its waits whose place is known. */
  readonly after: Place | null;
  /** Where it was started. */
  readonly startedAt: Place | null;
}

/** @internal */
export interface Failing {
  readonly error: unknown;
  readonly link: ChainLink;
  readonly from?: Failing;
}

/** The most links that a printed chain shows before its last. */
const MOST_PRINTED = 12;

/** @internal */
export function linkFor(name: string, at?: Place, after?: Place, startedAt?: Place): ChainLink {
  return { name, at: at ?? null, after: after ?? null, startedAt: startedAt ?? null };
}

/**
 * The links, from the coroutine that threw to the last that it ended.
 * @internal
 */
export function chainOf(last: Failing | undefined): ChainLink[] {
  const links = [];
  for (let each = last; each; each = each.from) links.push(each.link);
  return links.reverse();
}

function describeLink({ name, at, after, startedAt }: ChainLink): string {
  const place = at ?? after ?? startedAt;
  const how = at ? "" : after ? "after " : "started at ";
  return place ? `${name} (${how}${place.file}:${place.line})` : name;
}

/**
 * Such as "load (game.js:3) <- level (game.js:9)".
 * @internal
 */
export function describeChain(chain: ChainLink[]): string {
  const texts = chain.map(describeLink);
  if (texts.length > MOST_PRINTED + 2)
    texts.splice(MOST_PRINTED, Infinity, "...", ...texts.slice(-1));
  return texts.join(" <- ");
}
