// The types of a tween's end values. Nothing here runs.

/** A colour as a tween's end value: "#rrggbb" or "#rgb", or either with an alpha. */
export type HexColor = `#${string}`;

type Color = HexColor | `rgb(${string})` | `rgba(${string})` | "transparent";

/**
 * A number as text, with or without a unit: "0.5", "100px". TypeScript matches only one character
 * with a `number` that a `string` follows, so a sign and a point are spelt out.
 */
type Measure = `${number}` | `${"" | "-" | "+"}${"" | "."}${number}${string}`;

type AnyFunction = (...args: never[]) => unknown;

/** What a property that holds a `Value` can be moved to. */
type EndFor<Value> = 0 extends 1 & Value
  ? number | Measure | Color | object
  : [Value] extends [number]
    ? number | Color
    : [Value] extends [number | string]
      ? number | Measure | Color
      : [Value] extends [object]
        ? object & TweenTo<Value>
        : never;

/** End values for some of the numbers, measures and colours of a `Target`, and of the objects in it. */
export type TweenTo<Target> = {
  readonly [Key in keyof Target as Key extends symbol
    ? never
    : 0 extends 1 & Target[Key]
      ? Key
      : Target[Key] extends AnyFunction
        ? never
        : Key]?: EndFor<Target[Key]>;
};

/**
 * What a target must have, to be moved to `To`. This is `TweenTo` the other way round, which
 * TypeScript can check when all that it knows of the target is a constraint, as with `this`.
 */
export type TargetFor<To> = object & {
  [Key in keyof To]-?: NonNullable<To[Key]> extends number | Color
    ? number | string
    : NonNullable<To[Key]> extends Measure
      ? string
      : NonNullable<To[Key]> extends AnyFunction | string | boolean | bigint | symbol
        ? never
        : TargetFor<NonNullable<To[Key]>>;
};
