import type { Id } from "../model/handle.ts";
import { History } from "../model/history.ts";
import { eventsOf } from "../recording/header.ts";
import { RecordReader } from "../recording/reader.ts";
import type { ElementMessage, Pace, RunnerMessage } from "./protocol.ts";

/** The element's end of the port: it builds a history from what arrives. */
export class Link {
  history?: History;
  pace: Pace = { paused: false, speed: 1, steerable: false };
  /** The runner is gone, and the history is all that is left of it. */
  ended = false;
  endReason?: string;

  readonly #port: MessagePort;
  readonly #listening = new AbortController();
  #reader = new RecordReader();
  #focused = "";

  constructor(port: MessagePort, changed: () => void) {
    this.#port = port;
    const listener = ({ data }: MessageEvent<RunnerMessage>) => {
      this.#receive(data);
      changed();
    };
    port.addEventListener("message", listener, { signal: this.#listening.signal });
    port.start();
  }

  send(message: ElementMessage): void {
    if (!this.ended) this.#port.postMessage(message);
  }

  /** Names the coroutines on show, whose waits should be sampled in every update. */
  focus(ids: Id[]): void {
    if (ids.join() === this.#focused) return;
    this.#focused = ids.join();
    this.send({ type: "focus", ids });
  }

  close(): void {
    this.send({ type: "detach" });
    this.#listening.abort();
  }

  #receive(message: RunnerMessage): void {
    if (message.type === "pace") {
      this.pace = message.pace;
    } else if (message.type === "ended") {
      this.ended = true;
      this.endReason = message.reason;
    } else {
      // A port that has been used before may still hold the tail of an earlier trace.
      if (message.fresh || this.history) this.#addRecords(message);
      this.send({ type: "received", length: message.text.length });
    }
  }

  #addRecords({ text, fresh, outcomes }: RunnerMessage & { type: "records" }): void {
    // A trace's first stretch lacks only its closing brackets. Later ones begin with a comma.
    const events = fresh ? eventsOf(JSON.parse(`${text}]}`)) : JSON.parse(`[${text.slice(1)}]`);
    if (fresh) this.#reader = new RecordReader();
    const records = this.#reader.read(events);
    for (const { ends } of records) {
      for (const end of ends) end.outcome = outcomes.get(end.id) ?? end.outcome;
    }
    if (fresh) this.#begin(new History(records.splice(0, 1)[0]));
    for (const record of records) this.history?.append(record);
    this.history?.trim();
  }

  #begin(history: History): void {
    const before = this.history;
    if (before) history.droppedFrames.before = history.firstFrame - before.originFrame;
    this.history = history;
    this.#focused = "";
  }
}
