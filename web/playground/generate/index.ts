// Makes all that the site needs besides its own sources. src/generated.d.ts describes the modules.
import { join } from "node:path";
import { writeTwoFiles } from "../../../tools/package/amalgamate.mjs";
import { unlessFresh } from "../../../tools/package/freshness.mjs";
import { step } from "../../../tools/toolchain/progress.mjs";
import type { ApiEntry } from "../src/editor/completion.ts";
import { readHeaders } from "./c-api.ts";
import { COMPILER_PACKAGES, packCompiler, writeCompilerManifest } from "./compiler.ts";
import { precompileExamples } from "./examples.ts";
import { emit, GENERATED, inCheckout } from "./files.ts";
import { readJsApi } from "./js-api.ts";
import { writeKit } from "./kit.ts";
import { writeLicences } from "./licences.ts";
import { buildRuntime, listSymbols, RUNTIME_SOURCES } from "./runtime.ts";
import { makeSysroot } from "./sysroot.ts";

/**
 * Headers that completion leaves out. The first kind defines each wait again, as a macro that says
 * less, and the others are for building a layer on the core.
 */
const NOT_COMPLETED = /\/(lines|extend|drive)\.h$/;

const inSite = (...paths: string[]) => paths.map((path) => join("web/playground", path));

/** A slow step, which is skipped if `output` was made from these very sources. */
function slowStep(label: string, output: string, sources: string[], make: () => Promise<void>) {
  return unlessFresh(`site-${output}`, sources, () => step(label, make), [join(GENERATED, output)]);
}

/** Leaves out private names. */
function writeApi(name: string, entries: ApiEntry[]): Promise<void> {
  const api = entries.filter((entry) => !entry.name.endsWith("_"));
  return emit(name, `export const api = ${JSON.stringify(api)};\n`);
}

export async function generate(): Promise<void> {
  const headers = await readHeaders();
  const symbols = await listSymbols(headers);
  await Promise.all([
    slowStep(
      "Building the C runtime (a few minutes the first time)",
      "runtime.wasm",
      [...RUNTIME_SOURCES, ...inSite("generate/runtime.ts", "generate/c-api.ts")],
      () => buildRuntime(symbols),
    ),
    slowStep(
      "Compressing the C compiler",
      "llvm.js",
      [...COMPILER_PACKAGES, ...inSite("generate/compiler.ts")],
      packCompiler,
    ),
  ]);

  // Building the runtime is what fills Emscripten's sysroot on a new machine.
  const sysroot = await makeSysroot(headers, symbols);
  await writeCompilerManifest(sysroot);
  await slowStep(
    "Compiling the C examples",
    "examples.js",
    [
      ...[join(GENERATED, "sysroot.json.bin"), ...COMPILER_PACKAGES],
      ...inSite("examples/c", "examples/tour.ts", "generate/examples.ts"),
      ...inSite(...["compile", "ir", "checks", "guards"].map((name) => `src/compiler/${name}.ts`)),
    ],
    () => precompileExamples(sysroot),
  );

  await writeApi(
    "c-api.js",
    headers.flatMap(({ path, entries }) => (NOT_COMPLETED.test(path) ? [] : entries)),
  );
  await writeApi("js-api.js", await readJsApi());
  await writeLicences();
  await writeKit(headers, await writeTwoFiles(inCheckout(GENERATED, "two-files")));
}
