// The key of the method that `using` calls.

/**
 * `Symbol.dispose`, or in an engine that lacks it, the symbol that esbuild and Babel look for when
 * they compile `using`.
 */
export const DISPOSE: typeof Symbol.dispose =
  Symbol.dispose ?? (Symbol.for("Symbol.dispose") as never);
