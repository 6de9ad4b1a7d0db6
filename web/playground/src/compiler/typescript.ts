// TypeScript to JavaScript, line for line. The page loads this module when it first runs TypeScript.
import { transform } from "sucrase";
import type { Diagnostic } from "../diagnostic.ts";

export interface Stripped {
  /** Absent if there were errors. */
  code?: string;
  diagnostics: Diagnostic[];
}

const NAMESPACE = /^(\s*(?:export\s+)?)(?:namespace|module)\s+[\w$.]+/;
const NO_NAMESPACES =
  "a namespace cannot run here. Use an object or, if it holds only types, 'declare namespace'";

/** Sucrase drops a namespace without a word, with all the code in it. */
function findNamespaces(source: string, code: string): Diagnostic[] {
  const kept = code.split("\n");
  return source.split("\n").flatMap((text, index) => {
    const [opening, before] = text.match(NAMESPACE) ?? [];
    if (!opening || kept[index].includes(opening.trim())) return [];
    return { severity: "error", message: NO_NAMESPACES, line: index + 1, column: before.length };
  });
}

export function stripTypes(source: string): Stripped {
  try {
    const { code } = transform(source, { transforms: ["typescript"], disableESTransforms: true });
    const diagnostics = findNamespaces(source, code);
    return diagnostics.length > 0 ? { diagnostics } : { code, diagnostics };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const { line, column = 1 } = Object(Object(error).loc);
    const message = error.message.replace(/ \(\d+:\d+\)$/, "");
    return { diagnostics: [{ severity: "error", message, line, column: column - 1 }] };
  }
}

/** Moves a diagnostic of the stripped `code` to the same word of the source, past the types. */
export function placeInSource(found: Diagnostic, code: string, source: string): Diagnostic {
  const { line, column } = found;
  if (!line || column === undefined) return found;
  const [stripped, typed] = [code, source].map((text) => text.split("\n")[line - 1] ?? "");
  const [word = ""] = stripped.slice(column).match(/^[\w$]+|./) ?? [];
  const at = typed.indexOf(word, column);
  return { ...found, column: at < 0 ? typed.search(/\S|$/) : at };
}
