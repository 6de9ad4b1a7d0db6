// Takes whole events from a recording that has no end yet: one that is still being written, or
// whose program died. It only counts brackets, and leaves the parsing to JSON.parse.
import { isFields, RecordingError } from "./fields.ts";
import { eventsOf, notATrace } from "./header.ts";

const OPENING = '{"otherData":{"format":"framewise"';
const EVENTS_BEGIN = /"traceEvents"\s*:\s*\[/;
/** Between two events. Inside a text its quotes would be escaped. */
const SEAM = /\}\s*,\s*\{\s*"pid"/;
/** The most that may stand before the list of events, and after it. */
const MAX_HEADER_LENGTH = 65_536;

const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [...'"\\{}[]'].map(
  (character) => character.charCodeAt(0),
);

function parseOrRefuse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new RecordingError("damaged", `The recording is damaged: ${error.message}.`);
  }
}

function parseIfWhole(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Only the recorder's own header is ever seen half written. */
function mayBecomeHeader(head: string): boolean {
  return OPENING.startsWith(head.replace(/\s/g, "").slice(0, OPENING.length));
}

/** Why text with no list of events near its beginning is refused. */
function explainHeader(text: string): RecordingError {
  const start = text.trimStart();
  if (!start.startsWith("{") && !start.startsWith("[")) return notATrace("it is not JSON");
  return notATrace('it has no list of "traceEvents" near its beginning');
}

export class EventScanner {
  /** The list of events has been closed. */
  hasEnded = false;
  /** Its format and version have been checked. A tool that rewrites it may put them last. */
  isChecked = false;
  /** What has not been handed out: an unfinished header or event, or what follows the list. */
  rest = "";
  #hasBegun = false;
  #depth = 0;
  #quoted = false;
  #escaped = false;

  /** Takes the next stretch of text, and returns the events that it completes. */
  push(text: string): unknown[] {
    if (!this.#hasBegun) return this.#pushHeader(text);
    const end = this.hasEnded ? 0 : this.#scan(text);
    const whole = end ? this.rest + text.slice(0, end) : "";
    this.rest = end ? text.slice(end) : this.rest + text;
    if (SEAM.test(end ? this.rest : text)) {
      const message = "The recording is damaged: a quote or a bracket is never closed.";
      throw new RecordingError("damaged", message);
    }
    if (this.hasEnded && !this.isChecked) this.#checkFooter();
    return parseOrRefuse(`[${whole.replace(/^\s*,/, "")}]`) as unknown[];
  }

  #pushHeader(text: string): unknown[] {
    const all = this.rest + text;
    const head = all.slice(0, MAX_HEADER_LENGTH);
    const found = EVENTS_BEGIN.exec(head);
    const length = found ? found.index + found[0].length : 0;
    const header = found && parseIfWhole(`${head.slice(0, length)}]}`);
    if (!isFields(header)) {
      if (found || head.length < all.length || !mayBecomeHeader(head)) throw explainHeader(all);
      this.rest = all;
      return [];
    }
    if (header.otherData) this.#check(header);
    this.rest = "";
    this.#hasBegun = true;
    return this.push(all.slice(length));
  }

  #checkFooter(): void {
    if (this.rest.length > MAX_HEADER_LENGTH) throw notATrace("another tool has written it");
    const footer = parseIfWhole(`{"traceEvents":[${this.rest}`);
    if (footer) this.#check(footer);
  }

  #check(trace: unknown): void {
    eventsOf(trace);
    this.isChecked = true;
  }

  /** Returns where the last whole event in the text ends, or 0. */
  #scan(text: string): number {
    let end = 0;
    for (let at = 0; at < text.length && !this.hasEnded; at++) {
      const code = text.charCodeAt(at);
      if (this.#escaped) this.#escaped = false;
      else if (code === BACKSLASH) this.#escaped = true;
      else if (code === QUOTE) this.#quoted = !this.#quoted;
      else if (this.#quoted) continue;
      else if (code === OPEN_BRACE || code === OPEN_BRACKET) this.#depth++;
      else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
        if (--this.#depth === 0) end = at + 1;
        this.hasEnded = this.#depth < 0;
      }
    }
    return end;
  }
}
