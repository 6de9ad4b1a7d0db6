import { type Id, indexOf } from "../model/handle.ts";
import { ROOT_SCOPE, type Sample, type Skip } from "../model/records.ts";
import type { World } from "../model/world.ts";

const integers = new Intl.NumberFormat("en");

export function formatCount(count: number): string {
  return integers.format(count);
}

/** Such as "1 slot" or "1,024 slots". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatTime(microseconds: number): string {
  if (microseconds < 999.5) return `${Math.round(microseconds)} µs`;
  if (microseconds < 1e6) return `${(microseconds / 1e3).toFixed(1)} ms`;
  return `${(microseconds / 1e6).toFixed(2)} s`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${Number((bytes / 1024).toFixed(1))} KiB`;
}

export function formatName(name: string | undefined): string {
  return name || "(unnamed)";
}

/** Marks what may be true no longer with the frame in which it was seen. */
export function asSeenIn({ frame }: Sample, text: string): string {
  return `in frame ${formatCount(frame)}: ${text}`;
}

export function formatWait(world: World, sample: Sample | undefined): string | undefined {
  if (!sample?.wait) return undefined;
  return world.isCurrent(sample) ? sample.wait : asSeenIn(sample, sample.wait);
}

/** "ran", or such as "ran 3×". */
export function formatRuns(runs: number): string {
  return runs > 1 ? `ran ${formatCount(runs)}×` : "ran";
}

/** Such as "6.00 s in frame 12". */
export function formatSkip({ played, frame }: Skip): string {
  return `${(played / 1e6).toFixed(2)} s in frame ${formatCount(frame)}`;
}

/** A scope that may be gone goes by the name that it had. */
export function scopeName(world: World, id: Id, formerName?: string): string {
  const name = world.scope(id)?.name ?? formerName;
  return name || (id === ROOT_SCOPE ? "Root scope" : `Scope ${indexOf(id)}`);
}
