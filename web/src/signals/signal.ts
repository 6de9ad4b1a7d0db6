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
  const resource = new Resource(
    engine,
    name ? `${kind} "${name}"` : kind,
    create,
    `fw_${kind}_destroy`,
  );
  resource.use((wasm, pointer) =>
    wasm[`fw_${kind}_set_name`](pointer, engine.instance.writeText(name)),
  );
  return resource;
}
