// Puts a JavaScript value on one line, much as a browser's console does. The inspector previews
// results with it, and the playground's console prints with it. Neither runs a getter.

interface Style {
  /** How many levels of objects have their members shown. */
  depth: number;
  /** How many members of one object are shown. */
  items: number;
  /** Where a string is cut. */
  length: number;
  /** Whether an object's own `toString` may be called, which runs the program's code. */
  callsToString: boolean;
}

const CONSOLE: Style = { depth: 3, items: 50, length: Infinity, callsToString: true };
const PREVIEW: Style = { depth: 2, items: 8, length: 300, callsToString: false };

function list<T>(items: Iterable<T>, total: number, style: Style, show: (item: T) => string) {
  const shown: string[] = [];
  for (const item of items) {
    if (style.depth === 0 || shown.length === style.items) break;
    shown.push(show(item));
  }
  if (total > shown.length) shown.push(`… ${total - shown.length} more`);
  return shown.join(", ");
}

function formatObject(value: object, style: Style): string {
  const inner = (item: unknown) => format(item, { ...style, depth: style.depth - 1 });
  if (Array.isArray(value)) return `[${list(value, value.length, style, inner)}]`;
  const { toString: own } = value;
  // Errors, dates and handles say best what they are.
  if (style.callsToString && typeof own === "function" && own !== Object.prototype.toString) {
    return String(value);
  }
  if (value instanceof Error) return `${value.name}: ${value.message}`;

  const type: string = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  const braced = (members: string) =>
    `${type === "Object" ? "" : `${type} `}${members ? `{ ${members} }` : "{}"}`;
  if (ArrayBuffer.isView(value)) return `${type} of ${value.byteLength} bytes`;
  // These go round any iterator that a subclass has.
  if (value instanceof Set) {
    return braced(list(Set.prototype.values.call(value), value.size, style, inner));
  }
  if (value instanceof Map) {
    const pairs = Map.prototype.entries.call(value);
    return braced(list(pairs, value.size, style, (pair) => pair.map(inner).join(" => ")));
  }
  const keys = Object.keys(value);
  const field = (key: string) => {
    const member = Object.getOwnPropertyDescriptor(value, key);
    return `${key}: ${member?.get ? "(getter)" : inner(member?.value)}`;
  };
  return braced(list(keys, keys.length, style, field));
}

function format(value: unknown, style: Style): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, style.length));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name || "(anonymous)"}]`;
  return typeof value === "object" && value ? formatObject(value, style) : String(value);
}

/** A value as a console shows it. A string is in quotes. */
export function formatValue(value: unknown): string {
  return format(value, CONSOLE);
}

/** A short preview of a generator's result or error. It never throws. */
export function previewValue(value: unknown): string {
  try {
    const text = format(value, PREVIEW);
    return text.length > PREVIEW.length ? `${text.slice(0, PREVIEW.length)}…` : text;
  } catch {
    return "(a value that throws when it is read)";
  }
}
