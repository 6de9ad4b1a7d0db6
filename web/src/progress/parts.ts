// What a script has done, as a tree of named parts. A `Part` is what is remembered, and a `Run` is
// one time that the script is in it. Each coroutine knows its nearest `Run`, and reaches the parts
// inside that through it. The rules on names are all here.
import { describe } from "../base/values.ts";
import type { InPart } from "../coroutines/records.ts";
import type { Countdown } from "./countdown.ts";

/** How many parts may lie one inside another. */
export const MAX_DEPTH = 64;

/** How a part has finished: with the text of its result, or the message of its `TimeoutError`. */
export type Ending = { readonly result: string } | { readonly timedOut: string };

export type Parts = Map<string, Part>;

export interface Part {
  /** The parts inside it. */
  parts?: Parts;
  ending?: Ending;
  countdown?: Countdown;
  isRunning?: boolean;
  /** The run of its parent in which the script was last given its ending. */
  passedIn?: Run;
}

/** All that one `Progress` holds. */
export interface Tree {
  readonly parts: Parts;
  /** Above the age of each of its countdowns. */
  nextAge: number;
}

/** Such as `"quest" > "siege"`. */
export const describePath = (path: readonly string[]) => path.map(describe).join(" > ");

/** One run of a part, or of a `withProgress`. */
export class Run implements InPart {
  starts: InPart["starts"];

  /** A coroutine may outlive the part that started it. Its `parts` have then left the tree. */
  constructor(
    readonly tree: Tree,
    readonly parts: Parts,
    readonly path: readonly string[] = [],
  ) {}

  /** How messages refer to the part of that name inside this one. */
  describe(name: string): string {
    return `part ${describePath([...this.path, name])}`;
  }

  /** The part of that name inside this one, which the script has come to. */
  reach(name: string): Part {
    const part = this.parts.get(name) ?? {};
    if (part.isRunning) {
      throw new Error(`The ${this.describe(name)} is running already. Give each its own name.`);
    }
    if (part.passedIn === this) {
      throw new Error(
        `The ${this.describe(name)} has finished, and is reached again. ` +
          "In a loop, put the round's number in the name, or use resumable.",
      );
    }
    if (this.path.length >= MAX_DEPTH) {
      throw new RangeError(`The ${this.describe(name)} is nested more than ${MAX_DEPTH} deep`);
    }
    this.parts.set(name, part);
    return part;
  }

  /** Begins a run of a part that has been reached, and has not finished. */
  open(name: string, part: Part): Run {
    part.isRunning = true;
    part.parts ??= new Map();
    return new Run(this.tree, part.parts, [...this.path, name]);
  }

  /** Notes that a part inside this one has finished. Unless `isKept`, it is forgotten. */
  close(name: string, part: Part, ending: Ending, isKept: boolean): void {
    part.ending = ending;
    part.parts = part.countdown = undefined;
    // After a `forget`, the name may be another part's.
    if (!isKept && this.parts.get(name) === part) this.parts.delete(name);
  }
}
