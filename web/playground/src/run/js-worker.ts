// Runs one JavaScript module, and traces each of its faults to a line and a coroutine.
import * as framewise from "framewise";
import * as progress from "framewise/progress";
import { formatValue } from "../../../inspector/live/format-value.ts";
import { shareRunner } from "../../../inspector/live/share.ts";
import type { Informer } from "../../../src/base/places.ts";
import { begin, checkBusy, clock, crash, end, inspect, output, report, serve } from "./host.ts";
import { type Importable, instrument, type Module, PROBES, type Probes } from "./instrument.ts";
import { makeConsole } from "./js-console.ts";
import { withTweenedColors } from "./js-shape.ts";
import type { Loops } from "./loops.ts";
import { tellPage } from "./protocol.ts";
import { scene } from "./scene.ts";
import * as stage from "./stage.ts";
import { blame, MAX_COUNT } from "./watchdog.ts";

const FILE = "main.js";
const GRACE_MILLISECONDS = 200;

const DROPPED =
  "this call's result is ignored. A wait or a coroutine does nothing until it is yielded, or " +
  "given to a call such as runner.start";

/** How a runner is told the place of the coming wait, which it cannot see for itself. */
const NOTE = Symbol.for("framewise.note");
/** And how it is given the means to find the place of a call, and the name of a generator. */
const INFORM = Symbol.for("framewise.inform");
type Noting = framewise.Runner & {
  [NOTE](file: string, line: number): void;
  [INFORM](informer: Informer): void;
};

const waitLines = new Map<framewise.Handle, number>();
const generatorNames = new WeakMap<object, string>();
let runner: Noting | undefined;
let programUrl: string | undefined;
let currentLine: number | undefined;
let callLine = 1;
let stepsToCheck = 1;
let loops: Loops | undefined;
/** What has been warned of, so that a mistake in a loop is told once. */
const warned = new Set<string>();
/** What was last thrown or rejected, which may have no stack trace of its own. */
let lastThrown: { value: unknown; line: number } | undefined;

const current = () => runner?.current ?? undefined;
const moduleUrl = (code: string) =>
  URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** The innermost line of the program in an error's stack trace. */
function lineInStack(value: unknown): number | undefined {
  if (!(value instanceof Error)) return undefined;
  const after = value.stack?.split(`${programUrl}:`)[1];
  return after ? Number.parseInt(after, 10) : undefined;
}

function lineOf(thrown: unknown): number | undefined {
  const isLast = lastThrown && Object.is(lastThrown.value, thrown);
  return lineInStack(thrown) ?? (isLast ? lastThrown?.line : undefined);
}

/** `chain` has the coroutines that the error has ended, innermost first. */
const onError: framewise.RunnerOptions["onError"] = (error, handle, chain) => {
  const waits = chain.map(({ at }) => (at?.file === FILE ? at.line : undefined));
  const [name = handle?.name, ...outer] = chain.map((link) => link.name);
  const line = waits[0] ?? lineOf(error) ?? waits.find(Boolean) ?? chain[0]?.startedAt?.line;
  report(`Unhandled error ${blame(name, outer)}: ${formatValue(error)}`, line);
};

const onWarning: framewise.RunnerOptions["onWarning"] = (message, handle) => {
  output.write("warning", message, handle ? waitLines.get(handle) : undefined);
};

/** Makes a runner of the program's the one that the page shows. */
function adopt<Made extends framewise.Runner>(made: Made): Made {
  runner = made as Made & Noting;
  // A first note has the runner find the names of generator objects, as it does under `debug`.
  runner[NOTE](FILE, 1);
  runner[INFORM]({
    place: () => ({ file: FILE, line: callLine }),
    name: (generator) => generatorNames.get(generator),
  });
  waitLines.clear();
  inspect(runner, shareRunner);
  return made;
}

const createRunner: typeof framewise.createRunner = async (options) =>
  adopt(await framewise.createRunner({ onError, onWarning, ...options }));

const createRunnerSync: typeof framewise.createRunnerSync = (options) =>
  adopt(framewise.createRunnerSync({ onError, onWarning, ...options }));

const tween = (target: object, to: object, ...rest: [number]) =>
  framewise.tween(target, withTweenedColors(target, to) as object, ...rest);

const modules = {
  framewise: { ...framewise, createRunner, createRunnerSync, tween },
  "framewise/progress": progress,
  stage,
};

const isFirstTime = (warning: string) => !warned.has(warning) && Boolean(warned.add(warning));

function step(line: number): void {
  currentLine = line;
  if (--stepsToCheck <= 0) stepsToCheck = checkBusy();
}

const probes: Probes = {
  wait(line, value) {
    const handle = current();
    if (handle) waitLines.set(handle, line);
    runner?.[NOTE](FILE, line);
    return value;
  },
  call(line, value) {
    callLine = line;
    return value;
  },
  name(name, value) {
    if (Object(value) === value) generatorNames.set(value as object, name);
    return value;
  },
  drop(line, column, value) {
    if (typeof value !== "object" || value === null) return;
    const tag = Reflect.get(value, Symbol.toStringTag);
    if ((tag !== "Wait" && tag !== "Generator") || !isFirstTime(`${line}:${column}`)) return;
    output.flush();
    const diagnostics = [{ severity: "warning", message: DROPPED, line, column } as const];
    tellPage({ type: "diagnosed", diagnostics });
  },
  step,
  enter: (id) => loops?.enter(id),
  turn(id, line) {
    loops?.turn(id, line);
    step(line);
  },
  throw(line, value) {
    lastThrown = { value, line };
    return value;
  },
  await(line, value) {
    if (!(value instanceof Promise)) return value;
    value.catch((reason) => lineOf(reason) ?? probes.throw(line, reason));
    return value;
  },
};

/** Gives each module a URL, at which a stub re-exports it from the probes' global. */
function publishModules(): { importable: Importable; globals: Module } {
  const globals = clock.timers.functions;
  Object.defineProperty(globalThis, PROBES, { value: { ...probes, ...modules, globals } });
  const publish = (key: string, module: object) => {
    const names = Object.keys(module);
    return { names, url: moduleUrl(`export const { ${names} } = ${PROBES}["${key}"];`) };
  };
  const importable = new Map(Object.entries(modules).map(([key, all]) => [key, publish(key, all)]));
  return { importable, globals: publish("globals", globals) };
}

function* waitingHandles(): Iterable<[framewise.Handle, number]> {
  for (const [handle, line] of waitLines) {
    if (handle.isRunning) yield [handle, line];
    else waitLines.delete(handle);
  }
}

Object.assign(
  console,
  makeConsole(
    (kind, text, values) => output.write(kind, text, values.map(lineInStack).find(Boolean)),
    () => output.clear(),
  ),
);
scene.author = {
  coroutine: current,
  line: () => callLine,
  warn(text, line) {
    if (isFirstTime(`${line} ${text}`))
      output.write("warning", text, line ?? lineInStack(new Error()));
  },
};

serve({
  async start(source) {
    const { importable, globals } = publishModules();
    const result = instrument(String(source), importable, globals);
    if ("errors" in result) {
      tellPage({ type: "diagnosed", diagnostics: result.errors });
      return end(true);
    }
    programUrl = moduleUrl(result.code);
    begin();
    const evaluated = import(/* @vite-ignore */ programUrl).catch(crash);
    // A module may await a coroutine's result, which only frames can bring.
    await Promise.race([
      evaluated,
      new Promise((resolve) => setTimeout(resolve, GRACE_MILLISECONDS)),
    ]);
  },
  draw: (paint) => scene.draw(paint),
  forEachWait(visit) {
    for (const [, line] of waitingHandles()) visit(line);
  },
  describeWaits() {
    const lines = new Map([...waitingHandles()].map(([{ index }, line]) => [index, line]));
    return (runner?.snapshot().slots ?? []).flatMap(({ index, name, resumes, waitingFor }) =>
      waitingFor ? { line: lines.get(index), name: String(name), resumes, wait: waitingFor } : [],
    );
  },
  idleHint() {
    if (!runner?.count || runner.frame > 0) return undefined;
    return "The coroutines are waiting for their first frame. Call runner.play().";
  },
  count: () => ({
    coroutines: runner?.count ?? 0,
    shapes: scene.count(MAX_COUNT),
    timers: clock.timers.count,
  }),
  watchLoops(watched) {
    loops = watched;
  },
  currentName: () => current()?.name,
  currentLine: () => currentLine,
  updates: () => runner?.frame ?? 0,
  onUncaught: (thrown) => report(`Uncaught in main: ${formatValue(thrown)}`, lineOf(thrown)),
});
