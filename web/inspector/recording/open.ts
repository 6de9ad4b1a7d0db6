import { History } from "../model/history.ts";
import { isFields, RecordingError, VERSION } from "./fields.ts";
import { RecordReader } from "./reader.ts";

const MEBIBYTE = 2 ** 20;
export const MAX_RECORDING_BYTES = 128 * MEBIBYTE;

const FORMAT_MARK = /^\s*\{\s*"otherData"\s*:\s*\{\s*"format"\s*:\s*"framewise"/;
const OPENING = '{"otherData":{"format":"framewise"';

function notATrace(detail: string): RecordingError {
  return new RecordingError("not-a-trace", `This is not a Framewise trace: ${detail}.`);
}

/** Whether the text stops with a bracket still open. */
function endsOpen(text: string): boolean {
  let [depth, quoted] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && "{[".includes(character)) depth++;
    else if (!quoted && "]}".includes(character)) depth--;
  }
  return depth > 0;
}

/** Says why text that is not JSON is not. */
function explainSyntax(text: string, error: SyntaxError): RecordingError {
  if (!text.trim()) return notATrace("the file is empty");
  if (!FORMAT_MARK.test(text) && !OPENING.startsWith(text)) return notATrace("it is not JSON");
  if (!endsOpen(text)) {
    return new RecordingError("damaged", `The recording is damaged: ${error.message}.`);
  }
  const advice = "Its program may have ended without calling fw_trace_close.";
  return new RecordingError("cut-short", `The recording is cut short. ${advice}`);
}

/** Checks a trace's format and version, and returns its events. */
export function eventsOf(trace: unknown): unknown[] {
  const events = isFields(trace) ? trace.traceEvents : undefined;
  const about = isFields(trace) && isFields(trace.otherData) ? trace.otherData : {};
  if (about.format !== "framewise") {
    throw notATrace(events ? "another tool has written it" : "it is some other kind of JSON");
  }
  if (typeof about.version === "number" && about.version > VERSION) {
    throw new RecordingError(
      "newer-version",
      `The recording is in version ${about.version} of the format, and this inspector reads up to version ${VERSION}. Open it with a newer Framewise.`,
    );
  }
  if (about.version !== VERSION) throw notATrace("it gives no known version of the format");
  if (!Array.isArray(events)) throw notATrace("it has no list of events");
  return events;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw error instanceof SyntaxError ? explainSyntax(text, error) : error;
  }
}

/** Reads a whole recording, or throws a `RecordingError`. */
export async function openRecording(file: Blob): Promise<History> {
  if (file.size > MAX_RECORDING_BYTES) {
    const [size, limit] = [Math.ceil(file.size / MEBIBYTE), MAX_RECORDING_BYTES / MEBIBYTE];
    const message = `The file is too large: it is ${size} MiB, and the limit is ${limit} MiB.`;
    throw new RecordingError("too-large", message);
  }
  const reader = new RecordReader();
  const [first, ...rest] = reader.read(eventsOf(parse(await file.text())));
  if (!first) throw new RecordingError("damaged", "The recording is damaged: it has no frames.");
  const history = new History(first);
  for (const record of rest) history.append(record);
  Object.assign(history.droppedFrames, reader.droppedFrames);
  return history;
}
