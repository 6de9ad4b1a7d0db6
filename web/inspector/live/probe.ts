// The inspector's way into a runner: a trace that is written in the runner's own memory, and
// collected from there. web/binding/probe.c is the other half.
import { generationOf, type Id, indexOf } from "../model/handle.ts";
import type { Engine } from "../types.ts";

/** The recorder's WebAssembly as base 64. The build defines it: see tools/package/embed.mjs. */
declare const RECORDER_WASM: string;

/** The exports of web/binding/probe.c. */
interface ProbeExports {
  fw_probe_target(runner: number): number;
  fw_probe_open(target: number): number;
  fw_probe_collect(probe: number): number;
  fw_probe_text(probe: number): number;
  fw_probe_size(probe: number): number;
  fw_probe_command(probe: number, command: number, index: number, generation: number): void;
  fw_probe_close(probe: number): void;
}

/** In the order of `probe_command`. */
const COMMANDS = ["stop", "pause", "resume", "focus", "unfocus"] as const;

const FW_OK = 0;
const FW_CLOSED = 6;

export interface Collection {
  /** "lost": the text piled up past its limit, or memory ran out. There will be no more. */
  status: "open" | "destroyed" | "lost";
  text: string;
}

let recorder: WebAssembly.Module | undefined;

function compileRecorder(): WebAssembly.Module {
  recorder ??= new WebAssembly.Module(
    Uint8Array.from(atob(RECORDER_WASM), (byte) => byte.charCodeAt(0)),
  );
  return recorder;
}

/** Gives the package's built-in WebAssembly its recorder. Any other instance has one already. */
export function addRecorder(engine: Engine): void {
  try {
    engine.addRecorder?.(compileRecorder);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.LinkError)) throw cause;
    throw new Error("The inspector and the runner come from different versions of Framewise.", {
      cause,
    });
  }
}

/**
 * Returns a function that opens a probe on the engine's runner, which must exist now. That function
 * gives nothing once the runner has been destroyed, or if there is no memory.
 */
export function probeOpener(engine: Engine): () => Probe | undefined {
  const exports = engine.exports as ProbeExports;
  const target = exports ? exports.fw_probe_target(engine.runner) : 0;
  return () => {
    const address = engine.exports && target && exports.fw_probe_open(target);
    return address ? new Probe(engine, address) : undefined;
  };
}

/** A trace of one runner, kept in its WebAssembly memory. */
export class Probe {
  readonly #engine: Engine;
  readonly #exports: ProbeExports;
  readonly #address: number;

  constructor(engine: Engine, address: number) {
    this.#engine = engine;
    this.#exports = engine.exports as ProbeExports;
    this.#address = address;
  }

  /** The records written since the previous call. */
  collect(): Collection {
    const status = this.#exports.fw_probe_collect(this.#address);
    const { memory } = this.#engine;
    if (!memory || (status !== FW_OK && status !== FW_CLOSED)) return { status: "lost", text: "" };
    const start = this.#exports.fw_probe_text(this.#address) >>> 0;
    const size = this.#exports.fw_probe_size(this.#address);
    const text = new TextDecoder().decode(new Uint8Array(memory.buffer, start, size));
    return { status: status === FW_OK ? "open" : "destroyed", text };
  }

  command(command: (typeof COMMANDS)[number], id: Id): void {
    const code = COMMANDS.indexOf(command);
    this.#exports.fw_probe_command(this.#address, code, indexOf(id), generationOf(id));
  }

  close(): void {
    this.#exports.fw_probe_close(this.#address);
  }
}
