import type { History } from "./history.ts";
import { CHANGE_LENGTH, type End, FREE, placeOf, RETIRED, type TraceRecord } from "./records.ts";

/** One generation's stay in a slot: from the start of frame `from` to the start of frame `to`. */
export interface Band {
  generation: number;
  name: string;
  from: number;
  /** Infinity while it lasts. */
  to: number;
  status?: End["status"];
  /** Each state that it was in, until the next one's frame. */
  phases: { frame: number; state: number; flags: number }[];
}

/** One slot's past. */
export interface Lane {
  /** The frame in which the slot was made; Infinity if that is later than what was asked for. */
  since: number;
  bands: Band[];
}

function openBand(lane: Lane, generation: number, name: string, frame: number): Band {
  closeBand(lane, frame);
  const band = { generation, name, from: frame, to: Number.POSITIVE_INFINITY, phases: [] };
  lane.bands.push(band);
  return band;
}

function closeBand(lane: Lane, frame: number): void {
  const band = lane.bands.at(-1);
  // One that lived within a single frame still takes up that frame.
  if (band && band.to > frame) band.to = Math.max(frame, band.from + 1);
}

function applyChange(lane: Lane, frame: number, generation: number, state: number, flags: number) {
  lane.since = Math.min(lane.since, frame);
  if (state === FREE || state === RETIRED) return closeBand(lane, frame);
  const last = lane.bands.at(-1);
  const band = last?.generation === generation ? last : openBand(lane, generation, "", frame);
  // Of two records in one frame, the later says how the frame left it.
  if (band.phases.at(-1)?.frame === frame) band.phases.pop();
  band.phases.push({ frame, state, flags });
}

/** The position of the first change to a slot at or past `index`. */
function seekChange(changes: Uint32Array, index: number): number {
  let [low, high] = [0, changes.length / CHANGE_LENGTH];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (changes[middle * CHANGE_LENGTH] < index) low = middle + 1;
    else high = middle;
  }
  return low * CHANGE_LENGTH;
}

function applyRecord(lanes: Lane[], first: number, record: TraceRecord): void {
  const { changes } = record;
  const frame = placeOf(record.summary);
  const past = first + lanes.length;
  const firstChange = seekChange(changes, first);
  // Every start and end changes its slot, so most records need no search through them.
  if (!(changes[firstChange] < past)) return;
  for (const { index, generation, name } of record.starts) {
    if (index >= first && index < past) openBand(lanes[index - first], generation, name, frame);
  }
  for (const { index, generation, status } of record.ends) {
    if (index < first || index >= past) continue;
    const band = lanes[index - first].bands.findLast((band) => band.generation === generation);
    if (band) band.status = status;
  }
  for (let at = firstChange; changes[at] < past; at += CHANGE_LENGTH) {
    const lane = lanes[changes[at] - first];
    applyChange(lane, frame, changes[at + 1], changes[at + 2], changes[at + 3]);
  }
}

function baseLane({ base, firstFrame }: History, index: number): Lane {
  const lane: Lane = { since: Number.POSITIVE_INFINITY, bands: [] };
  if (index >= base.slots) return lane;
  const tenant = base.tenant(index);
  if (tenant)
    openBand(lane, tenant.generation, tenant.name, firstFrame).status = base.end(index)?.status;
  applyChange(lane, firstFrame, base.generation(index), base.state(index), base.flags(index));
  return lane;
}

/** The pasts of `count` slots from `first` on, up to `lastFrame`. */
export function lanesOf(history: History, first: number, count: number, lastFrame: number): Lane[] {
  const lanes = Array.from({ length: count }, (_, i) => baseLane(history, first + i));
  for (const record of history.records) {
    if (placeOf(record.summary) > lastFrame) break;
    applyRecord(lanes, first, record);
  }
  return lanes;
}
