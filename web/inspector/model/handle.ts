/** A handle or a scope as recordings spell it: "0x" and its 64 bits in lower-case hexadecimal. */
export type Id = string;

export function idOf(index: number, generation: number): Id {
  return `0x${generation.toString(16)}${index.toString(16).padStart(8, "0")}`;
}

export function idFromBigInt(id: bigint): Id {
  const bits = BigInt.asUintN(64, id);
  return idOf(Number(bits & 0xffff_ffffn), Number(bits >> 32n));
}

export function indexOf(id: Id): number {
  return Number.parseInt(id.slice(-8), 16);
}

export function generationOf(id: Id): number {
  return Number.parseInt(id.slice(2, -8), 16);
}

/** The short form that the views show, such as "#3 g2". */
export function labelOf(id: Id): string {
  return `#${indexOf(id)} g${generationOf(id)}`;
}

/** An index and a generation as people write them, or anywhere in a line that the library prints. */
const PAIRS = [
  /^(?:slot|index)?\s*#?(\d+)[\s,]*(?:[:.]|g|gen|generation)\s*(\d+)$/i,
  // A dump's line. Those of scopes look alike, but their numbers are no handle.
  /^(?!scope |root scope)[^#]*#(\d+)(?:\.| g)(\d+)/,
  /^Handle\(.*, slot (\d+), generation (\d+)/,
];

/**
 * Reads a handle as a person would paste it: in decimal, in hexadecimal, "3:2", "#3 g2", a dump's
 * "#3.2" or "slot 3, generation 2".
 */
export function parseHandle(pasted: string): Id | undefined {
  const text = pasted.trim();
  const number = /^(0x[\da-f]+|\d+)(?:n|u?l{0,2})$/i.exec(text);
  if (number) return BigInt(number[1]) >> 64n ? undefined : idFromBigInt(BigInt(number[1]));

  const pair = PAIRS.map((pattern) => pattern.exec(text)).find(Boolean);
  if (!pair) return undefined;
  const [index, generation] = [Number(pair[1]), Number(pair[2])];
  return Math.max(index, generation) < 2 ** 32 ? idOf(index, generation) : undefined;
}
