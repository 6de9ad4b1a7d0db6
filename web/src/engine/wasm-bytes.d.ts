/** The built-in WebAssembly, which tools/package/embedding.mjs adds to the bundle. */
declare function builtInWasm(): {
  /** The bytes before and after its code, in the form that `unpack` reads. */
  before: string;
  after: string;
  /** The three parts of its code, likewise. */
  main: string;
  locals: string;
  numbers: string;
  /** Every byte, in the order that those three number them. */
  table: string;
  /** What its `fwjs_version` gives, as that of a user's module must. */
  version: number;
};
