// The C examples go through the page's own compiler, so an edit changes nothing but what it edits.
import { ToolError } from "../../../tools/toolchain/process.mjs";
import { tourIn } from "../examples/tour.ts";
import { compile, type Sysroot } from "../src/compiler/compile.ts";
import { emit, readText, urlOf } from "./files.ts";

export async function precompileExamples(sysroot: Sysroot): Promise<void> {
  const [llvm, binaryen] = await Promise.all([import("@yowasp/clang"), import("binaryen")]);
  const toolchain = { llvm, binaryen: binaryen.default, sysroot };
  let urls = "";
  for (const { id } of tourIn("c")) {
    const path = `web/playground/examples/c/${id}.c`;
    const { wasm, diagnostics } = await compile(toolchain, await readText(path));
    if (!wasm || diagnostics.length > 0) {
      const lines = diagnostics.map(({ line, message }) => `${path}:${line ?? 1}: ${message}`);
      throw new ToolError(lines.join("\n"));
    }
    await emit(`examples/${id}.wasm`, wasm);
    urls += `  "${id}": ${urlOf(`examples/${id}.wasm`)},\n`;
  }
  await emit("examples.js", `export const precompiled = {\n${urls}};\n`);
}
