// Builds the npm package into web/dist, skipping each entry whose sources have not changed.
import { writeBindingTypes } from "./package/binding.mjs";
import { bundle } from "./package/bundle.mjs";
import { bundleCommand, COMMAND_FILES, COMMAND_SOURCES } from "./package/command.mjs";
import { writeDeclarations } from "./package/declarations.mjs";
import { embeddedRunner, recorderDefinition } from "./package/embed.mjs";
import { exclusively, unlessFresh } from "./package/freshness.mjs";
import { NOTICE_COMMENT, NOTICES, writeNotices } from "./package/notices.mjs";
import { buildWasm, WASM_FILES } from "./package/wasm.mjs";
import { main, step } from "./toolchain/progress.mjs";

const SHARED_SOURCES = [
  "package-lock.json",
  "package.json",
  "tsconfig.base.json",
  "tools/build-package.mjs",
  "tools/package",
];
const WASM_SOURCES = ["CMakeLists.txt", "lib", "tools/cmake", "web/CMakeLists.txt", "web/binding"];

/** @param {string} entry */
const filesOf = (entry) =>
  ["js", "js.map", "cjs", "cjs.map", "d.ts", "d.cts"].map((kind) => `web/dist/${entry}.${kind}`);

async function buildIndex() {
  const entries = {
    index: "web/src/index.ts",
    progress: "web/src/progress.ts",
    testing: "web/src/testing.ts",
  };
  const { footer, define } = await embeddedRunner();
  await bundle("index", entries.index, { footer: NOTICE_COMMENT + footer, define });
  await bundle("progress", entries.progress);
  await bundle("testing", entries.testing);
  await writeDeclarations(entries, "web/tsconfig.json");
  await writeNotices();
}

async function buildInspector() {
  await bundle("inspector", "web/inspector/index.ts", { define: await recorderDefinition() });
  await writeDeclarations({ inspector: "web/inspector/index.ts" }, "web/inspector/tsconfig.json");
}

await main(() =>
  exclusively(async () => {
    await writeBindingTypes();
    await unlessFresh(
      "wasm",
      [...SHARED_SOURCES, ...WASM_SOURCES],
      () => step("Compiling the runner to WebAssembly", buildWasm),
      Object.values(WASM_FILES),
    );
    await unlessFresh(
      "index",
      [...SHARED_SOURCES, WASM_FILES.runner, "web/src", "web/tsconfig.json"],
      () => step("Bundling framewise", buildIndex),
      [...["index", "progress", "testing"].flatMap(filesOf), `web/dist/${NOTICES}`],
    );
    await unlessFresh(
      "inspector",
      [...SHARED_SOURCES, WASM_FILES.recorder, "web/inspector", "web/src/base"],
      () => step("Bundling framewise/inspector", buildInspector),
      filesOf("inspector"),
    );
    await unlessFresh("cli", [...SHARED_SOURCES, ...COMMAND_SOURCES], bundleCommand, COMMAND_FILES);
  }),
);
