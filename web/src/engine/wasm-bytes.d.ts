/** The built-in WebAssembly, which tools/package/embedding.mjs adds to the bundle. */
declare function builtInWasm(): {
  /** Its bytes, in the form that `unpack` reads. */
  main: string;
  locals: string;
  /** Every byte, the commonest first. */
  bytesByRank: number[];
  /** What its `fwjs_version` gives, as that of a user's module must. */
  version: number;
};
