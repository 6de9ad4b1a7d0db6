type Equal<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Fails to compile unless its argument has exactly the type given. */
export declare function same<Expected>(): <Actual>(
  value: Actual,
  ...proof: Equal<Expected, Actual> extends true ? [] : [never]
) => void;
