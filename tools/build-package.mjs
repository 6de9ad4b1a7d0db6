// Builds the npm package into web/dist, skipping each entry whose sources have not changed.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeBindingTypes } from "./package/binding.mjs";
import { bundle } from "./package/bundle.mjs";
import { bundleCommand, COMMAND_FILES, COMMAND_SOURCES } from "./package/command.mjs";
import { writeDeclarations } from "./package/declarations.mjs";
import { exclusively, unlessFresh } from "./package/freshness.mjs";
import { buildWithCMake } from "./toolchain/cmake.mjs";
import { main, step } from "./toolchain/progress.mjs";

const SHARED_SOURCES = [
  "package.json",
  "tsconfig.base.json",
  "tools/build-package.mjs",
  "tools/package",
];
const WASM_SOURCES = ["CMakeLists.txt", "lib", "tools/cmake", "web/CMakeLists.txt", "web/binding"];

/** @param {string} entry */
const filesOf = (entry) =>
  ["js", "js.map", "cjs", "cjs.map", "d.ts", "d.cts"].map((kind) => `web/dist/${entry}.${kind}`);

async function buildWasm() {
  const build = await buildWithCMake({
    build: "build/package/wasm",
    define: { FW_BUILD_WEB: "ON", BUILD_TESTING: "OFF" },
    targets: ["framewise_web"],
    emscripten: true,
  });
  return readFile(join(build, "web/framewise.wasm"));
}

async function buildIndex() {
  const wasm = await step("Compiling the runner to WebAssembly", buildWasm);
  await step("Bundling framewise", async () => {
    const entries = { index: "web/src/index.ts", testing: "web/src/testing.ts" };
    await bundle("index", entries.index, wasm);
    await bundle("testing", entries.testing);
    await writeDeclarations(entries, "web/tsconfig.json");
  });
}

function buildInspector() {
  return step("Bundling framewise/inspector", async () => {
    await bundle("inspector", "web/inspector/index.ts");
    await writeDeclarations({ inspector: "web/inspector/index.ts" }, "web/inspector/tsconfig.json");
  });
}

await main(() =>
  exclusively(async () => {
    await writeBindingTypes();
    const indexSources = [...SHARED_SOURCES, ...WASM_SOURCES, "web/src", "web/tsconfig.json"];
    await unlessFresh("index", indexSources, buildIndex, ["index", "testing"].flatMap(filesOf));
    const inspectorSources = [...SHARED_SOURCES, "web/inspector"];
    await unlessFresh("inspector", inspectorSources, buildInspector, filesOf("inspector"));
    await unlessFresh("cli", [...SHARED_SOURCES, ...COMMAND_SOURCES], bundleCommand, COMMAND_FILES);
  }),
);
