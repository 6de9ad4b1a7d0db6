// What is wrong with a C program, in the terms of the editor.
import type { Diagnostic } from "../diagnostic.ts";
import type { Place } from "./ir.ts";

export const SOURCE_FILE = "main.c";

const MAX_DIAGNOSTICS = 100;
const CLANG_LINE = /^(?:(.+?):(\d+):(\d+): |.*?: )?(?:fatal )?(error|warning): (.*)$/gm;

/** What Clang says of `hero();` or `fw_delay(1);`. It names neither the mistake nor the cure. */
const IGNORED_RESULT = /^ignoring return value .*'warn_unused_result' attribute/;
const IGNORED_TASK =
  "this call's result is ignored. A task does nothing until it is given to a call such as " +
  "fw_await or fw_start";

/** Clang counts columns in bytes. */
function columnOf(text: string, byteColumn: number): number {
  const before = new TextEncoder().encode(text).subarray(0, byteColumn - 1);
  return new TextDecoder().decode(before).length;
}

/** Reads what Clang or wasm-ld printed. */
export function parseDiagnostics(printed: string, source: string): Diagnostic[] {
  const lines = source.split("\n");
  // A macro that has an argument twice is warned of twice.
  const once = [...new Set(printed.split("\n"))].join("\n");
  const all = [...once.matchAll(CLANG_LINE)].map(([, file, line, column, level, words]) => {
    const message = words.replace(IGNORED_RESULT, IGNORED_TASK);
    const severity = level === "error" ? "error" : "warning";
    if (file !== SOURCE_FILE) {
      return { severity, message: file ? `${file}:${line}: ${message}` : message } as const;
    }
    const place = { line: Number(line), column: columnOf(lines[+line - 1] ?? "", +column) };
    return { severity, message, ...place } as const;
  });
  // Clang limits its errors itself, but not its warnings.
  return all.filter(({ severity }, index) => severity === "error" || index < MAX_DIAGNOSTICS);
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

/** Where the code, from `firstLine` on, first has this name. */
function findName(name: string, source: string, firstLine: number) {
  const code = source.replace(COMMENT_OR_LITERAL, (text) => text.replace(/./g, " "));
  for (const [index, text] of code
    .split("\n")
    .slice(firstLine - 1)
    .entries()) {
    const mention = [...text.matchAll(/\w+/g)].find(([word]) => word === name);
    if (mention) return { line: firstLine + index, column: mention.index };
  }
  return undefined;
}

/** Blames the first `use` of a symbol that nothing defines. One in an initialiser has no place. */
export function undefinedSymbol(name: string, source: string, use?: Place): Diagnostic {
  const message =
    `undefined symbol '${name}': it is not defined in this program, in Framewise, ` +
    "or in the part of the C library that the playground has";
  const mention = findName(name, source, use?.line ?? 1);
  // A macro may use a name that its line does not show.
  const place = use && mention?.line !== use.line ? { line: use.line } : mention;
  return { severity: "error", message, ...place };
}

/** WebAssembly cannot call a function as another type, which is all that other systems do. */
export function checkMain(main?: { type: string; line?: number }): Diagnostic | undefined {
  if (!main) return { severity: "error", message: "the program has no function 'main'" };
  if (["i32()", "i32(i32,ptr)"].includes(main.type)) return undefined;
  const message = "write 'int main(void)' or 'int main(int argc, char **argv)'";
  return { severity: "error", message, line: main.line };
}
