const MAX_DEPTH = 3;
const MAX_ITEMS = 50;

function list<T>(items: Iterable<T>, format: (item: T) => string): string {
  const shown: string[] = [];
  for (const item of items) {
    if (shown.length === MAX_ITEMS) return `${shown.join(", ")}, …`;
    shown.push(format(item));
  }
  return shown.join(", ");
}

function formatObject(value: object, depth: number): string {
  if (depth === MAX_DEPTH) return "…";
  const inner = (item: unknown) => formatValue(item, depth + 1);
  if (Array.isArray(value)) return `[${list(value, inner)}]`;
  if (value instanceof Set) return `Set {${list(value, inner)}}`;
  if (value instanceof Map) return `Map {${list(value, (pair) => pair.map(inner).join(" => "))}}`;
  // Errors, dates and handles say best what they are.
  if (value.toString instanceof Function && value.toString !== Object.prototype.toString) {
    return String(value);
  }
  const fields = list(Object.entries(value), ([key, item]) => `${key}: ${inner(item)}`);
  return fields ? `{ ${fields} }` : "{}";
}

/** A value on one line, much as a browser's console would show it. */
export function formatValue(value: unknown, depth = 0): string {
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name || "(anonymous)"}]`;
  return typeof value === "object" && value !== null ? formatObject(value, depth) : String(value);
}
