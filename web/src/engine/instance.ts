// One instance of the WebAssembly: its exports, and the copying of text and numbers in and out of
// its memory. load.ts makes one, and the `Engine` owns it.
import { TEXT_SIZE } from "./abi.ts";
import type { Exports, Imports } from "./binding.ts";
import { readUtf8, writeUtf8 } from "./text.ts";

/** Bounds what a program that makes up its functions' names can pile up. */
const MOST_NAMES = 4096;

/** One instance of the WebAssembly, and the reading and writing of its memory. */
export class Instance {
  /** The buffer that carries strings in both directions. */
  readonly textPointer: number;
  readonly #interned = new Map<string, number>();
  #bytes = new Uint8Array();

  constructor(
    /** Unguarded: use `Engine.call` or `Engine.wasm`, which notice a trap. */
    readonly exports: Exports,
    readonly memory: { readonly buffer: ArrayBuffer },
    /** Names the coroutine and the size to raise, if `trap` came from a stack overflow. */
    readonly explain?: (trap: unknown) => string | undefined,
  ) {
    this.textPointer = exports.fwjs_text();
  }

  get #heap() {
    // Growth detaches the buffer, which leaves its views empty.
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.memory.buffer);
    return this.#bytes;
  }

  /** The doubles by which the binding hands over a struct. Read them before the next call. */
  readNumbers(pointer: number, count: number): Float64Array {
    return new Float64Array(this.#heap.buffer, pointer, count);
  }

  writeIds(pointer: number, ids: bigint[]): void {
    new BigUint64Array(this.#heap.buffer, pointer, ids.length).set(ids);
  }

  readText(pointer: number): string {
    return readUtf8(this.#heap, pointer);
  }

  /** Leaves `text` where the next call will look for it, cut short between characters. */
  writeText(text: string): number {
    writeUtf8(this.#heap, this.textPointer, TEXT_SIZE, text);
    return this.textPointer;
  }

  /** `writeText` for a name that is likely to come again, and so is written only once. */
  writeName(name: string): number {
    const known = this.#interned.get(name);
    if (known !== undefined) return known;
    const isWorthKeeping = this.#interned.size < MOST_NAMES && 3 * name.length < TEXT_SIZE;
    return (isWorthKeeping && this.intern(name)) || this.writeText(name);
  }

  /** A copy of `text` that lasts as long as the instance, or 0 if there is no memory. */
  intern(text: string): number {
    let pointer = this.#interned.get(text);
    if (pointer === undefined) {
      const size = 3 * text.length + 2;
      pointer = this.exports.malloc(size);
      if (!pointer) return 0;
      writeUtf8(this.#heap, pointer, size, text);
      this.#interned.set(text, pointer);
    }
    return pointer;
  }
}

export function outOfMemory(): RangeError {
  return new RangeError("The runner is out of memory");
}

/** Returns what C has allocated, and throws if it could not. */
export function allocated<T extends number | bigint>(result: T): T {
  if (!result) throw outOfMemory();
  return result;
}

/** A function that takes control from one language to the other. */
export type Crossing = (...args: unknown[]) => unknown;

/** A copy of the exports or the imports, with `wrap` put around each function. */
export function wrapEach<T extends Exports | Imports>(
  functions: T,
  wrap: (original: Crossing) => Crossing,
): T {
  const entries = Object.entries(functions).map(([name, original]) => [name, wrap(original)]);
  return Object.fromEntries(entries);
}
