// `runner.snapshot` and `runner.dump`: the types of a snapshot, and the code that reads one from C.
// It reads the fields in the order in which web/binding/fields.c writes them.

import type { Status } from "../base/outcome.ts";
import type { Place } from "../base/places.ts";
import { SLOT_STATES } from "../base/slot-states.ts";
import type { RecordTable } from "../coroutines/records.ts";
import { STATUS_NAMES } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import { allocated } from "../engine/instance.ts";

const NO_SLOT = 2 ** 32 - 1;

/**
 * What a slot is doing. A "staged" one was added during an update, and joins the others as the next
 * begins. A "kept" one holds an outcome that has yet to be received. A "retired" one has run out of
 * generations.
 */
export type SlotState = (typeof SLOT_STATES)[number];

/** Names a coroutine or a scope in a snapshot. */
export interface SlotId {
  /** Its position among the runner's slots, or among its scopes. */
  index: number;
  /** Which of those to have had that position it is, from 1. */
  generation: number;
}

/** One slot. A free or retired one has null or 0 for all that concerns a coroutine. */
export interface SlotSnapshot {
  /** Its position in `slots`. */
  index: number;
  /** The coroutine's generation. For a free slot, that of the next to take it. */
  generation: number;
  /** What it is doing. */
  state: SlotState;
  /** The coroutine's name. */
  name: string | null;
  /** "generator", or the name of a custom or C frame type. */
  frameType: string | null;
  /** As `handle.status`. */
  status: Status | null;
  /** What it waits for in words, such as "0.4 s of 2 s". */
  waitingFor: string | null;
  /** The coroutine that made the start call. */
  parent: SlotId | null;
  /** The coroutine that it ends with. */
  owner: SlotId | null;
  /** The coroutine that it waits for. */
  awaiting: SlotId | null;
  /** The scope that it is a member of. */
  scope: SlotId | null;
  /** How often it has run. */
  resumes: number;
  /** Bytes in its stack. Only a C coroutine has one. */
  stackSize: number;
  /** How many of those were in use at its latest wait. */
  stackUsed: number;
  /** Only with `debug`: where it waits, if that is known. */
  waitingAt?: Place | null;
  /** Only with `debug`: where it was started, if that is known. */
  startedAt?: Place | null;
}

/** A runner at one moment, as plain data that can be cloned or turned into JSON. */
export interface Snapshot {
  /** How many updates have begun. */
  frame: number;
  /** Seconds on the root scope's clock. */
  time: number;
  /** As `runner.count`. */
  count: number;
  /** How many of the slots have been inserted. The rest are staged. */
  capacity: number;
  /** Every slot, by index. */
  slots: SlotSnapshot[];
  /** The indices of the free slots, in the order in which they will be taken. */
  freeList: number[];
}

/** Reads a slot, and the index of the one after it on the free list. */
function readSlot(records: RecordTable, index: number): [SlotSnapshot, number] {
  const { instance, wasm } = records.engine;
  const fields = instance.readNumbers(wasm.fwjs_slot_fields(index), 20);
  let position = 0;
  const number = () => fields[position++];
  const text = (pointer = number()) => (pointer ? instance.readText(pointer) : null);
  const id = (found = { index: number(), generation: number() }) =>
    found.generation ? found : null;
  const slot: SlotSnapshot = {
    index,
    generation: number(),
    state: SLOT_STATES[number()],
    name: text(),
    frameType: text(),
    status: STATUS_NAMES[number()] ?? null,
    waitingFor: text() || null,
    parent: id(),
    owner: id(),
    awaiting: id(),
    scope: id(),
    resumes: number(),
    stackSize: number(),
    stackUsed: number(),
  };
  const nextFree = number();
  if (records.isDebugging) {
    const file = text();
    slot.waitingAt = file ? { file, line: number() } : null;
    slot.startedAt = (slot.name !== null && records.inSlot(index)?.trail?.startedAt) || null;
  }
  return [slot, nextFree];
}

/** @internal */
export function takeSnapshot(records: RecordTable, frame: number, time: number): Snapshot {
  const { engine } = records;
  engine.refuseIfDamaged();
  if (!engine.isAlive) return { frame, time, count: 0, capacity: 0, slots: [], freeList: [] };
  const { instance, wasm } = engine;
  const [length, capacity, count, firstFree] = instance.readNumbers(wasm.fwjs_runner_fields(), 4);
  const slots: SlotSnapshot[] = new Array(length);
  const nextFree: number[] = new Array(length);
  for (let index = 0; index < length; index++)
    [slots[index], nextFree[index]] = readSlot(records, index);
  const freeList = [];
  for (let index = firstFree; index !== NO_SLOT; index = nextFree[index]) freeList.push(index);
  return { frame, time, count, capacity, slots, freeList };
}

/** @internal */
export function takeDump(engine: Engine): string {
  engine.refuseIfDamaged();
  if (!engine.isAlive) return "The runner has been disposed of.\n";
  const pointer = allocated(engine.wasm.fwjs_dump());
  const text = engine.instance.readText(pointer);
  engine.wasm.free(pointer);
  return text;
}
