// The package's tests of ordinary use, in the engine of Safari and Bun. Each file is bundled with the
// stand-ins of tests/javascriptcore for Node's modules, and run in the engine's bare shell.
import { join } from "node:path";
import { build } from "esbuild";
import { requireProgram } from "../native/builds.mjs";
import { root } from "../toolchain/paths.mjs";
import { capture, ToolError } from "../toolchain/process.mjs";

/** @type {import("esbuild").Plugin} */
const STAND_INS = {
  name: "stand-ins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:|\/tools\// }, ({ path }) => ({
      path: join(root, "tests/javascriptcore", path.includes("assert") ? "assert.mjs" : "host.mjs"),
    }));
  },
};

/** The other files of tests/wasm/api need a browser, a compiler, or more of Node. */
const API_TESTS = [
  ...["combinators", "composed", "easings", "fixed-steps", "frame-rates", "frames", "holding"],
  ...["methods", "pacing", "pausing", "returned-permits", "root-starts", "runner", "scopes"],
  ...["sharing", "signals", "skipping", "starting", "stopped-waits", "stopping", "takeovers"],
  ...["testing", "tween-timing", "tweens", "updates", "waiting"],
];

/** The beginnings of the names of tests that need a process, mocks or `structuredClone`. */
const LEFT_OUT = [
  "without animation frames a timer plays",
  "a snapshot is plain data",
  "a snapshot survives the growth of memory",
  "a chain of promises of any length",
  "a failure that nobody received rejects",
];

const ENGINE_TESTS = "tests/javascriptcore/engine.mjs";

/** The other tests write `Symbol.dispose`. This gives it to them once the package has loaded. */
const NAME_DISPOSE = 'Symbol.dispose ??= Symbol.for("Symbol.dispose");';

/**
 * Runs one file of tests, and returns how each went.
 * @param {string} path
 * @returns {Promise<{ name: string, failure?: string }[]>}
 */
async function runFile(path) {
  const outfile = join(root, "build/check-javascriptcore", path);
  const contents = [
    `import { runTests } from "node:test"; import "./${path}";`,
    path === ENGINE_TESTS ? "" : NAME_DISPOSE,
    `await runTests(${JSON.stringify(LEFT_OUT)});`,
  ].join("\n");
  await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: "esm",
    // As a game's build would, this compiles `using`.
    target: "es2022",
    // A coroutine is named after its function, which the bundler may rename.
    keepNames: true,
    // package.json says that no file of ours does anything when it is imported.
    ignoreAnnotations: true,
    // Ours would lead "framewise" to the sources, and not to the built package.
    tsconfigRaw: {},
    plugins: [STAND_INS],
    define: { "process.env": "{}" },
    outfile,
  });
  const jsc = requireProgram("jsc", "libjavascriptcoregtk-4.0-bin");
  const output = await capture(jsc, ["-m", outfile], { timeout: 300_000 });
  const outcomes = output.trim().split("\n");
  // The shell ends quietly if a test waits for ever.
  if (outcomes.pop() !== '{"finished":true}' || outcomes.length === 0) {
    throw new ToolError(`${path} did not run to its end:\n${output}`);
  }
  return outcomes.map((line) => JSON.parse(line));
}

export async function checkJavaScriptCore() {
  await capture("npm", ["run", "build"]);
  const api = API_TESTS.map((name) => `tests/wasm/api/${name}.test.mjs`);
  const failures = [];
  let count = 0;
  for (const path of [ENGINE_TESTS, ...api]) {
    for (const { name, failure } of await runFile(path)) {
      if (failure) failures.push(`${path}: ${name}\n${failure}`);
      count++;
    }
  }
  if (failures.length > 0) throw new ToolError(failures.join("\n\n"));
  console.error(`  javascriptcore: ${count} tests passed`);
}
