// Notices a program that keeps its worker for too long, or makes too much, and says where. The page
// shares no memory with the worker, so only the program itself can tell: its loops and functions
// call `check`.
import { Loops } from "./loops.ts";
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
  /** How many it has of each thing that an endless loop could fill the memory with. */
  count(): Record<string, number>;
  /** From now on, its loops are to tell this of themselves, or nothing. */
  watchLoops(loops: Loops | undefined): void;
}

export interface Alarms {
  /** `isUpdating` says that the runner is well, and that the loop around it does not end. */
  warn(lines: OutputLine[], isUpdating: boolean): void;
  /** The run must end. */
  fail(text: string, line?: number): void;
}

/** Of each thing that a program is asked to count. */
export const MAX_COUNT = 250_000;
const COUNT_MILLISECONDS = 10;
/** Watching loops slows them, so it begins only once a frame is late. */
const LATE_MILLISECONDS = 250;
const BUSY_MILLISECONDS = BUSY_SECONDS * 1000;
/** A program is stuck once it has run for this long without beginning an update. */
const STUCK_MILLISECONDS = 500;
/** A longer gap between two checks counts as this: a busy machine may not have run the worker. */
const MAX_GAP_MILLISECONDS = 50;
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
  #updates = 0;
  /** Milliseconds of running since `#updates` last changed. */
  #ranSinceUpdate = 0;
  /** What `#updates` was when the warning fell due. */
  #updatesWhenDue?: number;
  #countedAt = 0;
  #loops?: Loops;

  constructor(
    private readonly program: Watched,
    private readonly alarms: Alarms,
  ) {}

  /** Returns after how many steps to check again: few if they are slow. */
  check(now: number): number {
    const gap = now - this.#checkedAt;
    this.#steps = gap < 1 ? Math.min(2 * this.#steps, MAX_STEPS_BETWEEN_CHECKS) : 1;
    this.#checkedAt = now;
    this.#ranSinceUpdate += Math.min(gap, MAX_GAP_MILLISECONDS);
    if (now - this.#countedAt >= COUNT_MILLISECONDS) this.#checkCounts(now);
    const busy = now - (this.#since ?? this.#begin(now));
    if (this.#isReported) return this.#steps;
    if (busy > BUSY_MILLISECONDS / 2) this.#examine(busy >= BUSY_MILLISECONDS);
    if (busy > LATE_MILLISECONDS && !this.#loops) {
      this.#watch(new Loops(() => this.program.currentName()));
    }
    return this.#steps;
  }

  #watch(loops: Loops | undefined): void {
    this.#loops = loops;
    this.program.watchLoops(loops);
  }

  #lineToBlame(): number | undefined {
    return this.#loops?.findEndless() ?? this.program.currentLine();
  }

  #checkCounts(now: number): void {
    this.#countedAt = now;
    const [things] = Object.entries(this.program.count()).find(([, n]) => n > MAX_COUNT) ?? [];
    if (!things) return;
    const limit = `${MAX_COUNT.toLocaleString("en")} ${things} at once`;
    const where = blame(this.program.currentName());
    const text = `The run has passed its limit of ${limit}: is there a loop ${where} that does not wait?`;
    this.alarms.fail(text, this.#lineToBlame());
  }

  #begin(now: number): number {
    this.#since = now;
    this.#isReported = false;
    this.#updates = this.program.updates();
    this.#ranSinceUpdate = 0;
    this.#updatesWhenDue = undefined;
    setTimeout(() => {
      this.#since = undefined;
      if (this.#loops) this.#watch(undefined);
    });
    return now;
  }

  #examine(isDue: boolean): void {
    const { program } = this;
    const updates = program.updates();
    if (updates !== this.#updates) this.#ranSinceUpdate = 0;
    this.#updates = updates;
    if (!isDue) return;
    this.#updatesWhenDue ??= updates;
    const name = program.currentName();
    const isUpdating = this.#ranSinceUpdate < STUCK_MILLISECONDS;
    // It takes one more update to be sure. And a coroutine that is only taking its turn is a
    // bystander, so check at each step until main's.
    if (isUpdating && (updates === this.#updatesWhenDue || name !== undefined)) {
      this.#steps = 1;
      return;
    }
    this.#isReported = true;
    const text = isUpdating
      ? `A loop in main has updated the runner for ${BUSY_SECONDS} s, and no frame can be shown until it ends.`
      : `No frame has ended for ${BUSY_SECONDS} s: is there an endless loop ${blame(name)}? Frames pass only while a program waits.`;
    const waits = isUpdating ? listWaits(program.describeWaits()) : [];
    this.alarms.warn([warning(text, this.#lineToBlame()), ...waits], isUpdating);
  }
}
