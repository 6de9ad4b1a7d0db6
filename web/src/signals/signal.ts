// Makes the `Resource` of an event, a channel or a semaphore, which all take a name.
import { checkString, wrongType } from "../base/values.ts";
import type { Exports } from "../engine/binding.ts";
import type { Engine } from "../engine/engine.ts";
import { Resource } from "./resource.ts";

/** What an event, a channel and a semaphore all accept. */
export interface SignalOptions {
  /** What messages, snapshots and the inspector call it. */
  name?: string;
}

/** Picks the exports that free and name each kind. */
const DESTROY = {
  event: (wasm: Exports) => wasm.fw_event_destroy,
  channel: (wasm: Exports) => wasm.fw_channel_destroy,
  semaphore: (wasm: Exports) => wasm.fw_semaphore_destroy,
};
const SET_NAME = {
  event: (wasm: Exports) => wasm.fw_event_set_name,
  channel: (wasm: Exports) => wasm.fw_channel_set_name,
  semaphore: (wasm: Exports) => wasm.fw_semaphore_set_name,
};

/** @internal */
export function createSignal(
  engine: Engine,
  kind: "event" | "channel" | "semaphore",
  options: SignalOptions,
  create: (wasm: Exports) => number,
): Resource {
  if (typeof options !== "object") throw wrongType(`The ${kind}'s options`, "an object", options);
  const { name = "" } = options;
  checkString(`The ${kind}'s name`, name);
  const resource = new Resource(engine, name ? `${kind} "${name}"` : kind, create, DESTROY[kind]);
  resource.use((wasm, pointer) => SET_NAME[kind](wasm)(pointer, engine.instance.writeText(name)));
  return resource;
}
