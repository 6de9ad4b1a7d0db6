// The files that the compiler worker downloads. They end in .bin because some hosts would serve
// .gz with a Content-Encoding, and the worker would then inflate them twice.
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Sysroot } from "../src/compiler/compile.ts";
import { emit, GENERATED, inCheckout, urlOf } from "./files.ts";

const CLANG = "node_modules/@yowasp/clang/gen";

const PACKAGED: Record<string, string> = {
  "llvm.core.wasm": join(CLANG, "llvm.core.wasm"),
  "llvm.core2.wasm": join(CLANG, "llvm.core2.wasm"),
  "llvm.core3.wasm": join(CLANG, "llvm.core3.wasm"),
  "llvm.core4.wasm": join(CLANG, "llvm.core4.wasm"),
  "binaryen.js": "node_modules/binaryen/index.js",
};

export const COMPILER_PACKAGES = ["@yowasp/clang", "binaryen"].map((name) =>
  join("node_modules", name, "package.json"),
);

async function emitPart(name: string, contents: string | Uint8Array): Promise<void> {
  await emit(`${name}.bin`, await promisify(gzip)(contents));
}

export async function packCompiler(): Promise<void> {
  await Promise.all(
    Object.entries(PACKAGED).map(async ([name, path]) => {
      await emitPart(name, await readFile(inCheckout(path)));
    }),
  );
  await emit("llvm.js", await readFile(inCheckout(CLANG, "bundle.js")));
}

/** Adds the sysroot to what `packCompiler` has made, and lists it all. */
export async function writeCompilerManifest(sysroot: Sysroot): Promise<void> {
  await emitPart("sysroot.json", JSON.stringify(sysroot));
  let parts = "";
  for (const name of [...Object.keys(PACKAGED), "sysroot.json"]) {
    const { size } = await stat(inCheckout(GENERATED, `${name}.bin`));
    parts += `  "${name}": { url: ${urlOf(`${name}.bin`)}, bytes: ${size} },\n`;
  }
  const llvmUrl = `export const llvmUrl = ${urlOf("llvm.js")};\n`;
  await emit("compiler.js", `${llvmUrl}export const parts = {\n${parts}};\n`);
}
