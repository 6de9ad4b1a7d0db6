// Writes a history in the format of lib/trace. The runner's own text cannot simply be kept, because
// the beginning of a history may have been trimmed away.
import type { History } from "../model/history.ts";
import type { CoroutineEvent, Totals, TraceRecord } from "../model/records.ts";
import { VERSION } from "./fields.ts";

function event(ph: string, cat: string, name: string, ts: number, rest: object): object {
  return { pid: 1, tid: 1, ph, cat, name, ts, ...rest };
}

function onTrack(ph: string, { name, time, id }: CoroutineEvent, args: object): object {
  return event(ph, "coroutine", name, time, { id2: { local: id }, args });
}

function totals({ resumes, spent, stackUsed }: Totals): object {
  return { resumes, spent, stackUsed };
}

function* coroutineEvents(record: TraceRecord): Generator<object> {
  for (const start of record.starts) {
    const { frame, type, parent, owner, scope, scopeName, stackSize, file, line } = start;
    const args = { frame, type, parent, owner, scope, scopeName, stackSize, file, line };
    yield onTrack("b", start, args);
  }
  for (const { name, time, duration, id } of record.resumes) {
    yield event("X", "resume", name, time, { dur: duration, args: { id } });
  }
  for (const sample of record.samples) {
    const frame = sample.frame === record.summary.frame ? undefined : sample.frame;
    const { wait, over, file, line, sinceFrame, sinceTime, pausedBy } = sample;
    const waiting = { wait, over, file, line, sinceFrame, sinceTime, pausedBy };
    yield onTrack("n", sample, { frame, ...totals(sample), ...waiting });
  }
  for (const end of record.ends) {
    const { frame, runs, status, outcome, file, line } = end;
    yield onTrack("e", end, { frame, ...totals(end), runs, status, outcome, file, line });
  }
}

function* runnerEvents(record: TraceRecord): Generator<object> {
  const { time, ...summary } = record.summary;
  for (const { name, ...args } of record.scopes) yield event("i", "scope", name, time, { args });
  for (const { name, time: began, duration, ...args } of record.skips) {
    yield event("X", "skip", name, began, { dur: duration, args });
  }
  for (const { kind, ...args } of record.warnings)
    yield event("i", "warning", kind, time, { args });
  if (record.deadlocks) {
    yield event("i", "deadlocks", "deadlocks", time, { args: { cycles: record.deadlocks } });
  }
  if (record.update) {
    const { time: began, duration, dt, resumes } = record.update;
    const resumesDropped = Math.max(resumes - record.resumes.length, 0) || undefined;
    const args = { frame: summary.frame, dt, resumes, resumesDropped };
    yield event("X", "update", "update", began, { dur: duration, args });
    yield event("C", "update", "coroutines", time, { args: { running: summary.running } });
  }
  const args = {
    ...summary,
    after: summary.after || undefined,
    dropped: record.dropped,
    changes: [...record.changes],
  };
  yield event("i", "slots", "slots", time, { args });
}

function lines(...groups: Iterable<object>[]): string {
  let text = "";
  for (const group of groups) for (const item of group) text += `,\n${JSON.stringify(item)}`;
  return text;
}

/** Writes a history as a file that `openRecording` and Perfetto both read. */
export function saveRecording({ base, records, droppedFrames, ending }: History): Blob {
  const about = { format: "framewise", version: VERSION };
  const process = { pid: 1, tid: 1, ph: "M", name: "process_name", args: { name: "Framewise" } };
  const parts = [
    `{"otherData":${JSON.stringify(about)},"traceEvents":[\n${JSON.stringify(process)}`,
  ];
  for (const record of [base.toRecord(), ...records]) {
    parts.push(lines(coroutineEvents(record), runnerEvents(record)));
  }
  if (droppedFrames.before || droppedFrames.after) {
    const args = droppedFrames;
    parts.push(lines([event("i", "dropped", "frames dropped", base.summary.time, { args })]));
  }
  if (ending) {
    const { time } = (records.at(-1) ?? base).summary;
    parts.push(lines([event("i", ending, "ends early", time, { args: {} })]));
  }
  return new Blob([...parts, "\n]}\n"], { type: "application/json" });
}
