// Runs a documented program against this checkout's installed library and packed package. Each
// runner takes a sample and returns what it printed. Errors and warnings throw.
import assert from "node:assert/strict";
import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { WARNINGS } from "../../tools/native/builds.mjs";
import { root } from "../../tools/toolchain/paths.mjs";
import { capture } from "../../tools/toolchain/process.mjs";
import { launchChromium, openPage, serveFolder } from "../support/browser.mjs";
import { installLibrary, npmProjectWith, pack, scratchFolder } from "../support/outside.mjs";

const timeout = 60_000;

const prefix = await installLibrary("static");
const project = await npmProjectWith((await pack()).tarball);
for (const name of ["phaser", "pixi.js", "three", "vue"]) {
  await symlink(join(root, "node_modules", name), join(project, "node_modules", name));
}

const COMPILERS = {
  c: [process.env.CC ?? "cc", "-std=c11"],
  cpp: [process.env.CXX ?? "c++", "-std=c++20"],
};

function compile(language, args, cwd) {
  const [compiler, standard] = COMPILERS[language];
  const flags = [standard, ...WARNINGS, `-I${prefix}/include`, "-pthread"];
  return capture(compiler, [...flags, ...args], { cwd });
}

let precompiled;

/** Most of a C++ sample's time goes on the library's header. gcc finds this copy by itself. */
function precompileHeader() {
  const header = `${prefix}/include/framewise/framewise.hpp`;
  const source = join(scratchFolder("header"), "header.hpp");
  precompiled ??= writeFile(source, `#include "${header}"\n`).then(() =>
    compile("cpp", ["-x", "c++-header", source, "-o", `${header}.gch`]),
  );
  return precompiled;
}

async function runNatively({ language, code }) {
  const cwd = scratchFolder("sample");
  const source = `sample.${language}`;
  await writeFile(join(cwd, source), code);
  if (language === "cpp") await precompileHeader();
  const libraries = [`-L${prefix}/lib`, "-lframewise_standard", "-lframewise_core", "-lm"];
  await compile(language, [source, ...libraries], cwd);
  return capture("./a.out", [], { cwd, timeout });
}

/** Checks a TypeScript sample's types, and turns either language into sample.js. */
async function compileScript({ language, code }, { bundle }) {
  const source = join(project, `source.${language}`);
  await writeFile(source, code);
  if (language === "ts") {
    const flags = ["--strict", "--noEmit", "--target", "esnext", "--module", "preserve"];
    await capture(join(root, "node_modules/.bin/tsc"), [...flags, source], { cwd: project });
  }
  const outfile = join(project, "sample.js");
  // JavaScript is left as it is written, so that Node sees what a reader would paste.
  if (language === "js" && !bundle) await writeFile(outfile, code);
  else await build({ entryPoints: [source], outfile, bundle, format: "esm", target: "es2022" });
}

async function runInNode(sample) {
  await compileScript(sample, { bundle: false });
  return capture(process.execPath, ["sample.js"], { cwd: project, timeout });
}

async function runInBrowser(sample, t) {
  await compileScript(sample, { bundle: true });
  await writeFile(join(project, "index.html"), "<!doctype html><body></body>");
  const server = await serveFolder(project);
  t.after(server.close);
  const browser = await launchChromium(["--enable-unsafe-swiftshader"]);
  t.after(() => browser.close());

  const { page, errors } = await openPage(browser, server.url);
  let printed = "";
  page.on("console", (message) => {
    // Warnings are the browser's own, about drawing without a GPU. Errors fail the test below.
    if (message.type() === "log") printed += `${message.text()}\n`;
  });
  await page.evaluate(async () => {
    await import("./sample.js");
    // A sample that loops for ever never says that it is done, so it gets some frames to fail in.
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
  });
  while (printed.length < (sample.output ?? "").length) await page.waitForEvent("console");
  assert.deepEqual(errors, []);
  return printed;
}

function runnerFor({ language, marker }) {
  if (language === "c" || language === "cpp") return runNatively;
  assert.match(language, /^[jt]s$/, "Only c, cpp, js and ts can be run: make this an excerpt.");
  return marker === "browser" ? runInBrowser : runInNode;
}

/** Throws unless the sample compiles, runs, and prints what its page says. `t` is the test. */
export async function checkProgram(sample, t) {
  const printed = await runnerFor(sample)(sample, t);
  if (sample.output !== undefined) assert.equal(printed, sample.output);
}
