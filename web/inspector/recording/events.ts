import { generationOf, indexOf } from "../model/handle.ts";
import {
  type CoroutineEvent,
  type End,
  fileName,
  type Noted,
  type Resume,
  type Sample,
  type Scope,
  type Skip,
  STATUSES,
  type Start,
  type Summary,
  type Totals,
  type Update,
  type Warning,
} from "../model/records.ts";
import { amount, BadField, count, type Fields, id, object, optional, text } from "./fields.ts";

// One reader for each kind of event, given the event and its arguments.

/** The frame of an event that names none, until its record is closed. */
export const RECORD_FRAME = -1;

function readCoroutineEvent(event: Fields): CoroutineEvent {
  // Version 1 has it in "id".
  const handle = event.id2 === undefined ? id(event, "id") : id(object(event, "id2"), "local");
  return {
    id: handle,
    index: indexOf(handle),
    generation: generationOf(handle),
    name: text(event, "name"),
    time: amount(event, "ts"),
  };
}

export function readStart(event: Fields, args: Fields): Start {
  return Object.assign(readCoroutineEvent(event), readPlace(args), {
    frame: optional(count, args, "frame"),
    type: text(args, "type"),
    parent: optional(id, args, "parent"),
    owner: optional(id, args, "owner"),
    scope: optional(id, args, "scope"),
    scopeName: optional(text, args, "scopeName"),
    stackSize: optional(count, args, "stackSize"),
  });
}

function readTotals(event: Fields, args: Fields): Totals {
  return Object.assign(readCoroutineEvent(event), {
    resumes: count(args, "resumes"),
    spent: amount(args, "spent"),
    stackUsed: optional(count, args, "stackUsed"),
  });
}

function readPlace(args: Fields): Noted {
  const file = optional(text, args, "file");
  return { file: file && fileName(file), line: optional(count, args, "line") };
}

export function readSample(event: Fields, args: Fields): Sample {
  return Object.assign(readTotals(event, args), readPlace(args), {
    frame: optional(count, args, "frame") ?? RECORD_FRAME,
    wait: text(args, "wait"),
    over: args.over === true || undefined,
    sinceFrame: optional(count, args, "sinceFrame"),
    sinceTime: optional(amount, args, "sinceTime"),
    pausedBy: optional(id, args, "pausedBy"),
  });
}

export function readEnd(event: Fields, args: Fields): End {
  const status = STATUSES.find((status) => status === args.status);
  if (!status) throw new BadField(`"status" should be one of ${STATUSES.join(", ")}`);
  return Object.assign(readTotals(event, args), readPlace(args), {
    frame: optional(count, args, "frame"),
    runs: optional(count, args, "runs"),
    status,
    outcome: optional(text, args, "outcome"),
  });
}

export function readResume(event: Fields, args: Fields): Resume {
  return {
    id: id(args, "id"),
    name: text(event, "name"),
    time: amount(event, "ts"),
    duration: amount(event, "dur"),
  };
}

export function readScope(event: Fields, args: Fields): Scope {
  return {
    id: id(args, "id"),
    name: text(event, "name"),
    parent: optional(id, args, "parent"),
    timeScale: amount(args, "timeScale"),
    paused: args.paused === true,
  };
}

export function readSkip(event: Fields, args: Fields): Skip {
  return {
    ...readResume(event, args),
    frame: optional(count, args, "frame") ?? RECORD_FRAME,
    frames: count(args, "frames"),
    played: amount(args, "played"),
  };
}

export function readWarning(event: Fields, args: Fields): Warning {
  return {
    kind: text(event, "name"),
    id: optional(id, args, "id"),
    coroutine: optional(text, args, "coroutine"),
    message: text(args, "message"),
    frame: optional(count, args, "frame") ?? RECORD_FRAME,
    count: optional(count, args, "count") ?? 1,
  };
}

export function readUpdate(event: Fields, args: Fields): Update {
  return {
    time: amount(event, "ts"),
    duration: amount(event, "dur"),
    dt: amount(args, "dt"),
    resumes: count(args, "resumes"),
  };
}

export function readSummary(event: Fields, args: Fields): Summary {
  return {
    frame: count(args, "frame"),
    time: amount(event, "ts"),
    gameTime: optional(amount, args, "gameTime"),
    capacity: count(args, "capacity"),
    running: count(args, "running"),
    firstFree: count(args, "firstFree"),
    partial: args.partial === true,
    after: args.after === true,
    phaseResumes: optional(count, args, "phaseResumes"),
  };
}
