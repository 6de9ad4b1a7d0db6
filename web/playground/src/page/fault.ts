import type { OutputLine } from "../run/protocol.ts";
import { outputRow } from "./console.ts";
import { element, onClick, passFocus } from "./dom.ts";

/** Keeps what went wrong in view, however far the console or the page has scrolled. */
export class FaultBanner {
  readonly #banner = element("#fault");
  #error: OutputLine[] = [];
  #warning: OutputLine[] = [];

  constructor(private readonly goToLine: (line: number) => void) {
    onClick("#fault > button", () => {
      passFocus(this.#banner, "#run");
      this.#banner.hidden = true;
    });
  }

  clear(): void {
    this.#error = this.#warning = [];
    this.#render();
  }

  /** It stays for the rest of the run, and after it. */
  showError(error: OutputLine): void {
    this.#error = [error];
    this.#warning = [];
    this.#render();
  }

  /** It covers any error for as long as it is true. No lines take it away. */
  showWarning(lines: OutputLine[]): void {
    if (lines[0]?.text === this.#warning[0]?.text) return;
    this.#warning = lines;
    this.#render();
  }

  #render(): void {
    const lines = this.#warning.length > 0 ? this.#warning : this.#error;
    const rows = lines.map((line) => outputRow(line, this.goToLine));
    passFocus(this.#banner, rows.length > 0 ? "#fault .output" : "#run");
    element("#fault .output").replaceChildren(...rows);
    this.#banner.hidden = rows.length === 0;
  }
}
