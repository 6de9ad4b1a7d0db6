/** The built-in WebAssembly deflated and in base 64, which tools/build-package.mjs supplies. */
declare module "framewise:wasm" {
  const base64: string;
  export default base64;
}
