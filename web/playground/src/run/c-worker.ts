// Runs one compiled C program, as a side module of the runtime in ../../runtime.
import createRuntime, { type Runtime } from "#generated/runtime.js";
import runtimeUrl from "#generated/runtime.wasm?url";
import { messageOf } from "../errors.ts";
import {
  blame,
  checkBusy,
  controls,
  end,
  inspect,
  output,
  serve,
  type WaitVisitor,
} from "./host.ts";
import { ByteLines } from "./output.ts";
import { SHAPE_KINDS, type Shape } from "./painter.ts";

/** How Chromium, Safari and Firefox say that their own call stack is full. */
const TOO_DEEP = /call stack size exceeded|too much recursion/i;

const stdout = new ByteLines((text) => output.write("text", text));
const stderr = new ByteLines((text) => output.write("error", text));
const updateListeners = new Set<() => void>();
let runtime: Runtime;
let paintShape: (shape: Shape) => void;
let visitWait: WaitVisitor;

const textAt = (pointer: number) => runtime.UTF8ToString(pointer);

function finish(failed: boolean, message: string, line?: number): void {
  stdout.end();
  stderr.end();
  output.write(failed ? "error" : "note", message, line);
  end(failed);
}

function explain(thrown: unknown): string {
  const reason = messageOf(thrown);
  if (!runtime) return `The C runtime could not be loaded: ${reason}`;
  if (TOO_DEEP.test(reason)) return `Stack overflow${blame()}: calls are nested too deeply.`;
  const overflow = runtime.framewiseExplain?.(thrown);
  if (!overflow) return `The program crashed${blame()}: ${reason}.`;
  // The linker flag that it may suggest is out of a visitor's reach.
  return `${overflow.replace(/^s/, "S").replace(/; raise -s.*/, "")}.`;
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
  checkBusy,
  pointer: controls.pointer,
  keyDown: (code: number) => controls.isKeyDown(textAt(code)),
  countWait: (...wait: Parameters<WaitVisitor>) => visitWait(...wait),
  draw(...[kindIndex, x, y, width, height, size, alpha, rgb, text]: number[]) {
    const color = `#${(rgb & 0xffffff).toString(16).padStart(6, "0")}`;
    const kind = SHAPE_KINDS[kindIndex];
    paintShape({ kind, x, y, width, height, size, alpha, color, text: textAt(text) });
  },
  fail(what: number, detail: number, line: number): never {
    const more = detail ? `: ${textAt(detail)}` : "";
    finish(true, `${textAt(what)}${blame()}${more}.`, line || undefined);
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
      onExit: (status) => finish(status !== 0, `The program exited with status ${status}.`),
    });
    const program = URL.createObjectURL(new Blob([code]));
    await runtime.loadDynamicLibrary(program, { global: true, nodelete: true, loadAsync: true });
    // A side module has stack limits of its own, which Emscripten's fibers do not move.
    runtime.framewiseBeforeSwap = runtime.setDylinkStackLimits;
    runtime._playground_run();
  },
  afterFrame() {
    for (const listener of updateListeners) listener();
  },
  draw(paint) {
    paintShape = paint;
    runtime._playground_draw();
  },
  forEachWait(visit) {
    visitWait = visit;
    runtime._playground_count_waits();
  },
  currentName,
  onUncaught: (thrown) => finish(true, explain(thrown)),
});
