// Reads the interface between C and JavaScript from the declarations in web/binding that begin with
// EXPORT or IMPORT, and writes it as TypeScript. The result is committed, so that a checkout can be
// linted without a build, and each build brings it up to date.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "../toolchain/paths.mjs";

const BINDING = join(root, "web/binding");
const TYPES = join(root, "web/src/engine/binding.ts");

const DECLARATION = /^(EXPORT|IMPORT) ([^(]+)\(([^)]*)\)/gm;
/** The C types that WebAssembly passes as 64-bit integers. */
const WIDE = /^(const )?(fw_handle|fw_scope|u?int64_t)$/;
/** Biome's. A longer line would fail the linter. */
const LINE_WIDTH = 100;

/** @typedef {{ name: string, type: "void" | "number" | "bigint" }} Typed */
/** @typedef {Typed & { mark: string, parameters: Typed[] }} Declaration */

/**
 * @param {string} text A C type and a name, such as "const char *name".
 * @returns {Typed}
 */
function parseTyped(text) {
  const [, type, name] = text.trim().match(/^(.*?[\s*])\s*(\w+)$/s) ?? [];
  if (!name) throw new Error(`web/binding: expected a type and a name, but found "${text}"`);
  if (type.trim() === "void") return { name, type: "void" };
  return { name, type: WIDE.test(type.trim()) ? "bigint" : "number" };
}

/** @returns {Promise<Declaration[]>} */
export async function readDeclarations() {
  const files = (await readdir(BINDING)).filter((name) => /\.[ch]$/.test(name)).sort();
  const texts = await Promise.all(files.map((name) => readFile(join(BINDING, name), "utf8")));
  return [...texts.join("\n").matchAll(DECLARATION)].map(([, mark, head, parameters]) => ({
    ...parseTyped(head),
    mark,
    parameters: parameters === "void" ? [] : parameters.split(",").map(parseTyped),
  }));
}

/** @param {Declaration} declaration */
function toMethod({ name, parameters, type }) {
  const list = parameters.map((parameter) => `${parameter.name}: ${parameter.type}`);
  const line = `  ${name}(${list.join(", ")}): ${type};`;
  if (line.length <= LINE_WIDTH) return `${line}\n`;
  return `  ${name}(\n${list.map((parameter) => `    ${parameter},\n`).join("")}  ): ${type};\n`;
}

export async function writeBindingTypes() {
  const declarations = await readDeclarations();
  /** @param {string} wanted */
  const methods = (wanted) =>
    declarations
      .filter(({ mark }) => mark === wanted)
      .map(toMethod)
      .join("");
  const text = `\
// The functions that pass between C and JavaScript. \`npm run build\` writes this file from the
// declarations in web/binding, which also say what each does: change those, and not this.
// Pointers and enums are numbers, booleans 0 or 1, and handles and scopes bigints.

/** What JavaScript calls. */
export interface Exports {
${methods("EXPORT")}}

/** What C calls. */
export interface Imports {
${methods("IMPORT")}}
`;
  if (text !== (await readFile(TYPES, "utf8").catch(() => ""))) await writeFile(TYPES, text);
}

/**
 * The version that CMake has compiled into a build of the binding.
 * @param {Uint8Array} wasm
 */
export function versionOf(wasm) {
  const module = new WebAssembly.Module(new Uint8Array(wasm));
  /** @type {WebAssembly.Imports} */
  const unused = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    unused[from] = { ...unused[from], [name]() {} };
  }
  const { exports } = new WebAssembly.Instance(module, unused);
  return /** @type {() => number} */ (exports.fwjs_version)();
}
