// The headers and the symbols that the compiler in the page is given.
import { join } from "node:path";
import type { Tree } from "@yowasp/clang";
import { findEmscripten } from "../../../tools/toolchain/emscripten.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import type { Sysroot } from "../src/compiler/compile.ts";
import { roomsMacro, WRITERS_OF_STRINGS } from "../src/compiler/guards.ts";
import type { Header } from "./c-api.ts";
import { listFiles, readText } from "./files.ts";

/** musl's headers. Emscripten's other folders are for libraries that the runtime does not have. */
const LIBC_HEADERS = /^((bits|sys|wasi)\/)?\w+\.h$/;

/** The headers that are the compiler's own, and that musl therefore lacks. */
const CLANG_HEADERS = ["stdatomic.h", "stdckdint.h"];
const CLANG_ARCHIVE = "node_modules/@yowasp/clang/gen/llvm-resources.tar";

/** A step's plain yield is a constant, which -DFW_WAIT_LINES leaves without a line. */
const NOTED_STEP_YIELD = `
#ifdef FW_WAIT_LINES
#define FW_STEP_YIELD (fw_note_wait(__FILE__, __LINE__), FW_STEP_YIELD)
#endif
`;

function addFile(tree: Tree, [name, ...rest]: string[], text: string): void {
  tree[name] = rest.length === 0 ? text : (tree[name] ?? {});
  if (rest.length > 0) addFile(tree[name] as Tree, rest, text);
}

export async function makeSysroot(own: Header[], symbols: string[]): Promise<Sysroot> {
  const libc = join((await findEmscripten()).sysroot, "include");
  const headers: Tree = {};
  for (const path of await listFiles(libc, LIBC_HEADERS)) {
    const macros = WRITERS_OF_STRINGS[path]?.map(roomsMacro).join("");
    const more = macros ? `\n#ifdef FW_WAIT_LINES\n${macros}#endif\n` : "";
    addFile(headers, path.split("/"), (await readText(libc, path)) + more);
  }
  for (const name of CLANG_HEADERS) {
    headers[name] = await capture("tar", ["xOf", CLANG_ARCHIVE, `include/${name}`]);
  }
  for (const { path, text } of own) {
    const more = path === "framewise/core/lines.h" ? NOTED_STEP_YIELD : "";
    addFile(headers, path.split("/"), text + more);
  }
  return { headers, symbols };
}
