// Runs one compiled C program, as a side module of the runtime in ../../runtime.
import createRuntime, { type Runtime } from "#generated/runtime.js";
import runtimeUrl from "#generated/runtime.wasm?url";
import { messageOf } from "../errors.ts";
import {
  begin,
  checkBusy,
  controls,
  end,
  fail,
  inspect,
  output,
  report,
  serve,
  takeLastPicture,
} from "./host.ts";
import type { Loops } from "./loops.ts";
import { ByteLines } from "./output.ts";
import { SHAPE_KINDS, type Shape } from "./painter.ts";
import { blame, type Wait } from "./watchdog.ts";

/** How Chromium, Safari and Firefox say that their own call stack is full. */
const TOO_DEEP = /call stack size exceeded|too much recursion/i;
/** The engines' words for the traps that a program can cause, and plainer ones. */
const TRAPS: [RegExp, string][] = [
  [
    /memory access out of bounds|out of bounds memory|^index out of bounds/i,
    "a pointer leads outside all memory",
  ],
  [
    /signature mismatch|null function|table index|indirect call|call_indirect/i,
    "a function was called through a pointer of another type, or a damaged one",
  ],
  [/unreachable/i, "it did something that C leaves undefined"],
];
const MAX_MEMORY_BYTES = 2 ** 31;

const stdout = new ByteLines((text) => output.write("text", text));
const stderr = new ByteLines((text) => output.write("error", text));
const updateListeners = new Set<() => void>();
let runtime: Runtime;
/** The limits are already the next stack's, so a call of the runtime would seem to overflow. */
let isBetweenStacks = false;
let hasExited = false;
let loops: Loops | undefined;
let paintShape: (shape: Shape) => void;
let visitWait: (wait: Wait) => void;

const textAt = (pointer: number) => runtime.UTF8ToString(pointer);

const currentLine = () => runtime?._playground_current_line() || undefined;

function endLines(): void {
  stdout.end();
  stderr.end();
}

function exit(status: number): void {
  const message = `The program exited with status ${status}.`;
  hasExited = true;
  if (status !== 0) {
    fail(message, undefined, takeLastPicture());
    return;
  }
  endLines();
  output.write("note", message);
  end(false, takeLastPicture());
}

/** The library's own words for an overflow suggest flags that are out of a visitor's reach. */
function explain(thrown: unknown): string {
  const reason = messageOf(thrown);
  if (!runtime) return `The C runtime could not be loaded: ${reason}`;
  if (TOO_DEEP.test(reason)) {
    const advice = "calls are nested deeper than the browser allows. Use a loop instead";
    return `Stack overflow ${blame(currentName())}: ${advice}.`;
  }
  const overflow = runtime.framewiseExplain?.(thrown);
  if (overflow?.includes("in coroutine")) return `${overflow.replace(/^s/, "S")}.`;
  if (overflow) return "Stack overflow in main, whose stack is 8 MiB. Make large arrays static.";
  const [, cause = reason] = TRAPS.find(([pattern]) => pattern.test(reason)) ?? [];
  return `The program crashed ${blame(currentName())}: ${cause}.`;
}

function currentName(): string | undefined {
  try {
    return textAt(runtime._playground_current_name()) || undefined;
  } catch {
    // The program has written over its runner, and a message without a name must do.
    return undefined;
  }
}

function inspectRunner(runner: number): void {
  // Emscripten puts an underscore before each export's name.
  const exports = Object.entries(runtime).map(([name, value]) => [name.slice(1), value]);
  inspect({
    runner,
    exports: Object.fromEntries(exports),
    memory: {
      get buffer() {
        return runtime.HEAPU8.buffer;
      },
    },
    afterUpdate(listener) {
      updateListeners.add(listener);
      return () => updateListeners.delete(listener);
    },
  });
}

/** The functions that runtime/worker.js forwards to. */
const imports = {
  inspect: inspectRunner,
  checkBusy: () => (isBetweenStacks ? 1 : checkBusy()),
  enterLoop: (id: number) => loops?.enter(id),
  turnLoop: (id: number, line: number) => loops?.turn(id, line),
  pointer: controls.pointer,
  keyDown: (code: number) => controls.isKeyDown(textAt(code)),
  visitWait(line: number, resumes: number, name: number, wait: number) {
    visitWait({ line: line || undefined, resumes, name: textAt(name), wait: textAt(wait) });
  },
  warn: (message: number, line: number) =>
    output.write("warning", textAt(message), line || undefined),
  unhandled(chain: number, code: number, message: number, line: number) {
    // A link of the chain may end with the place of its wait.
    const [name, ...outer] = textAt(chain)
      .replace(/ \(main\.c:\d+\)/g, "")
      .split(" <- ");
    const text = `Unhandled error ${code} ${blame(name || undefined, outer)}: ${textAt(message)}`;
    report(text, line || undefined);
  },
  startFailed(message: number) {
    const text = `A start failed ${blame(currentName())}: ${textAt(message)}`;
    if (runtime.HEAPU8.length < MAX_MEMORY_BYTES) report(text, currentLine());
    else fail(`${text}. The run has reached its limit of 2 GiB of memory.`, currentLine());
  },
  draw(...[kindIndex, x, y, width, height, size, alpha, color, text]: number[]) {
    const kind = SHAPE_KINDS[kindIndex];
    paintShape({ kind, x, y, width, height, size, alpha, color, text: textAt(text) });
  },
  fail(what: number, detail: number): never {
    const more = detail ? `: ${textAt(detail)}` : "";
    fail(`${textAt(what)} ${blame(currentName())}${more}.`, currentLine());
    throw new Error("The program has ended, and must not be returned to");
  },
};

serve({
  async start(code) {
    runtime = await createRuntime({
      worker: imports,
      locateFile: (name) => (name.startsWith("blob:") ? name : runtimeUrl),
      stdin: () => null,
      stdout: (byte) => stdout.put(byte),
      stderr: (byte) => stderr.put(byte),
      // Emscripten prints the reason for an abort here, and `explain` words it better.
      printErr() {},
      onExit: (status) => exit(status),
    });
    const program = URL.createObjectURL(new Blob([code]));
    await runtime.loadDynamicLibrary(program, { global: true, nodelete: true, loadAsync: true });
    // A side module has stack limits of its own, which Emscripten's fibers do not move.
    runtime.framewiseBeforeSwap = (base, limit) => {
      isBetweenStacks = true;
      runtime.setDylinkStackLimits(base, limit);
      isBetweenStacks = false;
    };
    begin();
    runtime._playground_run();
  },
  afterFrame() {
    for (const listener of updateListeners) listener();
  },
  endLines,
  draw(paint) {
    paintShape = paint;
    runtime._playground_draw(hasExited);
  },
  forEachWait(visit) {
    visitWait = ({ line }) => line && visit(line);
    runtime._playground_visit_waits(false);
  },
  describeWaits() {
    const waits: Wait[] = [];
    visitWait = (wait) => waits.push(wait);
    runtime._playground_visit_waits(true);
    return waits;
  },
  count: () => ({ coroutines: runtime._playground_count() }),
  watchLoops(watched) {
    loops = watched;
    runtime._playground_watch_loops(watched !== undefined);
  },
  currentName,
  currentLine,
  updates: () => runtime._playground_updates(),
  onUncaught: (thrown) => fail(explain(thrown), currentLine()),
});
