import { isFields, RecordingError, VERSION } from "./fields.ts";

export function notATrace(detail: string): RecordingError {
  return new RecordingError("not-a-trace", `This is not a Framewise trace: ${detail}.`);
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
  if (!Number.isInteger(about.version) || (about.version as number) < 1) {
    throw notATrace("it gives no known version of the format");
  }
  if (!Array.isArray(events)) throw notATrace("it has no list of events");
  return events;
}
