import assert from "node:assert/strict";
import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { INTERNAL_NAMES, shortExportNames } from "../../tools/package/internal-names.mjs";
import { npmProjectWith, pack, scratchFolder } from "../support/outside.mjs";
import { inspect } from "../wasm/inspector/support/command.mjs";
import { copyFixture, outputOf, runTool } from "./consumers.mjs";

const { tarball, files } = await pack();
const project = await copyFixture("node", await npmProjectWith(tarball));
const installed = join(project, "node_modules/framewise");

/** Runs a script of the project, whose path has spaces, from some other folder. */
const runScript = (script, ...flags) =>
  outputOf(process.execPath, [...flags, join(project, script)], {
    cwd: scratchFolder("elsewhere"),
  });

describe("the tarball", () => {
  test("holds the built package, its licence and its README, and nothing else", () => {
    const others = files.filter((path) => !path.startsWith("web/dist/"));
    assert.deepEqual(others.sort(), ["LICENSE", "README.md", "package.json"]);
  });

  test("has no install script and brings no other package", async () => {
    const { scripts } = JSON.parse(await readFile(join(installed, "package.json"), "utf8"));
    assert.deepEqual(
      Object.keys(scripts).filter((name) => name.endsWith("install")),
      [],
    );
    const packages = await readdir(join(project, "node_modules"));
    assert.deepEqual(
      packages.filter((name) => !name.startsWith(".")),
      ["framewise"],
    );
  });

  test("has a main entry of at most 66 KB gzipped, without the inspector or saves", async (t) => {
    const { metafile } = await build({
      entryPoints: ["framewise"],
      absWorkingDir: project,
      bundle: true,
      format: "esm",
      metafile: true,
      write: false,
    });
    const loaded = Object.keys(metafile.inputs).map((path) => readFile(join(project, path)));
    const code = Buffer.concat(await Promise.all(loaded));
    const bytes = gzipSync(code).length;
    t.diagnostic(`${bytes} bytes, as shipped`);
    assert.ok(bytes <= 66_000, `${bytes} bytes`);
    assert.ok(!code.includes("customElements") && !code.includes("checksum"));
  });

  test("carries the licence of the inflater that it has bundled", async () => {
    const read = (path) => readFile(join(installed, "web/dist", path), "utf8");
    const licence = await readFile(new URL("../LICENSE", import.meta.resolve("fflate")), "utf8");
    assert.ok((await read("NOTICES.txt")).includes(licence));
    for (const entry of ["index.js", "index.cjs"])
      assert.match(await read(entry), /\/\*! .*fflate/);
  });

  test("shortens only names that no type, other entry or quoted key has", async () => {
    const dist = join(installed, "web/dist");
    const paths = await readdir(dist, { recursive: true });
    const listed = new RegExp(`\\b(${INTERNAL_NAMES.join("|")})\\b`);
    for (const file of paths.filter((name) => /\.(js|d\.ts)$/.test(name))) {
      const text = await readFile(join(dist, file), "utf8");
      assert.equal(text.match(listed)?.[0], undefined, file);
    }
    const exports = new RegExp(
      `\\b(fw(js)?_\\$|${Object.keys(await shortExportNames()).join("\\b|")}\\b)`,
    );
    assert.equal((await readFile(join(dist, "index.js"), "utf8")).match(exports)?.[0], undefined);
  });

  test("satisfies publint", () => runTool("publint", ["run", tarball, "--strict"], project));

  test("satisfies arethetypeswrong", () => runTool("attw", [tarball], project));

  for (const [module, file] of [
    ["nodenext", "uses.mts"],
    ["nodenext", "uses.cts"],
    ["preserve", "uses.ts"],
  ]) {
    test(`has declarations that check in ${file} with --module ${module}`, async () => {
      await cp(new URL("fixtures/types/uses.ts", import.meta.url), join(project, file));
      const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", module];
      await runTool("tsc", [...flags, file], project);
    });
  }
});

describe("under Node, from another directory and a path with spaces", () => {
  for (const [how, script] of [
    ["by import", "import.mjs"],
    ["by require", "require.cjs"],
    ["in worker_threads", "worker.mjs"],
  ]) {
    test(`it runs ${how}, and lets the process end`, async () => {
      assert.equal(await runScript(script), "lift-off\n");
    });
  }

  test("a script is saved and loaded by import and by require", async () => {
    assert.equal(await runScript("saves.mjs"), "1.00 9\n4.00 9\n9.00 9\n");
  });

  test("it adds no global or process listener, and looks for no DOM", async () => {
    assert.deepEqual(JSON.parse(await runScript("footprint.mjs")), { added: [], touched: [] });
  });

  test("a disposed runner's memory is collected, even while the runner is held", async () => {
    assert.deepEqual(JSON.parse(await runScript("collect.mjs", "--expose-gc")), {
      whileInUse: true,
      onceDisposed: false,
      status: "stopped",
      count: 0,
    });
  });
});

test("the installed command serves the inspector for a recording", async (t) => {
  const recording = join(project, "game.json");
  await cp(new URL("../wasm/inspector/fixtures/version-1.json", import.meta.url), recording);
  const npx = await outputOf("npx", ["--no", "--", "framewise", "--help"], { cwd: project });
  assert.match(npx, /^Usage: framewise inspect/);
  const { url } = await inspect(t, recording, [join(project, "node_modules/.bin/framewise")]);
  assert.match(await (await fetch(`${url}page.js`)).text(), /customElements\.define/);
  assert.equal(await (await fetch(`${url}recording`)).text(), await readFile(recording, "utf8"));
});
