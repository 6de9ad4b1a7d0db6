// C source to a side module for the runtime. The site's build and the compiler worker share this.
import type * as Llvm from "@yowasp/clang";
import type Binaryen from "binaryen";
import type { Diagnostic } from "../diagnostic.ts";
import { parseDiagnostics, SOURCE_FILE, undefinedSymbol } from "./diagnostics.ts";

/** What a program is compiled and linked against. */
export interface Sysroot {
  headers: Llvm.Tree;
  /** The functions and variables of the runtime that a program may use. */
  symbols: string[];
}

export interface Toolchain {
  llvm: Pick<typeof Llvm, "runLLVM" | "Exit">;
  binaryen: typeof Binaryen;
  sysroot: Sysroot;
}

export interface Compiled {
  /** Absent if there were errors. */
  wasm?: Uint8Array<ArrayBuffer>;
  diagnostics: Diagnostic[];
}

const CLANG = [
  ...["clang", "-c", SOURCE_FILE, "-o", "main.o", "--target=wasm32-unknown-emscripten"],
  ...["-O1", "-Wall", "-fPIC", "-fvisibility=default", "-fno-caret-diagnostics"],
  ...["-nostdinc", "-isystem", "include", "-include", "prelude.h", "-fno-finite-loops"],
  ...["-fsanitize=null", "-fsanitize-minimal-runtime", "-fno-sanitize-recover=all"],
];

/** Calls that the runtime intercepts. The linker's --wrap would do, but this wasm-ld crashes on it. */
const INTERCEPTED = {
  fw_runner_create: "playground_runner_create",
  __assert_fail: "playground_assert_fail",
  abort: "playground_abort",
  exit: "playground_exit",
};

const PRELUDE = Object.entries(INTERCEPTED)
  .map(([name, replacement]) => `#pragma redefine_extname ${name} ${replacement}\n`)
  .join("");

/** What the runtime defines for the compiler's own use. */
const HIDDEN_SYMBOLS = [
  ...["playground_mark_line", "__ubsan_handle_type_mismatch_minimal_abort"],
  ...Object.values(INTERCEPTED),
];

const LINKER = [
  ...["wasm-ld", "main.o", "-o", "main.wasm", "-shared", "--experimental-pic", "--import-memory"],
  ...["--unresolved-symbols=import-dynamic", "--export-dynamic", "-Bsymbolic"],
  ...["--export-if-defined=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs"],
];

/** The imports that can lead to a wait. Calls to any other need no unwinding code. */
const SUSPENDING_IMPORTS = "env.fw_*,env.qsort,env.bsearch";

/** Runs one LLVM tool. `files` is absent if it failed. */
async function runTool({ llvm }: Toolchain, args: string[], inputs: Llvm.Tree) {
  const decoder = new TextDecoder();
  let printed = "";
  const collect = (bytes: Uint8Array | null) => {
    if (bytes) printed += decoder.decode(bytes, { stream: true });
  };
  try {
    const options = { stdout: collect, stderr: collect, decodeASCII: false, fetchProgress() {} };
    const files = await llvm.runLLVM(args, inputs, options);
    return { files, printed };
  } catch (error) {
    if (!(error instanceof llvm.Exit)) throw error;
    return { printed };
  }
}

/**
 * The macros that mark each wait's line can break a sound program, one that redeclares a wait for
 * instance, and they blur error messages. So a failure is tried again without them.
 */
async function compileObject(toolchain: Toolchain, source: string) {
  const inputs = {
    [SOURCE_FILE]: source,
    "prelude.h": PRELUDE,
    include: toolchain.sysroot.headers,
  };
  const marked = await runTool(toolchain, [...CLANG, "-DPLAYGROUND_MARK_LINES"], inputs);
  return marked.files ? marked : runTool(toolchain, CLANG, inputs);
}

/** Without this check, a missing function would fail only when it was called. */
function checkSymbols(wasm: BufferSource, sysroot: Sysroot, source: string): Diagnostic[] {
  const module = new WebAssembly.Module(wasm);
  const own = WebAssembly.Module.exports(module).map(({ name }) => name);
  const defined = new Set([...own, ...sysroot.symbols, ...HIDDEN_SYMBOLS]);
  const wanted = WebAssembly.Module.imports(module)
    .filter(({ module, kind }) => kind === "function" || module.startsWith("GOT."))
    .map(({ name }) => name);
  const errors = [...new Set(wanted)]
    .filter((name) => !defined.has(name))
    .map((name) => undefinedSymbol(name, source));
  if (!own.includes("main") && !own.includes("__main_argc_argv")) {
    errors.push({ severity: "error", message: "the program has no function 'main'" });
  }
  return errors;
}

function runPasses({ binaryen }: Toolchain, wasm: Uint8Array, passes: string[]) {
  const module = binaryen.readBinary(wasm);
  try {
    module.runPasses(passes);
    return new Uint8Array(module.emitBinary());
  } finally {
    module.dispose();
  }
}

function instrument(toolchain: Toolchain, wasm: Uint8Array) {
  toolchain.binaryen.setPassArgument("stack-check-handler", "__handle_stack_overflow");
  toolchain.binaryen.setPassArgument("asyncify-relocatable", "1");
  toolchain.binaryen.setPassArgument("asyncify-imports", SUSPENDING_IMPORTS);
  // Asyncify's output is invalid unless the module is written and read again after stack-check.
  const checked = runPasses(toolchain, wasm, ["stack-check"]);
  return runPasses(toolchain, checked, ["asyncify", "log-execution"]);
}

export async function compile(toolchain: Toolchain, source: string): Promise<Compiled> {
  const object = await compileObject(toolchain, source);
  const diagnostics = parseDiagnostics(object.printed, source);
  if (!object.files) return { diagnostics };

  const linked = await runTool(toolchain, LINKER, { "main.o": object.files["main.o"] });
  diagnostics.push(...parseDiagnostics(linked.printed, source));
  if (!linked.files) return { diagnostics };

  const wasm = linked.files["main.wasm"] as Uint8Array<ArrayBuffer>;
  const errors = checkSymbols(wasm, toolchain.sysroot, source);
  if (errors.length > 0) return { diagnostics: [...diagnostics, ...errors] };
  return { wasm: instrument(toolchain, wasm), diagnostics };
}
