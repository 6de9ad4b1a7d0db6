// Adds to a program's IR what Clang has no option for. The program notes its line before it does
// anything that could go wrong, so every fault has a line: a trap, a stack overflow, a misuse or an
// endless loop. And calls through pointers, and of libc's string functions, check their arguments.
// The messages are in runtime/faults.c.
import { type Call, findMain, type Place, placeOf, readCall } from "./ir.ts";

/** Clang's own checks. The last finds `p[3]` of a null pointer, whose address is not null. */
export const SANITIZERS = "null,integer-divide-by-zero,array-bounds,pointer-overflow";

/** What the checked program takes from the runtime. */
export const CHECK_SYMBOLS = [
  ...["line", "null_call", "null_argument", "overrun", "length", "scanned"].map(
    (name) => `playground_${name}`,
  ),
  ...["type_mismatch_v1", "divrem_overflow", "out_of_bounds", "pointer_overflow"].map(
    (name) => `__ubsan_handle_${name}_abort`,
  ),
];

/**
 * libc's functions by their first parameters, a letter for each:
 *   p  a pointer, which must not be null unless the function's `n` is zero
 *   b  the same, to a buffer of `n` bytes
 *   s  the same, to a buffer in which the function leaves a string
 *   f  the same, to a format for scanning, whose destinations follow
 *   n  a count of bytes
 *   -  anything else
 */
const GUARDED = {
  p: "atof atoi atol atoll fclose fgetc getc printf puts strchr strdup strlen strrchr strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax",
  pp: "fprintf fputs strcasecmp strcmp strcoll strcspn strpbrk strsep strspn strstr",
  f: "scanf",
  pf: "fscanf sscanf",
  pn: "strndup strnlen",
  ppn: "strncasecmp strncmp",
  "-p": "fputc putc strtok strtok_r",
  "p-n": "memchr",
  "p-np": "fread fwrite",
  sp: "sprintf stpcpy strcat strcpy strncat vsprintf",
  "b-n": "memset",
  bbn: "bcmp memcmp memcpy memmove",
  bpn: "strncpy strxfrm",
  bnp: "fgets",
  bn: "snprintf vsnprintf",
};

const LETTERS = new Map(
  Object.entries(GUARDED).flatMap(([letters, names]) =>
    names.split(" ").map((name) => [name, letters]),
  ),
);

/** Inlined, so that a check costs nothing where the optimiser can see that it holds. */
const HELPERS = `
@playground_line = external global i32
declare void @playground_null_call() noreturn
declare void @playground_null_argument(ptr) noreturn
declare void @playground_overrun(ptr, i32, i32) noreturn

define internal void @check.callee(ptr %callee) alwaysinline {
  %null = icmp eq ptr %callee, null
  br i1 %null, label %bad, label %good
bad:
  call void @playground_null_call()
  unreachable
good:
  ret void
}

define internal void @check.pointer(ptr %name, ptr %pointer, i32 %count) alwaysinline {
  %null = icmp eq ptr %pointer, null
  %used = icmp ne i32 %count, 0
  %both = and i1 %null, %used
  br i1 %both, label %bad, label %good
bad:
  call void @playground_null_argument(ptr %name)
  unreachable
good:
  ret void
}

define internal void @check.buffer(ptr %name, ptr %buffer, i32 %count) alwaysinline {
  %room = call i32 @llvm.objectsize.i32.p0(ptr %buffer, i1 false, i1 true, i1 true)
  %over = icmp ugt i32 %count, %room
  br i1 %over, label %bad, label %good
bad:
  call void @playground_overrun(ptr %name, i32 %count, i32 %room)
  unreachable
good:
  ret void
}

define internal void @check.string(ptr %name, ptr %buffer) alwaysinline {
  %length = call i32 @playground_length(ptr %buffer)
  %count = add i32 %length, 1
  call void @check.buffer(ptr %name, ptr %buffer, i32 %count)
  ret void
}
declare i32 @playground_length(ptr)

define internal void @check.scanned(ptr %name, ptr %buffer, ptr %format, i32 %index, i32 %assigned) alwaysinline {
  %count = call i32 @playground_scanned(ptr %buffer, ptr %format, i32 %index, i32 %assigned)
  call void @check.buffer(ptr %name, ptr %buffer, i32 %count)
  ret void
}
declare i32 @playground_scanned(ptr, ptr, i32, i32)
`;

/** The instructions that can fail or take for ever. A local's lifetime is marked by a call too. */
const RISKY =
  /^ {2}(?:\S+ = )?(call(?!.*@llvm\.lifetime)|load|store|br|[su]div|[su]rem|unreachable)\b/;

interface Guards {
  before: string[];
  after: string[];
}

/** `libraryNames` has the guarded functions that the program does not define for itself. */
function guardsFor({ callee, parameters, result }: Call, libraryNames: Set<string>): Guards {
  const guards: Guards = { before: [], after: [] };
  if (callee.startsWith("%")) guards.before.push(`call void @check.callee(ptr ${callee})`);
  // Clang has already turned memcpy and its like into intrinsics.
  const name = callee.replace(/^@llvm\.(mem\w+)\..*/, "@$1").slice(1);
  if (callee.startsWith("%") || !libraryNames.has(name)) return guards;

  const letters = LETTERS.get(name) ?? "";
  const count = parameters[letters.indexOf("n")] ?? "i32 1";
  if (!count.startsWith("i32 ")) return guards;
  const pointers = parameters.map((each) => each.replace(/^ptr( noundef| align \d+)*/, "ptr"));
  const formatAt = letters.indexOf("f");
  for (const [index, pointer] of pointers.entries()) {
    const isDestination = formatAt >= 0 && index > formatAt;
    const letter = isDestination ? "p" : (letters[index] ?? "-");
    if (!"pbsf".includes(letter) || !pointer.startsWith("ptr ")) continue;
    const operands = `ptr @check.name.${name}, ${pointer}`;
    guards.before.push(`call void @check.pointer(${operands}, ${count})`);
    if (letter === "b") guards.before.push(`call void @check.buffer(${operands}, ${count})`);
    if (letter === "s") guards.after.push(`call void @check.string(${operands})`);
    if (isDestination && pointers[formatAt].startsWith("ptr ") && result) {
      const scan = `${pointers[formatAt]}, i32 ${index - formatAt - 1}, i32 ${result}`;
      guards.after.push(`call void @check.scanned(${operands}, ${scan})`);
    }
  }
  return guards;
}

function nameConstant(name: string): string {
  return `@check.name.${name} = private constant [${name.length + 1} x i8] c"${name}\\00"`;
}

export function addChecks(ir: string, places: Map<string, Place>): string {
  const defined = new Set([...ir.matchAll(/^define .*? @(\w+)\(/gm)].map(([, name]) => name));
  const libraryNames = new Set([...LETTERS.keys()].filter((name) => !defined.has(name)));
  /** The line that was last noted on every path to here, if that is known. */
  let noted: number | undefined;

  const rows = ir.split("\n").flatMap((row) => {
    // A sanitizer's blocks follow straight on from the one before. Any other may be jumped to.
    if (/^(?!cont\d*:|handler\.)\S/.test(row)) noted = undefined;
    const line = RISKY.test(row) ? placeOf(row, places)?.line : undefined;
    if (line === undefined) return [row];
    const note = line === noted ? [] : [`store volatile i32 ${line}, ptr @playground_line`];
    const call = readCall(row);
    // What is called notes lines of its own, unless it is a sanitizer's.
    noted = call && !row.includes("!nosanitize") ? undefined : line;
    const { before = [], after = [] } = call ? guardsFor(call, libraryNames) : {};
    return [...note, ...before, row, ...after];
  });
  const mainLine = `@playground_main_line = constant i32 ${findMain(ir, places)?.line ?? 0}`;
  return [...rows, mainLine, ...[...libraryNames].map(nameConstant), HELPERS].join("\n");
}
