import { History } from "../model/history.ts";
import { checkIsUtf8, SIGNATURE_BYTES } from "./encoding.ts";
import { RecordingError } from "./fields.ts";
import { eventsOf, notATrace } from "./header.ts";
import { RecordReader } from "./reader.ts";
import { EventScanner } from "./scanner.ts";

const MEBIBYTE = 2 ** 20;
export const MAX_RECORDING_BYTES = 128 * MEBIBYTE;

/** Builds a history from a recording's events, which may come a few at a time. */
export class HistoryBuilder {
  /** Absent until there is a whole record. */
  history?: History;
  readonly #reader = new RecordReader();

  /** `isClosed`: the recording has its proper end. */
  add(events: readonly unknown[], isClosed: boolean): void {
    for (const record of this.#reader.read(events)) {
      if (this.history) this.history.append(record);
      else this.history = new History(record);
    }
    const { history } = this;
    if (!history) return;
    const { droppedFrames, ending } = this.#reader;
    history.droppedFrames.before += droppedFrames.before;
    history.droppedFrames.after += droppedFrames.after;
    droppedFrames.before = droppedFrames.after = 0;
    history.ending = ending ?? (isClosed ? undefined : "cut");
  }

  /** Why there is no history. */
  explainEmptiness(isClosed: boolean): RecordingError {
    if (this.#reader.ending === "limit") {
      const message = "The recording reached its max_bytes before its first frame was whole.";
      return new RecordingError("cut-short", message);
    }
    return isClosed
      ? new RecordingError("damaged", "The recording is damaged: it has no frames.")
      : new RecordingError("cut-short", "The recording is cut short before its first frame.");
  }
}

/** The whole events of text that is not JSON, if that is only because it stops early. */
function salvage(text: string, error: SyntaxError): unknown[] {
  if (!text.trim()) throw notATrace("the file is empty");
  const scanner = new EventScanner();
  const events = scanner.push(text);
  if (scanner.hasEnded && scanner.rest.trim() !== "]") {
    throw new RecordingError("damaged", `The recording is damaged: ${error.message}.`);
  }
  return events;
}

function parse(text: string): { events: unknown[]; isClosed: boolean } {
  try {
    return { events: eventsOf(JSON.parse(text)), isClosed: true };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { events: salvage(text, error), isClosed: false };
  }
}

/** Reads a recording up to its last whole frame, or throws a `RecordingError`. */
export async function openRecording(file: Blob): Promise<History> {
  if (file.size > MAX_RECORDING_BYTES) {
    const [size, limit] = [Math.ceil(file.size / MEBIBYTE), MAX_RECORDING_BYTES / MEBIBYTE];
    const message = `The file is too large: it is ${size} MiB, and the limit is ${limit} MiB.`;
    const advice = "To see its latest frames, run npx framewise inspect on it.";
    throw new RecordingError("too-large", `${message} ${advice}`);
  }
  checkIsUtf8(new Uint8Array(await file.slice(0, SIGNATURE_BYTES).arrayBuffer()));
  const { events, isClosed } = parse(await file.text());
  const builder = new HistoryBuilder();
  builder.add(events, isClosed);
  if (!builder.history) throw builder.explainEmptiness(isClosed);
  return builder.history;
}
