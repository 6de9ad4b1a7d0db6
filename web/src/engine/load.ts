// Makes an `Instance`, either of the WebAssembly that is embedded in the package or of a user's own
// module, which comes wrapped in Emscripten's JavaScript.
/// <reference path="./wasm-bytes.d.ts" />
import { base64, version } from "framewise:wasm";
import { wrongType } from "../base/values.ts";
import type { Exports, Imports } from "./binding.ts";
import { Instance } from "./instance.ts";

/** The default export of a module that CMake's `framewise_add_wasm_module` has built. */
export type WasmModule = (settings: object) => Promise<unknown>;

/** What Emscripten's factory resolves to. Each C function is there too, behind an underscore. */
interface EmscriptenModule {
  HEAPU8: Uint8Array<ArrayBuffer>;
  framewiseExplain?(reason: unknown): string | undefined;
}

const EXPECTED_MODULE = "the default export of a module built by framewise_add_wasm_module";
/** The smallest valid module: the magic number and the version. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

let builtIn: Promise<WebAssembly.Module> | undefined;

async function compileBuiltIn(): Promise<WebAssembly.Module> {
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  writer.write(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  writer.close();
  // Not through a Response: under Node, touching that loads a library that adds a global.
  const reader = readable.getReader();
  let bytes = new Uint8Array();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const longer = new Uint8Array(bytes.length + read.value.length);
    longer.set(bytes);
    longer.set(read.value, bytes.length);
    bytes = longer;
  }
  return WebAssembly.compile(bytes);
}

async function loadBuiltIn(imports: Imports): Promise<Instance> {
  builtIn ??= compileBuiltIn();
  const { exports } = await WebAssembly.instantiate(await builtIn, {
    env: { ...imports },
    Math: { cos: Math.cos, pow: Math.pow },
  });
  (exports._initialize as () => void)();
  return new Instance(exports as unknown as Exports, exports.memory as WebAssembly.Memory);
}

async function loadModule(factory: WasmModule, imports: Imports): Promise<Instance> {
  if (typeof factory !== "function")
    throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  const module = (await factory({ framewiseHost: imports })) as EmscriptenModule;
  const functions = Object.entries(module ?? {}).filter(([name]) => name.startsWith("_"));
  const exports = Object.fromEntries(functions.map(([name, value]) => [name.slice(1), value]));
  if (!exports.fwjs_version) throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  if (exports.fwjs_version() !== version) {
    throw new Error("The module was built with another version of Framewise: build it again");
  }
  const memory = {
    get buffer() {
      return module.HEAPU8.buffer;
    },
  };
  // The module's own advice is for C programs, which spell the option differently.
  const explain = (trap: unknown) =>
    module.framewiseExplain?.(trap)?.replace("stack_size", "stackSize");
  return new Instance(exports as Exports, memory, explain);
}

/** Browsers word the refusal differently, but all of them refuse even an empty module. */
function isWasmForbidden(): Promise<boolean> {
  return WebAssembly.compile(new Uint8Array(EMPTY_MODULE)).then(
    () => false,
    () => true,
  );
}

/**
 * Makes a fresh instance of the user's module, or else of the built-in one.
 * @internal
 */
export async function load(module: WasmModule | undefined, imports: Imports): Promise<Instance> {
  try {
    return await (module === undefined ? loadBuiltIn(imports) : loadModule(module, imports));
  } catch (cause) {
    if (!(await isWasmForbidden())) throw cause;
    throw new Error(
      "Framewise may not compile WebAssembly here: " +
        "add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy",
      { cause },
    );
  }
}
