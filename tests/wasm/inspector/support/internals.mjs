// The inspector's model and formats, which the package does not export, for tests under Node.
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../../../tools/toolchain/paths.mjs";

const MODULES = [
  "live/format-value",
  "live/link",
  "model/handle",
  "model/history",
  "model/lanes",
  "model/records",
  "model/subject",
  "model/tree",
  "model/verdict",
  "model/warnings",
  "recording/follower",
  "recording/open",
  "recording/save",
  "session",
  "views/format",
];

const { outputFiles } = await build({
  stdin: {
    contents: MODULES.map((name) => `export * from "./${name}.ts";`).join("\n"),
    resolveDir: join(root, "web/inspector"),
  },
  bundle: true,
  format: "esm",
  target: "es2022",
  write: false,
});

const source = `${outputFiles[0].text}//# sourceURL=inspector-internals.js`;
export default await import(`data:text/javascript,${encodeURIComponent(source)}`);
