// The headers and the symbols that the compiler in the page is given.
import { join } from "node:path";
import type { Tree } from "@yowasp/clang";
import { findEmscripten } from "../../../tools/toolchain/emscripten.mjs";
import type { Sysroot } from "../src/compiler/compile.ts";
import { type Header, isLinked } from "./c-api.ts";
import { listFiles, readText } from "./files.ts";

/** musl's headers. Emscripten's other folders are for libraries that the runtime does not have. */
const LIBC_HEADERS = /^((bits|sys|wasi)\/)?\w+\.h$/;

/** The functions that can suspend their caller, or that set up a step's wait. */
const WAITS =
  /^fw_step_|_(yield|a?wait|join|park|suspend|all|race|timeout|send|receive|acquire|hold|take|tween_float|tween_double)(_|$)/;

/** Has each wait that the header declares say which line of the program it is called from. */
function withLineMarks({ text, entries }: Header): string {
  const mark = "playground_mark_line(__LINE__)";
  const macros = entries.flatMap((entry) => {
    const { name } = entry;
    if (name === "FW_STEP_YIELD") return `#define ${name} (${mark}, ${name})\n`;
    if (!isLinked(entry) || !WAITS.test(name)) return [];
    return `#define ${name}(...) (${mark}, ${name}(__VA_ARGS__))\n`;
  });
  const prototype = "void playground_mark_line(int line);\n";
  return `${text}#ifdef PLAYGROUND_MARK_LINES\n${prototype}${macros.join("")}#endif\n`;
}

function addFile(tree: Tree, [name, ...rest]: string[], text: string): void {
  tree[name] = rest.length === 0 ? text : (tree[name] ?? {});
  if (rest.length > 0) addFile(tree[name] as Tree, rest, text);
}

export async function makeSysroot(own: Header[], symbols: string[]): Promise<Sysroot> {
  const libc = join((await findEmscripten()).sysroot, "include");
  const headers: Tree = {};
  for (const path of await listFiles(libc, LIBC_HEADERS)) {
    addFile(headers, path.split("/"), await readText(libc, path));
  }
  for (const header of own) addFile(headers, header.path.split("/"), withLineMarks(header));
  return { headers, symbols };
}
