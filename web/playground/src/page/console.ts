import { MAX_LINES, type OutputLine } from "../run/protocol.ts";
import { element, make } from "./dom.ts";

/** Layout time grows with characters as well as with lines. */
const MAX_CHARACTERS = 100_000;
/** After laying out output, the page is left alone for this many times as long as that took. */
const REST_FACTOR = 4;

export function outputRow({ kind, text, line }: OutputLine, goToLine: (line: number) => void) {
  const link = line
    ? [make("button", { onclick: () => goToLine(line) }, `line ${line}`), ": "]
    : [];
  return make("div", { className: kind }, ...link, text || "\n");
}

/** The newest lines of a run's output. */
export class Console {
  readonly #log = element("#console");
  readonly #droppedNote = document.createElement("div");
  readonly #rows = new Map<OutputLine, HTMLElement>();
  #lines: OutputLine[] = [];
  #dropped = 0;
  #timer?: number;
  #restUntil = 0;

  constructor(private readonly goToLine: (line: number) => void) {
    this.#droppedNote.className = "note";
  }

  clear(): void {
    this.#lines = [];
    this.#dropped = 0;
    this.#render();
  }

  /** `dropped` counts lines before these that were never sent. */
  append(lines: OutputLine[], dropped = 0): void {
    const all = [...this.#lines, ...lines];
    let characters = 0;
    const lastUnwanted = all.findLastIndex(({ text }, index) => {
      characters += text.length;
      return all.length - index > MAX_LINES || characters > MAX_CHARACTERS;
    });
    this.#lines = all.slice(lastUnwanted + 1);
    this.#dropped += dropped + lastUnwanted + 1;
    const rest = this.#restUntil - performance.now();
    if (rest <= 0) this.#render();
    else this.#timer ??= window.setTimeout(() => this.#render(), rest);
  }

  /** Touches only the rows that change, so that a selection and a screen reader keep their place. */
  #updateRows(): void {
    const wanted = new Set(this.#lines);
    for (const [line, row] of this.#rows) {
      if (wanted.delete(line)) continue;
      row.remove();
      this.#rows.delete(line);
    }
    for (const line of wanted)
      this.#rows.set(line, this.#log.appendChild(outputRow(line, this.goToLine)));

    this.#droppedNote.textContent = `${this.#dropped.toLocaleString("en")} earlier lines dropped`;
    if (this.#dropped === 0) this.#droppedNote.remove();
    else if (!this.#droppedNote.isConnected) this.#log.prepend(this.#droppedNote);
  }

  #render(): void {
    const began = performance.now();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const log = this.#log;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
    this.#updateRows();
    if (wasAtEnd) log.scrollTop = log.scrollHeight;
    this.#restUntil = performance.now() + REST_FACTOR * (performance.now() - began);
  }
}
