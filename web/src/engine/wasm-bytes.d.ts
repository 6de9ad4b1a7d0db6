/** The built-in WebAssembly, which tools/package/bundle.mjs supplies. */
declare module "framewise:wasm" {
  /** Its bytes, deflated. */
  export const base64: string;
  /** What its `fwjs_version` gives, as that of a user's module must. */
  export const version: number;
}
