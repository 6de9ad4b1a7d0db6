import { type Id, indexOf } from "../model/handle.ts";
import { ROOT_SCOPE } from "../model/records.ts";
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

export function scopeName(world: World, id: Id): string {
  return world.scope(id)?.name || (id === ROOT_SCOPE ? "Root scope" : `Scope ${indexOf(id)}`);
}
