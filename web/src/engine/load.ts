// Makes an `Instance`, either of the WebAssembly that is embedded in the package or of a user's own
// module, which comes wrapped in Emscripten's JavaScript.
/// <reference path="./wasm-bytes.d.ts" />
import { wrongType } from "../base/values.ts";
import type { Exports, Imports } from "./binding.ts";
import { Instance } from "./instance.ts";
import { unpack } from "./packing.ts";
import { vsnprintf } from "./printf.ts";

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

/** How browsers name a content security policy when they refuse. */
const POLICY = /CSP|Content.Security.Policy|unsafe-eval/i;

/** How engines say that they cannot make another memory. */
const NO_ROOM = /out of memory|allocate/i;

let builtIn: Promise<WebAssembly.Module> | undefined;

async function loadBuiltIn(imports: Imports): Promise<Instance> {
  builtIn ??= WebAssembly.compile(unpack(builtInWasm()));
  const { exports } = await WebAssembly.instantiate(await builtIn, {
    env: { ...imports },
    // What web/binding/standalone.c has in place of parts of libc.
    libc: {
      cos: Math.cos,
      pow: Math.pow,
      vsnprintf: (text: number, size: number, pattern: number, list: number): number =>
        vsnprintf(new Uint8Array(memory.buffer), text, size, pattern, list),
    },
  });
  const memory = exports.memory as WebAssembly.Memory;
  (exports._initialize as () => void)();
  return new Instance(exports as unknown as Exports, memory);
}

async function loadModule(factory: WasmModule, imports: Imports): Promise<Instance> {
  if (typeof factory !== "function")
    throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  const module = (await factory({ framewiseHost: imports })) as EmscriptenModule;
  const functions = Object.entries(module ?? {}).filter(([name]) => name.startsWith("_"));
  const exports = Object.fromEntries(functions.map(([name, value]) => [name.slice(1), value]));
  if (!exports.fwjs_version) throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  if (exports.fwjs_version() !== builtInWasm().version) {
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

/** Why this host compiles no WebAssembly, if it refuses even an empty module. */
async function whyForbidden(): Promise<string | undefined> {
  try {
    await WebAssembly.compile(new Uint8Array(EMPTY_MODULE));
    return undefined;
  } catch (refusal) {
    return POLICY.test(String(refusal))
      ? "add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy"
      : `this host compiles none at run time, as is so of Cloudflare Workers (${refusal})`;
  }
}

/**
 * Makes a fresh instance of the user's module, or else of the built-in one.
 * @internal
 */
export async function load(module: WasmModule | undefined, imports: Imports): Promise<Instance> {
  try {
    return await (module === undefined ? loadBuiltIn(imports) : loadModule(module, imports));
  } catch (cause) {
    if (cause instanceof RangeError && NO_ROOM.test(cause.message)) {
      throw new RangeError(
        "There is no room for another runner. Each reserves gigabytes of address space for its " +
          "WebAssembly memory, so only about a hundred can be alive at once. Dispose of those that " +
          "you have finished with, or share one runner and give each part a scope.",
        { cause },
      );
    }
    const reason = await whyForbidden();
    if (!reason) throw cause;
    throw new Error(`Framewise may not compile WebAssembly here: ${reason}`, { cause });
  }
}
