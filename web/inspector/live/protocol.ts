import type { Id } from "../model/handle.ts";
import type { Noted } from "../model/records.ts";

// What passes through the port between `shareRunner` and the element.

export type Control = "stop" | "pause" | "resume";

export interface Pace {
  paused: boolean;
  speed: number;
  /** False when the program calls `update` itself, so that the inspector can only watch. */
  steerable: boolean;
}

export type RunnerMessage =
  | {
      type: "records";
      /** The next stretch of a trace. It ends with a record. */
      text: string;
      /** The text is the beginning of a new trace. */
      fresh: boolean;
      /** What the generators that have ended returned or threw, which C cannot see. */
      outcomes: Map<Id, string>;
      /** Where those that have started were started, which C does not know either. */
      startPlaces: Map<Id, Noted>;
    }
  | { type: "pace"; pace: Pace }
  | { type: "ended"; reason?: string };

export type ElementMessage =
  | { type: "received"; length: number }
  | { type: "attach" | "detach" | "pause" | "play" | "step" }
  | { type: "speed"; speed: number }
  | { type: "control"; control: Control; id: Id }
  | { type: "focus"; ids: Id[] };
