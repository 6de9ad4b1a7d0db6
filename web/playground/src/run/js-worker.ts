// Runs one JavaScript module.
import * as framewise from "framewise";
import { formatValue } from "./format-value.ts";
import { checkBusy, crash, end, inspect, output, serve } from "./host.ts";
import { type Importable, instrument, PROBES, type Probes } from "./instrument.ts";
import { type OutputLine, tellPage } from "./protocol.ts";
import { scene } from "./scene.ts";
import * as stage from "./stage.ts";

const TURNS_BETWEEN_CHECKS = 1024;
const GRACE_MILLISECONDS = 200;

const waitLines = new Map<framewise.Handle, number>();
let runner: framewise.Runner | undefined;
let programUrl: string | undefined;
let turns = 0;

const current = () => runner?.current ?? undefined;
const moduleUrl = (code: string) =>
  URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

const createRunner: typeof framewise.createRunner = async (options) => {
  runner = await framewise.createRunner(options);
  waitLines.clear();
  inspect(runner);
  return runner;
};

const modules = { framewise: { ...framewise, createRunner }, stage };

const probes: Probes = {
  wait(line, value) {
    const handle = current();
    if (handle) waitLines.set(handle, line);
    return value;
  },
  loop() {
    if (++turns % TURNS_BETWEEN_CHECKS === 0) checkBusy();
  },
};

/** Gives each module a URL, at which a stub re-exports it from the probes' global. */
function publishModules(): Importable {
  Object.defineProperty(globalThis, PROBES, { value: { ...probes, modules } });
  return new Map(
    Object.entries(modules).map(([specifier, module]) => {
      const names = Object.keys(module);
      const url = moduleUrl(`export const { ${names} } = ${PROBES}.modules.${specifier};`);
      return [specifier, { url, names }];
    }),
  );
}

/** The innermost line of the program in an error's stack trace. */
function lineOf(value: unknown): number | undefined {
  if (!(value instanceof Error)) return undefined;
  const after = value.stack?.split(`${programUrl}:`)[1];
  return after ? Number.parseInt(after, 10) : undefined;
}

function printer(kind: OutputLine["kind"]) {
  return (...values: unknown[]) => {
    const text = values.map((value) => formatValue(value)).join(" ");
    output.write(kind, text, values.map(lineOf).find(Boolean));
  };
}

const print = printer("text");
Object.assign(console, { log: print, info: print, debug: print });
Object.assign(console, { warn: printer("warning"), error: printer("error") });
scene.currentOwner = current;

serve({
  async start(source) {
    const result = instrument(String(source), publishModules());
    if ("errors" in result) {
      tellPage({ type: "rejected", diagnostics: result.errors });
      return end(true);
    }
    programUrl = moduleUrl(result.code);
    const evaluated = import(/* @vite-ignore */ programUrl).catch(crash);
    // A module may await a coroutine's result, which only frames can bring.
    await Promise.race([
      evaluated,
      new Promise((resolve) => setTimeout(resolve, GRACE_MILLISECONDS)),
    ]);
  },
  draw: (paint) => scene.draw(paint),
  forEachWait(visit) {
    for (const [handle, line] of waitLines) {
      if (handle.isRunning) visit(line, handle.index, handle.generation);
      else waitLines.delete(handle);
    }
  },
  currentName: () => current()?.name,
  onUncaught: (thrown) => printer("error")("Uncaught", thrown),
});
