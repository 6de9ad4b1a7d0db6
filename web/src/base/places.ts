// Places in a user's code, read from stack traces. A wait is made before anyone knows which runner
// will get it, so places are taken for as long as any runner has `debug`, and otherwise not at all.

/** A line of a program. */
export interface Place {
  /** The path or URL that a stack trace gives. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
}

/**
 * A frame that has a place: "at name (file:1:2)" or "at file:1:2" in V8, else "name@file:1:2".
 * There a name may have spaces, as in JavaScriptCore's "module code".
 */
const FRAME = /^(?: +at (?:.*? \((?=.*\)$))?|[^:@]*@)(.+):(\d+):\d+\)?$/;
/** The frame of a generator's `next` or `throw`, where the engine shows one. */
const RESUMPTION = /\.(next|throw) \(<anonymous>\)$|^generatorResume@/;

/**
 * What a tool that has rewritten the program knows without a stack trace, and so in any engine.
 * @internal
 */
export interface Informer {
  /** That of the call that the program is making. */
  place(): Place;
  name(generator: Generator): string | undefined;
}

/** @internal */
export const debugging: { runners: number; informer?: Informer } = { runners: 0 };

/** What V8 puts in front of an error's frames. Other engines put nothing there. */
function headingOf(error: Error): string {
  const heading = `${error.name}: ${error.message}`;
  return String(error.stack).startsWith(heading) ? heading : "";
}

/** Without the message, whose lines could look like frames. */
const linesOf = (error: Error) => String(error.stack).slice(headingOf(error).length).split("\n");

function placesIn(lines: string[]): Place[] {
  return lines.flatMap((text) => {
    const [, file, line] = FRAME.exec(text) ?? [];
    return file ? [{ file, line: +line }] : [];
  });
}

/**
 * The place that has called the caller of this. So only a public function may call it.
 * @internal
 */
export function callSite(): Place | undefined {
  if (debugging.runners === 0) return undefined;
  return debugging.informer?.place() ?? placesIn(linesOf(new Error()))[2];
}

/**
 * The line of the generator in which an error was made, or else the first line of its stack.
 * @internal
 */
export function placeOf(error: unknown): Place | undefined {
  if (!(error instanceof Error)) return undefined;
  const lines = linesOf(error);
  const resumption = lines.findIndex((text) => RESUMPTION.test(text));
  return resumption < 0 ? placesIn(lines)[0] : placesIn(lines.slice(0, resumption)).pop();
}

/**
 * Makes `place` the first frame of an error that the runner has made, far from any code of the user's.
 * @internal
 */
export function addFrame(error: Error, name: string, { file, line }: Place): void {
  const stack = String(error.stack);
  const heading = headingOf(error);
  error.stack = heading
    ? `${heading}\n    at ${name} (${file}:${line}:1)${stack.slice(heading.length)}`
    : `${name}@${file}:${line}:1\n${stack}`;
}

function firstFrame(): string {
  return linesOf(new Error())[1];
}

/**
 * The name of the function that made a generator object. The language has no way to ask, but V8
 * writes it in a stack trace, as the type of `this`.
 * @internal
 */
export function nameOfGenerator(generator: Generator): string | undefined {
  const told = debugging.informer?.name(generator);
  const name = told ?? /^ +at (\S+)\.\S+ \(/.exec(firstFrame.call(generator))?.[1];
  return name === "Generator" ? undefined : name;
}
