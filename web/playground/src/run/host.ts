// What a run's worker does in either language: frames, output, input and the inspector's feed.
import { shareRunner } from "framewise/inspector";
import { Clock } from "./clock.ts";
import { Controls } from "./controls.ts";
import { Output } from "./output.ts";
import { Painter, type Shape } from "./painter.ts";
import { type Code, type Tick, type ToWorker, tellPage, type Waits } from "./protocol.ts";

export type WaitVisitor = (line: number, index: number, generation: number) => void;

/** What differs between the languages. */
export interface Program {
  /** Resolves when the program is ready for its first frame. */
  start(code: Code): Promise<void>;
  /** Called after each frame's updates. */
  afterFrame?(): void;
  draw(paint: (shape: Shape) => void): void;
  forEachWait(visit: WaitVisitor): void;
  /** The name of the coroutine that is executing. */
  currentName(): string | undefined;
  /** Is given whatever is thrown and not caught. */
  onUncaught(thrown: unknown): void;
}

const BUSY_SECONDS = 2;
const REFRESH_MILLISECONDS = 125;

export const output = new Output();
export const controls = new Controls();

const clock = new Clock();
const painter = new Painter();
let program: Program;
let stopSharing: (() => void) | undefined;
let hasEnded = false;
let refreshedAt = 0;
let busy: { since: number; reported: boolean } | undefined;

/** Feeds the page's inspector from this runner, in place of any earlier one. */
export function inspect(source: Parameters<typeof shareRunner>[0]): void {
  const { port1, port2 } = new MessageChannel();
  stopSharing?.();
  tellPage({ type: "inspect", port: port2 }, [port2]);
  stopSharing = shareRunner(source, port1, { transport: clock });
}

/** The words that blame the executing coroutine, if there is one. */
export function blame(): string {
  const name = program.currentName();
  return name === undefined ? "" : ` in coroutine "${name}"`;
}

/**
 * Instrumented loops call this now and then. The page shares no memory with the worker, so only
 * the loop itself can say which coroutine is stuck.
 */
export function checkBusy(): void {
  output.flushIfDue();
  if (!busy) {
    busy = { since: performance.now(), reported: false };
    setTimeout(() => {
      busy = undefined;
    });
  }
  if (busy.reported || performance.now() - busy.since < BUSY_SECONDS * 1000) return;
  busy.reported = true;
  const cause = `No frame has ended for ${BUSY_SECONDS} s: is there an endless loop${blame()}?`;
  output.write("warning", `${cause} A loop must wait to let frames pass. Stop ends the program.`);
  output.flush();
  tellPage({ type: "busy" });
}

/** Sends the page what it has yet to see. The page then discards this worker. */
export function end(failed: boolean): void {
  if (hasEnded) return;
  hasEnded = true;
  output.flush();
  try {
    stopSharing?.();
  } finally {
    tellPage({ type: "ended", failed });
  }
}

function countWaits({ selected }: Tick): Waits {
  const waits: Waits = { counts: new Map() };
  program.forEachWait((line, index, generation) => {
    waits.counts.set(line, (waits.counts.get(line) ?? 0) + 1);
    if (selected?.index === index && selected.generation === generation) waits.selectedLine = line;
  });
  return waits;
}

function takePicture({ pixelWidth }: Tick): ImageBitmap {
  painter.begin(pixelWidth);
  program.draw((shape) => painter.paint(shape));
  return painter.end();
}

/** Runs the frames that are due. Returns whether there were any. */
async function runFrames(tick: Tick): Promise<boolean> {
  let ranFrame = false;
  for (const milliseconds of clock.takeFrames(tick.time, tick.frameRate)) {
    // As between a display's frames, the promises that one has settled go on before the next.
    if (ranFrame) await new Promise((resolve) => setTimeout(resolve));
    if (hasEnded) break;
    if (clock.runFrame(milliseconds) && !hasEnded) {
      ranFrame = true;
      program.afterFrame?.();
    }
    controls.endFrame();
  }
  return ranFrame;
}

async function answer(tick: Tick): Promise<void> {
  controls.receive(tick.input);
  const ranFrame = await runFrames(tick);
  if (hasEnded) return;

  // Timers and the inspector can change a program that is standing still, but seldom do.
  const isRefreshDue = tick.time - refreshedAt >= REFRESH_MILLISECONDS;
  if (isRefreshDue) refreshedAt = tick.time;
  const picture = ranFrame || isRefreshDue ? takePicture(tick) : undefined;
  const waits = isRefreshDue ? countWaits(tick) : undefined;
  const activity = clock.paused ? "paused" : clock.isWanted ? "running" : "idle";
  tellPage({ type: "frame", activity, picture, waits }, picture ? [picture] : []);
}

/** Reports what was thrown, and ends the run. */
export function crash(thrown: unknown): void {
  reportError(thrown);
  end(true);
}

/** Makes this worker serve the page with that program. */
export function serve(served: Program): void {
  program = served;
  const onUncaught = (event: Event, thrown: unknown) => {
    event.preventDefault();
    if (!hasEnded) program.onUncaught(thrown);
  };
  addEventListener("error", (event) => onUncaught(event, event.error));
  addEventListener("unhandledrejection", (event) => onUncaught(event, event.reason));

  let queue = Promise.resolve();
  addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
    const obey = () => (data.type === "start" ? program.start(data.code) : answer(data));
    queue = queue.then(obey).catch(crash);
  });
}
