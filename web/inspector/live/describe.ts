const MAX_LENGTH = 300;
const MAX_ITEMS = 8;

function list(items: string[], total: number): string {
  return [...items, ...(total > items.length ? [`… ${total - items.length} more`] : [])].join(", ");
}

function describeObject(value: object, depth: number): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (Array.isArray(value)) {
    const items = value.slice(0, depth ? MAX_ITEMS : 0).map((item) => describe(item, depth - 1));
    return `[${list(items, value.length)}]`;
  }
  const type: string = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (ArrayBuffer.isView(value)) return `${type} of ${value.byteLength} bytes`;
  if (value instanceof Map || value instanceof Set) return `${type} of ${value.size}`;

  const keys = Object.keys(value);
  const members = keys.slice(0, depth ? MAX_ITEMS : 0).map((key) => {
    // Watching a program must not run its getters.
    const member = Object.getOwnPropertyDescriptor(value, key);
    return `${key}: ${member?.get ? "(getter)" : describe(member?.value, depth - 1)}`;
  });
  const body = keys.length ? `{ ${list(members, keys.length)} }` : "{}";
  return type === "Object" ? body : `${type} ${body}`;
}

function describe(value: unknown, depth: number): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, MAX_LENGTH));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `function ${value.name}`;
  return typeof value === "object" && value ? describeObject(value, depth) : String(value);
}

/** A short preview of a generator's result or error, as a console would give it. */
export function describeValue(value: unknown): string {
  try {
    const text = describe(value, 2);
    return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  } catch {
    return "(a value that throws when it is read)";
  }
}
