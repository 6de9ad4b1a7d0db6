// What a run's worker does in either language: frames, output, input and the inspector's feed.

// The package's entry would bring the element and its views into each worker.
import { shareWithOwnRecorder } from "../../../inspector/live/share.ts";
import { Clock } from "./clock.ts";
import { Controls } from "./controls.ts";
import { Output } from "./output.ts";
import { Painter, type Shape } from "./painter.ts";
import {
  type Code,
  type OutputLine,
  type Tick,
  type ToWorker,
  tellPage,
  type Waits,
  WIDTH,
} from "./protocol.ts";
import { makeSketch } from "./sketch.ts";
import { Watchdog, type Watched } from "./watchdog.ts";

/** What differs between the languages. */
export interface Program extends Watched {
  /** Calls `begin`, and resolves when the program is ready for its first frame. */
  start(code: Code): Promise<void>;
  /** Called after each frame's updates. */
  afterFrame?(): void;
  draw(paint: (shape: Shape) => void): void;
  /** Gives the line of each coroutine's wait. */
  forEachWait(visit: (line: number) => void): void;
  /** Prints what has been written with no newline. */
  endLines?(): void;
  /** What may have been forgotten, if the program asks for no frames. */
  idleHint?(): string | undefined;
  /** Is given whatever is thrown and not caught. */
  onUncaught(thrown: unknown): void;
}

type Inspected = Parameters<typeof shareWithOwnRecorder>[0];

const REFRESH_MILLISECONDS = 125;
/** For how many ticks in a row a program may be idle before it gets a hint. */
const IDLE_TICKS = 15;
const MAX_FAULT_LENGTH = 600;
const POINTER_MARK = { kind: "ring", size: 6, width: 0, height: 0, alpha: 1, text: "" } as const;

export const output = new Output();
export const controls = new Controls();
export const clock = new Clock();

const painter = new Painter();
let program: Program;
let watchdog: Watchdog;
let inspected: Inspected | undefined;
let stopSharing: (() => void) | undefined;
let hasEnded = false;
let hasFault = false;
let refreshedAt = 0;
let idleTicks = 0;
let sketchedFrame = 0;
let pixelWidth = WIDTH;

/** Says that all is loaded, and that the program's own code is about to run. */
export function begin(): void {
  tellPage({ type: "begun" });
}

/** Feeds the page's inspector from this runner, in place of any earlier one. */
export function inspect(source: Inspected, share = shareWithOwnRecorder): void {
  const { port1, port2 } = new MessageChannel();
  // Letting a runner go takes back the visitor's pause and speed, which the next one should have.
  const { paused, speed } = clock;
  stopSharing?.();
  Object.assign(clock, { paused, speed });
  inspected = source;
  sketchedFrame = 0;
  tellPage({ type: "inspect", port: port2 }, [port2]);
  stopSharing = share(source, port1, { transport: clock });
}

/** Prints a fault. The page keeps the first in view, unless a later one `isGraver`. */
export function report(text: string, line?: number, isGraver = false): void {
  output.write("error", text, line);
  if (hasFault && !isGraver) return;
  hasFault = true;
  output.flush();
  const shown = text.length > MAX_FAULT_LENGTH ? `${text.slice(0, MAX_FAULT_LENGTH)}…` : text;
  tellPage({ type: "fault", fault: { kind: "error", text: shown, line } });
}

/** For instrumented loops and functions. Returns after how many steps to call it again. */
export function checkBusy(): number {
  const now = performance.now();
  output.flushIfDue(now);
  return watchdog.check(now);
}

function reportBusy(lines: OutputLine[], isUpdating: boolean): void {
  program.endLines?.();
  for (const { kind, text, line } of lines) output.write(kind, text, line);
  output.flush();
  // The inspector has been left far behind, and a new feed begins with the present.
  if (isUpdating && inspected) inspect(inspected);
  tellPage({ type: "busy", lines, waits: isUpdating ? countWaits() : undefined });
}

/** Sends the page what it has yet to see. The page then discards this worker. */
export function end(failed: boolean, picture?: ImageBitmap): void {
  if (hasEnded) return;
  hasEnded = true;
  output.flush();
  try {
    stopSharing?.();
  } finally {
    tellPage({ type: "ended", failed, picture }, picture ? [picture] : []);
  }
}

/** Ends the run with a fault, which the page shows in place of any earlier one. */
export function fail(text: string, line?: number, picture?: ImageBitmap): void {
  if (hasEnded) return;
  program.endLines?.();
  report(text, line, true);
  end(true, picture);
}

/** The inspector is not sent what the run has piled up, which would take far more memory again. */
function failAtLimit(text: string, line?: number): void {
  stopSharing = undefined;
  fail(text, line);
}

function countWaits(): Waits {
  const waits: Waits = new Map();
  program.forEachWait((line) => waits.set(line, (waits.get(line) ?? 0) + 1));
  return waits;
}

function takePicture(): ImageBitmap {
  painter.begin(pixelWidth);
  program.draw((shape) => painter.paint(shape));
  const { x, y } = controls.pointer;
  if (controls.isSteered) painter.paint({ ...POINTER_MARK, x, y, color: "white" });
  return painter.end();
}

/** Sends the page each new frame's shapes, for when the visitor looks back. */
function sendSketch(): void {
  const frame = program.updates();
  if (frame <= sketchedFrame) return;
  sketchedFrame = frame;
  const sketch = makeSketch(frame, (paint) => program.draw(paint));
  tellPage({ type: "sketch", sketch }, [sketch.numbers.buffer]);
}

/** For a program that ends by itself, in a frame that will have no answer. */
export function takeLastPicture(): ImageBitmap {
  sendSketch();
  return takePicture();
}

/** Runs the frames that are due. Returns whether there were any. */
async function runFrames(tick: Tick): Promise<boolean> {
  let ranFrame = false;
  for (const milliseconds of clock.takeFrames(tick.time, tick.frameRate)) {
    // As between a display's frames, the promises that one has settled go on before the next.
    if (ranFrame) await new Promise((resolve) => setTimeout(resolve));
    if (hasEnded || (ranFrame && clock.paused)) break;
    if (clock.runFrame(milliseconds) && !hasEnded) {
      ranFrame = true;
      program.afterFrame?.();
      sendSketch();
    }
    controls.endFrame();
  }
  return ranFrame;
}

async function answer(tick: Tick): Promise<void> {
  controls.receive(tick.input, tick.time);
  const ranFrame = await runFrames(tick);
  if (hasEnded) return;

  // Promises and the inspector can change a program that is standing still, but seldom do.
  const isRefreshDue = tick.time - refreshedAt >= REFRESH_MILLISECONDS;
  if (isRefreshDue) refreshedAt = tick.time;
  const picture = ranFrame || isRefreshDue ? takePicture() : undefined;
  const waits = isRefreshDue ? countWaits() : undefined;
  const activity = clock.paused ? "paused" : clock.isWanted ? "running" : "idle";
  idleTicks = activity === "idle" ? idleTicks + 1 : 0;
  const hint = idleTicks > IDLE_TICKS ? program.idleHint?.() : undefined;
  tellPage({ type: "frame", activity, picture, waits, hint }, picture ? [picture] : []);
}

/** Reports what was thrown, and ends the run. */
export function crash(thrown: unknown): void {
  reportError(thrown);
  end(true);
}

/** Makes this worker serve the page with that program. */
export function serve(served: Program): void {
  program = served;
  watchdog = new Watchdog(program, { warn: reportBusy, fail: failAtLimit });
  const onUncaught = (event: Event, thrown: unknown) => {
    event.preventDefault();
    if (!hasEnded) program.onUncaught(thrown);
  };
  addEventListener("error", (event) => onUncaught(event, event.error));
  addEventListener("unhandledrejection", (event) => onUncaught(event, event.reason));

  let queue = Promise.resolve();
  addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
    pixelWidth = data.pixelWidth;
    const obey = () => (data.type === "start" ? program.start(data.code) : answer(data));
    queue = queue.then(obey).catch(crash);
  });
}
