import type { Diagnostic } from "../diagnostic.ts";

export const SOURCE_FILE = "main.c";

const MAX_DIAGNOSTICS = 100;
const CLANG_LINE = /^(?:(.+?):(\d+):(\d+): |.*?: )?(?:fatal )?(error|warning): (.*)$/gm;

/** Clang counts columns in bytes. */
function columnOf(text: string, byteColumn: number): number {
  const before = new TextEncoder().encode(text).subarray(0, byteColumn - 1);
  return new TextDecoder().decode(before).length;
}

/** Reads what Clang or wasm-ld printed. */
export function parseDiagnostics(printed: string, source: string): Diagnostic[] {
  const lines = source.split("\n");
  const all = [...printed.matchAll(CLANG_LINE)].map(([, file, line, column, level, message]) => {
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

/** Blames the first place where the program mentions a symbol that nothing defines. */
export function undefinedSymbol(name: string, source: string): Diagnostic {
  const message =
    `undefined symbol '${name}': it is not defined in this program, in Framewise, ` +
    "or in the part of the C library that the playground has";
  for (const [index, text] of source.split("\n").entries()) {
    const mention = [...text.matchAll(/\w+/g)].find(([word]) => word === name);
    if (mention) return { severity: "error", message, line: index + 1, column: mention.index };
  }
  return { severity: "error", message };
}
