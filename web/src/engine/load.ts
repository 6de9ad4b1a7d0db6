// Makes an `Instance`, either of the WebAssembly that is embedded in the package or of a user's own
// module, which comes wrapped in Emscripten's JavaScript.
// fflate's entry for browsers works everywhere. Its entry for Node would import `worker_threads`.
import { inflateSync } from "fflate/browser";
import { wrongType } from "../base/values.ts";
import type { Exports, Imports } from "./binding.ts";
import { Instance } from "./instance.ts";

// tools/package/embed.mjs adds these two to the bundle.
/** The built-in WebAssembly, compressed. */
declare function deflatedWasm(): Uint8Array;
/** What its `fwjs_version` returns. That of a user's module must match. */
declare const WASM_VERSION: number;

/** The default export of a module that CMake's `framewise_add_wasm_module` has built. */
export type WasmModule = (settings: object) => Promise<unknown>;

/** What Emscripten's factory resolves to. Each C function is there too, behind an underscore. */
interface EmscriptenModule {
  HEAPU8: Uint8Array<ArrayBuffer>;
  /** The names of the binding's exports. */
  framewiseExports: string[];
  framewiseExplain?(reason: unknown): string | undefined;
}

const EXPECTED_MODULE = "the default export of a module built by framewise_add_wasm_module";
/** The smallest valid module: the magic number and the version. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** How browsers name a content security policy when they refuse. */
const POLICY = /CSP|Content.Security.Policy|unsafe-eval/i;

/** How engines say that they cannot make another memory. */
const NO_ROOM = /out of memory|allocate/i;

/** How Chrome before version 115 refuses to compile more than 4 KB synchronously in a page. */
const MAIN_THREAD = /disallowed on the main thread/;

/** Compiled for the first runner, and shared by the later ones. */
let builtIn: WebAssembly.Module | undefined;
let compiling: Promise<WebAssembly.Module> | undefined;

const builtInBytes = () => inflateSync(deflatedWasm()) as Uint8Array<ArrayBuffer>;

function importsOfBuiltIn(imports: Imports): WebAssembly.Imports {
  // web/binding/standalone.c uses this in place of libc's own.
  const libc = { fmod: (x: number, y: number) => x % y };
  return { env: { ...imports }, libc };
}

function startBuiltIn({ exports }: WebAssembly.Instance): Instance {
  (exports._initialize as () => void)();
  return new Instance(exports as unknown as Exports, exports.memory as WebAssembly.Memory);
}

async function loadBuiltIn(imports: Imports): Promise<Instance> {
  if (!builtIn) {
    compiling ??= WebAssembly.compile(builtInBytes());
    builtIn = await compiling;
  }
  return startBuiltIn(await WebAssembly.instantiate(builtIn, importsOfBuiltIn(imports)));
}

async function loadModule(factory: WasmModule, imports: Imports): Promise<Instance> {
  if (typeof factory !== "function")
    throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  const module = (await factory({ framewiseHost: imports })) as EmscriptenModule;
  const functions = Object.entries(module ?? {}).filter(([name]) => name.startsWith("_"));
  const exports = Object.fromEntries(functions.map(([name, value]) => [name.slice(1), value]));
  if (!exports.fwjs_version) throw wrongType("createRunner's module", EXPECTED_MODULE, factory);
  if (exports.fwjs_version() !== WASM_VERSION) {
    throw new Error("The module was built with another version of Framewise: build it again");
  }
  // The bundle calls them by short names: see tools/package/internal-names.mjs.
  for (const [place, name] of module.framewiseExports.sort().entries()) {
    exports[`$${place}`] = exports[name];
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
function whyForbidden(): string | undefined {
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
    return undefined;
  } catch (refusal) {
    return POLICY.test(String(refusal))
      ? "add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy"
      : `this host compiles none at run time, as is so of Cloudflare Workers (${refusal})`;
  }
}

/** An error that says what to do about a failure to load, or else the failure itself. */
function explained(cause: unknown): unknown {
  if (cause instanceof RangeError && NO_ROOM.test(cause.message)) {
    return new RangeError(
      "There is no room for another runner. Each reserves gigabytes of address space for its " +
        "WebAssembly memory, so only about a hundred can be alive at once. Dispose of those that " +
        "you have finished with, or share one runner and give each part a scope.",
      { cause },
    );
  }
  const reason = MAIN_THREAD.test(String(cause))
    ? "use await createRunner(), as this browser does not compile it synchronously"
    : whyForbidden();
  if (!reason) return cause;
  return new Error(`Framewise may not compile WebAssembly here: ${reason}`, { cause });
}

/**
 * Makes a fresh instance of the user's module, or else of the built-in one.
 * @internal
 */
export async function load(module: WasmModule | undefined, imports: Imports): Promise<Instance> {
  try {
    return await (module === undefined ? loadBuiltIn(imports) : loadModule(module, imports));
  } catch (cause) {
    throw explained(cause);
  }
}

/**
 * Makes a fresh instance of the built-in module, without waiting.
 * @internal
 */
export function loadSync(imports: Imports): Instance {
  try {
    builtIn ??= new WebAssembly.Module(builtInBytes());
    return startBuiltIn(new WebAssembly.Instance(builtIn, importsOfBuiltIn(imports)));
  } catch (cause) {
    throw explained(cause);
  }
}
