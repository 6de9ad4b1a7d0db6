/** The built-in WebAssembly, which tools/package/bundle.mjs supplies. */
declare module "framewise:wasm" {
  /** Its bytes, as tools/package/embedding.mjs writes them. */
  export const main: string;
  export const locals: string;
  /** Every byte, the commonest first. */
  export const bytesByRank: number[];
  /** What its `fwjs_version` gives, as that of a user's module must. */
  export const version: number;
}
