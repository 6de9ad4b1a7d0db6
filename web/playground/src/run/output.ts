import { MAX_LINES, type OutputLine, tellPage } from "./protocol.ts";

const MAX_LINE_LENGTH = 2000;
const FLUSH_MILLISECONDS = 100;
const NEWLINE = 10;

/** A run's output. However fast it comes, the page gets a bounded batch ten times a second. */
export class Output {
  #lines: OutputLine[] = [];
  #dropped = 0;
  #clears = false;
  #flushedAt = Number.NEGATIVE_INFINITY;
  #timer?: number;

  /** `line` is attached to the first line of the text. */
  write(kind: OutputLine["kind"], text: string, line?: number): void {
    for (const [index, whole] of text.split("\n").entries()) {
      const shown = whole.length > MAX_LINE_LENGTH ? `${whole.slice(0, MAX_LINE_LENGTH)}…` : whole;
      this.#lines.push({ kind, text: shown, line: index === 0 ? line : undefined });
      if (this.#lines.length >= 2 * MAX_LINES) this.#dropOldest();
    }
    this.#flushSoon();
  }

  /** Empties the page's console, with the next batch. */
  clear(): void {
    this.#lines = [];
    this.#dropped = 0;
    this.#clears = true;
    this.#flushSoon();
  }

  /** Timers do not fire while a program computes, so long computations call this. */
  flushIfDue(now = performance.now()): void {
    if (now - this.#flushedAt >= FLUSH_MILLISECONDS) this.flush();
  }

  flush(): void {
    if (this.#lines.length === 0 && !this.#clears) return;
    this.#dropOldest();
    tellPage({ type: "output", lines: this.#lines, dropped: this.#dropped, clears: this.#clears });
    clearTimeout(this.#timer);
    this.#lines = [];
    this.#dropped = 0;
    this.#clears = false;
    this.#timer = undefined;
    this.#flushedAt = performance.now();
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MILLISECONDS);
    this.flushIfDue();
  }

  #dropOldest(): void {
    this.#dropped += this.#lines.splice(0, this.#lines.length - MAX_LINES).length;
  }
}

/** Gathers the bytes of a C stream into lines. */
export class ByteLines {
  readonly #decoder = new TextDecoder();
  readonly #bytes = new Uint8Array(MAX_LINE_LENGTH);
  #length = 0;

  constructor(private readonly onLine: (text: string) => void) {}

  put(byte: number): void {
    if (byte === NEWLINE || this.#length === this.#bytes.length) this.#emit(byte !== NEWLINE);
    if (byte !== NEWLINE) this.#bytes[this.#length++] = byte;
  }

  /** Gives up a last line that has no newline. */
  end(): void {
    if (this.#length > 0) this.#emit(false);
  }

  #emit(stream: boolean): void {
    this.onLine(this.#decoder.decode(this.#bytes.subarray(0, this.#length), { stream }));
    this.#length = 0;
  }
}
