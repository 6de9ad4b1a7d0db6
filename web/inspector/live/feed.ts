// Sends a runner's trace to the element, with what only JavaScript knows: results and start lines.
import { type Id, idFromBigInt } from "../model/handle.ts";
import { fileName, type Noted } from "../model/records.ts";
import type { Engine } from "../types.ts";
import { previewValue } from "./format-value.ts";
import type { Collection, Probe } from "./probe.ts";
import type { Control, RunnerMessage } from "./protocol.ts";

/** A start, up to its handle. Inside a name these quotes would be escaped. */
const START = /"ph":"b".*?"local":"(0x[\da-f]+)"/g;

function placesOfStarts(engine: Engine, text: string): Map<Id, Noted> {
  const places = new Map<Id, Noted>();
  for (const [, id] of engine.isDebugging ? text.matchAll(START) : []) {
    const place = engine.startedAt?.(BigInt(id));
    if (place) places.set(id, { file: fileName(place.file), line: place.line });
  }
  return places;
}

/** One unbroken trace of a runner, from the moment it is made until it is closed. */
export class Feed {
  readonly #engine: Engine;
  readonly #probe: Probe;
  readonly #post: (message: RunnerMessage) => void;
  readonly #unsubscribe?: () => void;
  #outcomes = new Map<Id, string>();
  #focused: Id[] = [];
  #fresh = true;

  constructor(engine: Engine, probe: Probe, post: (message: RunnerMessage) => void) {
    this.#engine = engine;
    this.#probe = probe;
    this.#post = post;
    this.#unsubscribe = engine.onOutcome?.((id, value) => {
      if (value !== undefined) this.#outcomes.set(idFromBigInt(id), previewValue(value));
    });
  }

  /** Posts what is new, if anything. */
  send(): Collection["status"] {
    const { status, text } = this.#probe.collect();
    if (!text) return status;
    const startPlaces = placesOfStarts(this.#engine, text);
    this.#post({
      type: "records",
      text,
      fresh: this.#fresh,
      outcomes: this.#outcomes,
      startPlaces,
    });
    this.#fresh = false;
    this.#outcomes = new Map();
    return status;
  }

  control(control: Control, id: Id): void {
    this.#probe.command(control, id);
  }

  focus(ids: Id[]): void {
    for (const id of this.#focused) this.#probe.command("unfocus", id);
    for (const id of ids) this.#probe.command("focus", id);
    this.#focused = ids;
  }

  close(): void {
    this.#unsubscribe?.();
    this.#probe.close();
  }
}
