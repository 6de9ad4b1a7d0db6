// Notices a program that keeps its worker for too long, and says where. The page shares no memory
// with the worker, so only the program itself can tell: its loops and functions call `check`.
import { BUSY_SECONDS, type OutputLine } from "./protocol.ts";

export interface Wait {
  line?: number;
  resumes: number;
  name: string;
  /** What it waits for, in words. */
  wait: string;
}

export interface Watched {
  /** The name of the coroutine that is executing. */
  currentName(): string | undefined;
  currentLine(): number | undefined;
  /** How many updates the newest runner has begun. */
  updates(): number;
  describeWaits(): Wait[];
}

const BUSY_MILLISECONDS = BUSY_SECONDS * 1000;
/** A runner that has been updated as lately as this is not what is stuck. */
const LIVELY_MILLISECONDS = 500;
const MAX_STEPS_BETWEEN_CHECKS = 64;
const MAX_WAITS_SHOWN = 5;

/** The words that blame a coroutine, or else the rest of the program. */
export function blame(name: string | undefined, awaiters: string[] = []): string {
  const outer = awaiters.length > 0 ? ` (awaited by ${awaiters.join(" <- ")})` : "";
  return name === undefined ? "in main" : `in coroutine "${name}"${outer}`;
}

const warning = (text: string, line?: number): OutputLine => ({ kind: "warning", text, line });

/** Those that have run least come first: they are what a loop of updates is waiting for. */
function listWaits(waits: Wait[]): OutputLine[] {
  waits.sort((a, b) => Number(!a.line) - Number(!b.line) || a.resumes - b.resumes);
  const shown = waits
    .slice(0, MAX_WAITS_SHOWN)
    .map(({ name, wait, line }) => warning(`Coroutine "${name}" still waits: ${wait}.`, line));
  const more = waits.length - shown.length;
  return more > 0 ? [...shown, warning(`So do ${more} more.`)] : shown;
}

export class Watchdog {
  /** Since when the worker has had no pause. */
  #since?: number;
  #isReported = false;
  #checkedAt = 0;
  #steps = 1;
  #updates = { count: 0, at: 0 };

  /** `isUpdating` says that the runner is well, and that the loop around it does not end. */
  constructor(
    private readonly program: Watched,
    private readonly report: (lines: OutputLine[], isUpdating: boolean) => void,
  ) {}

  /** Returns after how many steps to check again: few if they are slow. */
  check(now: number): number {
    const isFast = now - this.#checkedAt < 1;
    this.#steps = isFast ? Math.min(2 * this.#steps, MAX_STEPS_BETWEEN_CHECKS) : 1;
    this.#checkedAt = now;
    if (this.#since === undefined) this.#begin(now);
    else if (!this.#isReported && now - this.#since > BUSY_MILLISECONDS / 2) {
      this.#examine(now, now - this.#since >= BUSY_MILLISECONDS);
    }
    return this.#steps;
  }

  #begin(now: number): void {
    this.#since = now;
    this.#isReported = false;
    this.#updates = { count: this.program.updates(), at: Number.NEGATIVE_INFINITY };
    setTimeout(() => {
      this.#since = undefined;
    });
  }

  #examine(now: number, isDue: boolean): void {
    const { program } = this;
    const count = program.updates();
    if (count !== this.#updates.count) this.#updates = { count, at: now };
    if (!isDue) return;
    const name = program.currentName();
    const isUpdating = now - this.#updates.at < LIVELY_MILLISECONDS;
    // A coroutine that is only taking its turn is a bystander, so check at each step until main's.
    if (isUpdating && name !== undefined) {
      this.#steps = 1;
      return;
    }
    this.#isReported = true;
    const text = isUpdating
      ? `A loop in main has updated the runner for ${BUSY_SECONDS} s, and no frame can be shown until it ends.`
      : `No frame has ended for ${BUSY_SECONDS} s: is there an endless loop ${blame(name)}? Frames pass only while a program waits.`;
    const waits = isUpdating ? listWaits(program.describeWaits()) : [];
    this.report([warning(text, program.currentLine()), ...waits], isUpdating);
  }
}
