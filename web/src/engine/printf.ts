// `vsnprintf` for the built-in WebAssembly, where libc's would be a twelfth of the package. It has
// the conversions that the library uses: s, d, u, x, f and g, with a width and a precision.
// tests/wasm/api/text.test.mjs fails if the library comes to use another.
import { readBytes } from "./text.ts";

/** Its groups are the flag, the width, the precision, the size and the conversion. */
export const DIRECTIVE = /%([-0]?)(\*|\d*)(?:\.(\*|\d+))?(ll|[lz]?)([%sduxfg])/g;

/** "%g": `digits` significant digits, and no zeros at the end. */
function general(value: number, digits: number): string {
  const [mantissa, power] = value.toExponential(digits - 1).split("e");
  if (+power >= -4 && +power < digits) return String(+value.toPrecision(digits));
  return `${+mantissa}e${power[0]}${power.slice(1).padStart(2, "0")}`;
}

function formatDouble(value: number, conversion: string, precision = 6): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace("inity", "");
  return conversion === "f" ? value.toFixed(precision) : general(value, precision || 1);
}

/** Formats the `va_list` at `list`, with one character for each byte. */
function format(heap: Uint8Array, pattern: number, list: number): string {
  const view = new DataView(heap.buffer);
  let next = list;
  /** The address of the next argument, which is aligned to its size. */
  const take = (size: number) => {
    next = Math.ceil(next / size) * size + size;
    return next - size;
  };
  const amount = (text: string) => (text === "*" ? view.getInt32(take(4), true) : +text);
  const convert = (conversion: string, isWide: boolean, precision?: number) => {
    if (conversion === "%") return "%";
    if (conversion === "s") return readBytes(heap, view.getUint32(take(4), true), precision);
    if (conversion === "d")
      return isWide ? view.getBigInt64(take(8), true) : view.getInt32(take(4), true);
    if ("fg".includes(conversion))
      return formatDouble(view.getFloat64(take(8), true), conversion, precision);
    const unsigned = isWide ? view.getBigUint64(take(8), true) : view.getUint32(take(4), true);
    return unsigned.toString(conversion === "x" ? 16 : 10);
  };
  return readBytes(heap, pattern).replace(DIRECTIVE, (_, flag, width, precision, size, letter) => {
    const least = amount(width);
    const text = String(convert(letter, size === "ll", precision && amount(precision)));
    return flag === "-" ? text.padEnd(least) : text.padStart(least, flag || " ");
  });
}

/** As C's, it writes what fits in `size` bytes, and returns the length of the whole. */
export function vsnprintf(
  heap: Uint8Array,
  text: number,
  size: number,
  pattern: number,
  list: number,
): number {
  const bytes = format(heap, pattern, list);
  const length = Math.min(bytes.length, size - 1);
  for (let index = 0; index < length; index++) heap[text + index] = bytes.charCodeAt(index);
  if (size > 0) heap[text + length] = 0;
  return bytes.length;
}
