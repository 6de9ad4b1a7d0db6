// C source to a side module for the runtime. The site's build and the compiler worker share this.
import type * as Llvm from "@yowasp/clang";
import type Binaryen from "binaryen";
import type { Diagnostic } from "../diagnostic.ts";
import { addChecks, CHECK_SYMBOLS, SANITIZERS } from "./checks.ts";
import { checkMain, parseDiagnostics, SOURCE_FILE, undefinedSymbol } from "./diagnostics.ts";
import { findMain, firstUse, readPlaces } from "./ir.ts";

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

const CLANG = ["clang", "--target=wasm32-unknown-emscripten", "-O1", "-fPIC"];

/** From the source to IR on which no pass has run, for checks.ts to add to. */
const FRONT_END = [
  ...[...CLANG, SOURCE_FILE, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
  ...["-gline-tables-only", "-Wall", "-fvisibility=default", "-fno-caret-diagnostics"],
  ...["-nostdinc", "-isystem", "include", "-include", "prelude.h", "-fno-finite-loops"],
  ...[`-fsanitize=${SANITIZERS}`, "-fno-sanitize-recover=all"],
  // A struct's last array is as long as it says, unless it says 0 or 1.
  "-fstrict-flex-arrays=1",
];

const BACK_END = [...CLANG, "-c", "main.ll"];

/** Calls that the runtime intercepts. The linker's --wrap would do, but this wasm-ld crashes on it. */
const INTERCEPTED = {
  fw_runner_create: "playground_runner_create",
  fw_runner_create_rewindable: "playground_runner_create_rewindable",
  fw_runner_add_hooks: "playground_add_hooks",
  __assert_fail: "playground_assert_fail",
  abort: "playground_abort",
  exit: "playground_exit",
};

const PRELUDE = Object.entries(INTERCEPTED)
  .map(([name, replacement]) => `#pragma redefine_extname ${name} ${replacement}\n`)
  .join("");

/** What the runtime defines for the compiler's own use. */
const HIDDEN_SYMBOLS = [...CHECK_SYMBOLS, ...Object.values(INTERCEPTED)];

const LINKER = [
  ...["wasm-ld", "main.o", "--strip-debug", "-shared", "--experimental-pic", "--import-memory"],
  ...["--unresolved-symbols=import-dynamic", "--export-dynamic", "-Bsymbolic"],
  ...["--export-if-defined=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs"],
];

/** The imports that can lead to a wait. Calls to any other need no unwinding code. */
const SUSPENDING_IMPORTS = "env.fw_*,env.qsort,env.bsearch";

/**
 * Runs one LLVM tool. `output` is absent if it failed. It comes by stdout, since the tools' file
 * system copies a whole file on each write, and a large array would take minutes.
 */
async function runTool({ llvm }: Toolchain, args: string[], inputs: Llvm.Tree) {
  const written = { stdout: [] as BlobPart[], stderr: [] as BlobPart[] };
  const into = (parts: BlobPart[]) => (bytes: Uint8Array | null) => {
    if (bytes) parts.push(bytes.slice());
  };
  const options = { stdout: into(written.stdout), stderr: into(written.stderr) };
  let output: Uint8Array<ArrayBuffer> | undefined;
  try {
    await llvm.runLLVM([...args, "-o", "-"], inputs, {
      ...options,
      decodeASCII: false,
      fetchProgress() {},
    });
    output = new Uint8Array(await new Blob(written.stdout).arrayBuffer());
  } catch (error) {
    if (!(error instanceof llvm.Exit)) throw error;
  }
  return { output, printed: await new Blob(written.stderr).text() };
}

/**
 * The macros that note each wait's line and each string's room can break a sound program, one that
 * redeclares a wait for instance, and they blur error messages. So a failure is tried again without
 * them.
 */
async function compileToIr(toolchain: Toolchain, source: string) {
  const inputs = {
    [SOURCE_FILE]: source,
    "prelude.h": PRELUDE,
    include: toolchain.sysroot.headers,
  };
  const noted = await runTool(toolchain, [...FRONT_END, "-DFW_WAIT_LINES"], inputs);
  return noted.output ? noted : runTool(toolchain, FRONT_END, inputs);
}

/** Without this check, a missing function would fail only when it was called. */
function undefinedNames(wasm: BufferSource, sysroot: Sysroot): string[] {
  const module = new WebAssembly.Module(wasm);
  const own = WebAssembly.Module.exports(module).map(({ name }) => name);
  const defined = new Set([...own, ...sysroot.symbols, ...HIDDEN_SYMBOLS]);
  const wanted = WebAssembly.Module.imports(module)
    .filter(({ module, kind }) => kind === "function" || module.startsWith("GOT."))
    .map(({ name }) => name);
  return [...new Set(wanted)].filter((name) => !defined.has(name));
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
  const diagnostics: Diagnostic[] = [];
  const outputOf = ({ output, printed }: Awaited<ReturnType<typeof runTool>>) => {
    diagnostics.push(...parseDiagnostics(printed, source));
    return output;
  };

  const irBytes = outputOf(await compileToIr(toolchain, source));
  if (!irBytes) return { diagnostics };
  const ir = new TextDecoder().decode(irBytes);
  const places = readPlaces(ir, SOURCE_FILE);
  const wrongMain = checkMain(findMain(ir, places));
  if (wrongMain) return { diagnostics: [wrongMain, ...diagnostics] };

  const object = outputOf(await runTool(toolchain, BACK_END, { "main.ll": addChecks(ir, places) }));
  const wasm = object && outputOf(await runTool(toolchain, LINKER, { "main.o": object }));
  if (!wasm) return { diagnostics };

  const errors = undefinedNames(wasm, toolchain.sysroot).map((name) =>
    undefinedSymbol(name, source, firstUse(ir, name, places)),
  );
  if (errors.length > 0) return { diagnostics: [...diagnostics, ...errors] };
  return { wasm: instrument(toolchain, wasm), diagnostics };
}
