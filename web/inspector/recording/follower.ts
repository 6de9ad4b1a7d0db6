// Follows a recording that a running program is writing. It reads on from where it left off, with a
// little overlap: if those bytes have changed, the program has been restarted.
import type { History } from "../model/history.ts";
import { checkIsUtf8 } from "./encoding.ts";
import { RecordingError } from "./fields.ts";
import { HistoryBuilder, MAX_RECORDING_BYTES } from "./open.ts";
import { EventScanner } from "./scanner.ts";

const OVERLAP_BYTES = 1024;

/** Of a file that is too large to keep whole, ten minutes are kept, if they are not crowded. */
const LIMITS = { bytes: MAX_RECORDING_BYTES, latest: { records: 36_000, events: 500_000 } };

/** Gives some of the file's bytes from an offset, and none past its end. */
export type ReadFrom = (offset: number) => Promise<Uint8Array>;

/** One run of the program. */
class Take {
  readonly builder = new HistoryBuilder();
  readonly scanner = new EventScanner();
  readonly decoder = new TextDecoder();
  length = 0;
  tail: Uint8Array = new Uint8Array();
  problem?: string;
}

export class Follower {
  readonly #read: ReadFrom;
  readonly #limits: typeof LIMITS;
  #take = new Take();

  constructor(read: ReadFrom, limits = LIMITS) {
    this.#limits = limits;
    this.#read = read;
  }

  /** Another object after each restart, and absent until there is a whole frame. */
  get history(): History | undefined {
    return this.#take.builder.history;
  }

  /** Why the rest of the file cannot be shown. */
  get problem(): string | undefined {
    return this.#take.problem;
  }

  /** Reads once. Returns whether the file had changed, in which case there may be more. */
  async poll(): Promise<boolean> {
    const take = this.#take;
    const bytes = await this.#read(take.length - take.tail.length);
    if (!take.tail.every((byte, index) => bytes[index] === byte)) {
      this.#take = new Take();
      return true;
    }
    const fresh = bytes.subarray(take.tail.length);
    take.length += fresh.length;
    take.tail = bytes.slice(-OVERLAP_BYTES);
    if (fresh.length && !take.problem) this.#add(take, fresh);
    return fresh.length > 0;
  }

  #add(take: Take, bytes: Uint8Array): void {
    const { builder, scanner, decoder } = take;
    try {
      if (bytes.length === take.length) checkIsUtf8(bytes);
      builder.add(scanner.push(decoder.decode(bytes, { stream: true })), scanner.hasEnded);
      if (scanner.hasEnded && !builder.history) throw builder.explainEmptiness(true);
      if (take.length > this.#limits.bytes) builder.history?.trim(this.#limits.latest);
    } catch (error) {
      if (!(error instanceof RecordingError)) throw error;
      take.problem = error.message;
    }
  }
}
