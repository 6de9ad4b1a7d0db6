// Checks, in a program's IR, the arguments of its calls through pointers and of libc's functions.
// The messages are in runtime/faults.c.
import type { Call } from "./ir.ts";

/** What the guards take from the runtime, each after `playground_`. */
export const GUARD_SYMBOLS = "null_call null_argument overrun length scanned printed vprinted";

/**
 * libc's functions by their first parameters, a letter for each:
 *   p  a pointer, which must not be null unless the function's `n` is zero
 *   b  the same, to a buffer of `n` bytes
 *   s  the same, to a buffer in which the function leaves a string
 *   f  the same, to a format for scanning, whose destinations follow
 *   F  the same, to a format for printing, whose arguments follow
 *   V  the same, with a `va_list` of those
 *   n  a count
 *   -  anything else
 */
const GUARDED = {
  p: "asctime atexit atof atoi atol atoll clearerr ctime fclose feof ferror fgetc fseek ftell getc getenv gmtime localtime mktime nan nanf posix_memalign puts rand_r remove rewind setbuf setvbuf strchr strdup strlen strrchr strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax timespec_get vscanf",
  pp: "fgetpos fopen fputs fsetpos open_memstream rename strcasecmp strcmp strcoll strcspn strpbrk strsep strspn strstr vfscanf vsscanf",
  ppp: "getline",
  f: "scanf",
  pf: "fscanf sscanf",
  F: "printf",
  V: "vprintf",
  pF: "asprintf fprintf",
  pV: "vasprintf vfprintf",
  "-F": "stage_set_text",
  "--F": "stage_label",
  pn: "strndup strnlen",
  ppn: "strncasecmp strncmp",
  "-p": "clock_gettime fputc frexp frexpf modf modff putc strtok strtok_r ungetc",
  "--p": "fmemopen remquo remquof",
  "-pp": "freopen sincos sincosf",
  "p-n": "memchr",
  "p-np": "fread fwrite",
  "pn-p": "qsort",
  "-pn-p": "bsearch",
  sp: "stpcpy strcat strcpy strncat",
  sF: "sprintf",
  sV: "vsprintf",
  "b-n": "memset",
  bbn: "bcmp memcmp memcpy memmove",
  bpn: "strncpy strxfrm",
  bnp: "fgets",
  bnpp: "strftime",
  bnF: "snprintf",
  bnV: "vsnprintf",
};

const LETTERS = new Map(
  Object.entries(GUARDED).flatMap(([letters, names]) =>
    names.split(" ").map((name) => [name, letters]),
  ),
);

/**
 * The functions that write strings, by their headers. A string must fit the very array that it is
 * written to, even inside a struct, and only Clang's front end knows that array. So a macro puts a
 * call of `playground_rooms_<name>` before each, which lists the room behind each argument.
 */
export const WRITERS_OF_STRINGS: Record<string, string[]> = {
  "string.h": ["stpcpy", "strcat", "strcpy", "strncat", "strncpy", "strxfrm"],
  "stdio.h": "fgets fscanf scanf snprintf sprintf sscanf vsnprintf vsprintf".split(" "),
  "time.h": ["strftime"],
};
const ROOMS = "playground_rooms_";
const MAX_SCAN_ARGUMENTS = 10;

/** The macro for one of those functions, as lines of its header. */
export function roomsMacro(name: string): string {
  const count = name.endsWith("scanf") ? MAX_SCAN_ARGUMENTS : 1;
  const names = Array.from({ length: count }, (_, index) => `a${index}`);
  const rooms = names.map((each) => `__builtin_object_size(${each}, 1)`);
  return `#ifndef ${name}
void ${ROOMS}${name}(__SIZE_TYPE__, ...);
#define ${ROOMS}of_${name}(${names}, ...) ${ROOMS}${name}(${rooms})
#define ${name}(...) (${ROOMS}of_${name}(__VA_ARGS__${',""'.repeat(count)}), ${name}(__VA_ARGS__))
#endif
`;
}

/** Inlined, so that a check costs nothing where the optimiser can see that it holds. */
const HELPERS = `
declare void @playground_null_call() noreturn
declare void @playground_null_argument(ptr) noreturn
declare void @playground_overrun(ptr, i32, i32) noreturn
declare void @playground_printed(ptr, ptr, ...)
declare void @playground_vprinted(ptr, ptr, ptr)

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

define internal void @check.buffer(ptr %name, ptr %buffer, i32 %part, i32 %count) alwaysinline {
  %whole = call i32 @llvm.objectsize.i32.p0(ptr %buffer, i1 false, i1 true, i1 true)
  %room = call i32 @llvm.umin.i32(i32 %whole, i32 %part)
  %over = icmp ugt i32 %count, %room
  br i1 %over, label %bad, label %good
bad:
  call void @playground_overrun(ptr %name, i32 %count, i32 %room)
  unreachable
good:
  ret void
}

define internal void @check.string(ptr %name, ptr %buffer, i32 %part) alwaysinline {
  %length = call i32 @playground_length(ptr %buffer)
  %count = add i32 %length, 1
  call void @check.buffer(ptr %name, ptr %buffer, i32 %part, i32 %count)
  ret void
}
declare i32 @playground_length(ptr)

define internal void @check.scanned(ptr %name, ptr %buffer, i32 %part, ptr %format, i32 %index, i32 %assigned) alwaysinline {
  %count = call i32 @playground_scanned(ptr %buffer, ptr %format, i32 %index, i32 %assigned)
  call void @check.buffer(ptr %name, ptr %buffer, i32 %part, i32 %count)
  ret void
}
declare i32 @playground_scanned(ptr, ptr, i32, i32)
`;

function nameConstant(name: string): string {
  return `@check.name.${name} = private constant [${name.length + 1} x i8] c"${name}\\00"`;
}

/** The call of a libc function at `row`, between its checks. `rooms` has those that are known. */
function guardLibraryCall(
  name: string,
  { parameters, result }: Call,
  row: string,
  rooms: string[],
) {
  const letters = LETTERS.get(name) ?? "";
  const count = parameters[letters.indexOf("n")] ?? "i32 1";
  if (!count.startsWith("i32 ")) return [row];
  const pointers = parameters.map((each) => each.replace(/^ptr( noundef| align \d+)*/, "ptr"));
  const formatAt = letters.indexOf("f");
  const before: string[] = [];
  const after: string[] = [];
  for (const [index, pointer] of pointers.entries()) {
    const isDestination = formatAt >= 0 && index > formatAt;
    const letter = isDestination ? "p" : (letters[index] ?? "-");
    if ("n-".includes(letter) || !pointer.startsWith("ptr ")) continue;
    const operands = `ptr @check.name.${name}, ${pointer}`;
    const buffer = `${operands}, ${rooms[index] ?? "i32 -1"}`;
    const printed = [operands, ...parameters.slice(index + 1)].join(", ");
    before.push(`call void @check.pointer(${operands}, ${count})`);
    if (letter === "b") before.push(`call void @check.buffer(${buffer}, ${count})`);
    if (letter === "F") before.push(`call void (ptr, ptr, ...) @playground_printed(${printed})`);
    if (letter === "V") before.push(`call void @playground_vprinted(${printed})`);
    if (letter === "s") after.push(`call void @check.string(${buffer})`);
    if (isDestination && pointers[formatAt].startsWith("ptr ") && result) {
      const scan = `${pointers[formatAt]}, i32 ${index - formatAt - 1}, i32 ${result}`;
      after.push(`call void @check.scanned(${buffer}, ${scan})`);
    }
  }
  return [...before, row, ...after];
}

export class Guards {
  /** The guarded functions that the program does not define for itself. */
  readonly #libraryNames: Set<string>;
  /** Each list waits for its call, whose arguments may have further such calls. */
  readonly #pending: { name: string; rooms: string[] }[] = [];

  constructor(ir: string) {
    const defined = new Set([...ir.matchAll(/^define .*? @(\w+)\(/gm)].map(([, name]) => name));
    this.#libraryNames = new Set([...LETTERS.keys()].filter((name) => !defined.has(name)));
  }

  /** What must be added to the module. */
  get definitions(): string[] {
    return [...[...this.#libraryNames].map(nameConstant), HELPERS];
  }

  /** Gives the rows to take the place of a call's. It must be given each call, in order. */
  guard(call: Call, row: string): string[] {
    const { callee, parameters } = call;
    if (callee.startsWith("%")) return [`call void @check.callee(ptr ${callee})`, row];
    // Clang has already turned memcpy and its like into intrinsics.
    const name = callee.replace(/^@llvm\.(mem\w+)\..*/, "@$1").slice(1);
    if (name.startsWith(ROOMS)) {
      this.#pending.push({ name: name.slice(ROOMS.length), rooms: parameters });
      return [];
    }
    const listed = this.#pending.at(-1)?.name === name ? this.#pending.pop() : undefined;
    if (!this.#libraryNames.has(name)) return [row];
    return guardLibraryCall(name, call, row, listed?.rooms ?? []);
  }
}
