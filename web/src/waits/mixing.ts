// The values between two ends, for all that a tween can move but plain numbers: numbers that are
// written as text, with or without a unit, and colours.

/** Gives the value that is `amount` of the way from the start to the end. */
export type Mixer = (amount: number) => number | string;

type Color = [red: number, green: number, blue: number, alpha: number];

const MEASURE = /^\s*([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)([a-z]*|%)\s*$/i;
const HEX = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;
const RGB = /^rgba?\( *([\d.]+)[, ]+([\d.]+)[, ]+([\d.]+)(?:[,/ ]+([\d.]+)(%?))? *\)$/i;

const clamp = (value: number, most: number) => Math.min(Math.max(value, 0), most);

/** A number and its unit, from such as 5, "5" or "5px". */
function readMeasure(value: unknown): [number, string] | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? [value, ""] : undefined;
  const [, digits, unit] = (typeof value === "string" && MEASURE.exec(value)) || [];
  return Number.isFinite(Number(digits)) ? [Number(digits), unit as string] : undefined;
}

/** A style gives "rgb(...)" or "rgba(...)" for what was set as "#...". */
function readColor(value: unknown): Color | undefined {
  if (typeof value === "number") {
    if (value !== (value & 0xffffff)) return undefined;
    return [value >> 16, (value >> 8) & 255, value & 255, 1];
  }
  if (typeof value !== "string") return undefined;
  if (value === "transparent") return [0, 0, 0, 0];
  if (HEX.test(value)) {
    const digits = value.length > 5 ? value.slice(1) : value.slice(1).replace(/./g, "$&$&");
    const byte = (index: number) => parseInt(digits.slice(2 * index, 2 * index + 2) || "ff", 16);
    return [byte(0), byte(1), byte(2), byte(3) / 255];
  }
  const [, red, green, blue, alpha = "1", percent] = RGB.exec(value) ?? [];
  const color: Color = [+red, +green, +blue, +alpha / (percent ? 100 : 1)];
  return color.every(Number.isFinite) ? color : undefined;
}

function isColorText(value: unknown): boolean {
  return typeof value === "string" && readColor(value) !== undefined;
}

/** Whether a tween can end on it. */
export function isEndValue(value: unknown): value is number | string {
  return readMeasure(value) !== undefined || isColorText(value);
}

function colorMixer(start: unknown, end: string): Mixer | string {
  const [from, to] = [readColor(start), readColor(end) as Color];
  if (!from) return 'a colour, such as 0xrrggbb, "#rrggbb" or "rgba(0, 0, 0, 0.5)"';
  const isText = typeof start === "string";
  if (!isText && to[3] < 1) return "a colour as a string, since a number has no alpha";
  // Fading through black would darken it.
  if (start === "transparent") from.splice(0, 3, ...to.slice(0, 3));
  if (end === "transparent") to.splice(0, 3, ...from.slice(0, 3));
  return (amount) => {
    if (amount === 1 && isText) return end;
    const mixed = from.map((each, index) => each + (to[index] - each) * amount);
    // An easing that overshoots must not spill into the next channel.
    const [red, green, blue] = mixed.map((each) => Math.round(clamp(each, 255)));
    if (from[3] < 1 || to[3] < 1) {
      return `rgba(${red}, ${green}, ${blue}, ${+clamp(mixed[3], 1).toFixed(4)})`;
    }
    const packed = (red << 16) | (green << 8) | blue;
    return isText ? `#${packed.toString(16).padStart(6, "0")}` : packed;
  };
}

function measureMixer(start: unknown, end: number | string): Mixer | string {
  const [to, endUnit] = readMeasure(end) as [number, string];
  const from = typeof start === "string" ? readMeasure(start) : undefined;
  if (!from && typeof end === "number")
    return 'a finite number, or a string such as "0.5" or "8px"';
  // Zero is the same in any unit, and an end with no unit keeps that of the start.
  if (!from || (endUnit && from[1] !== endUnit && from[0] !== 0 && to !== 0)) {
    return `a string such as "0${endUnit}"`;
  }
  const unit = from[0] === 0 ? endUnit || from[1] : from[1];
  return (amount) => (amount === 1 ? to : from[0] + (to - from[0]) * amount) + unit;
}

/** The mixer from `start` to an end value or, if there is none, what `start` should have been. */
export function mixerFor(start: unknown, end: number | string): Mixer | string {
  return isColorText(end) ? colorMixer(start, end as string) : measureMixer(start, end);
}

/** Whether a property that was set to `written` has been left alone, if it now reads as `read`. */
export function readsBackAs(written: number | string, read: unknown): boolean {
  if (typeof written === "number" && typeof read === "number") {
    // A typed array keeps fewer digits, and a setter may convert, as from degrees to radians.
    return read === Math.fround(written) || Math.abs(read - written) <= 1e-12 * Math.abs(written);
  }
  // A style keeps six digits of a number, and an alpha as a byte.
  const isColor = isColorText(written);
  const [expected, actual] = [written, read].map((each) =>
    (isColor ? readColor : readMeasure)(each),
  );
  return ((expected ?? [NaN]) as unknown[]).every((each, index) => {
    if (typeof each !== "number") return each === actual?.[index];
    const error = Math.abs(each - (actual?.[index] as number));
    return error <= (isColor ? 0.01 : 1e-5 * Math.abs(each) + 1e-9);
  });
}
