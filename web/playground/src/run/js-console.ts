// The `console` of a JavaScript program, which prints as a browser's does.
import { formatValue } from "../../../inspector/live/format-value.ts";
import type { OutputLine } from "./protocol.ts";

/** `values` are what the text was made from, since an error among them knows its line. */
export type Print = (kind: OutputLine["kind"], text: string, values: unknown[]) => void;

const MAX_TABLE_ROWS = 100;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
/** A string that is printed by itself has no quotes. */
const asPrinted = (value: unknown) => (typeof value === "string" ? value : formatValue(value));
const asText = (value: unknown) => (typeof value === "symbol" ? "" : asPrinted(value));

const SPECIFIERS: Record<string, (value: unknown) => string> = {
  s: asPrinted,
  d: (value) => String(Number.parseInt(asText(value), 10)),
  i: (value) => String(Number.parseInt(asText(value), 10)),
  f: (value) => String(Number.parseFloat(asText(value))),
  o: asPrinted,
  O: asPrinted,
  c: () => "",
};

function format(values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0) {
    return values.map(asPrinted).join(" ");
  }
  const filled = first.replace(/%([sdifoOc%])/g, (whole, letter) => {
    if (letter === "%") return "%";
    return rest.length > 0 ? SPECIFIERS[letter](rest.shift()) : whole;
  });
  return [filled, ...rest.map(asPrinted)].join(" ");
}

function formatTable(data: object, chosen?: string[]): string {
  const all = Object.entries(data);
  const rows = all.slice(0, MAX_TABLE_ROWS).map(([index, row]) => ({
    index,
    cells: new Map<string, unknown>(isObject(row) ? Object.entries(row) : [["Value", row]]),
  }));
  const columns = chosen ?? [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const texts = rows.map(({ index, cells }) => [
    index,
    ...columns.map((name) => (cells.has(name) ? formatValue(cells.get(name)) : "")),
  ]);
  const table = [["(index)", ...columns], ...texts];
  const widths = table[0].map((_, at) => Math.max(...table.map((row) => row[at].length)));
  const lines = table.map((row) => row.map((cell, at) => cell.padEnd(widths[at])).join("  "));
  const more = all.length > rows.length ? [`… ${all.length - rows.length} more rows`] : [];
  return [...lines.map((line) => line.trimEnd()), ...more].join("\n");
}

export function makeConsole(print: Print, clear: () => void): Partial<Console> {
  const counts = new Map<string, number>();
  const stopwatches = new Map<string, number>();
  let indent = "";

  const printer =
    (kind: OutputLine["kind"]) =>
    (...values: unknown[]) =>
      print(kind, indent ? format(values).replace(/^/gm, indent) : format(values), values);
  const [log, warn] = [printer("text"), printer("warning")];
  /** Prints with the line of the call. */
  const located = (kind: OutputLine["kind"], text: string) =>
    print(kind, indent + text, [new Error()]);

  const group = (...values: unknown[]) => {
    if (values.length > 0) log(...values);
    indent += "  ";
  };
  const timeLog = (label = "default", ...values: unknown[]) => {
    const began = stopwatches.get(label);
    if (began === undefined) warn(`Timer '${label}' does not exist`);
    else log(`${label}: ${(performance.now() - began).toFixed(1)} ms`, ...values);
  };

  return {
    ...{ log, info: log, debug: log, dirxml: log, warn, error: printer("error") },
    ...{ group, groupCollapsed: group, timeLog },
    dir: (value) => log(value),
    trace: (...values) => located("text", `Trace: ${format(values)}`.trimEnd()),
    table: (data, columns) => log(isObject(data) ? formatTable(data, columns) : data),
    assert(condition, ...values) {
      const detail = values.length > 0 ? `: ${format(values)}` : "";
      if (!condition) located("error", `Assertion failed${detail}`);
    },
    clear() {
      indent = "";
      clear();
    },
    groupEnd() {
      indent = indent.slice(2);
    },
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void stopwatches.set(label, performance.now()),
    timeEnd(label = "default") {
      timeLog(label);
      stopwatches.delete(label);
    },
  };
}
