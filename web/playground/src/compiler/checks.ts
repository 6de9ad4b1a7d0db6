// Adds to a program's IR what Clang has no option for. The program notes its line before it does
// anything that could go wrong, so every fault has a line: a trap, a stack overflow, a misuse or an
// endless loop. And its calls get the checks of guards.ts.
import { GUARD_SYMBOLS, Guards } from "./guards.ts";
import { countScalars, findMain, type Place, placeOf, readCall, readTypes } from "./ir.ts";

/** Clang's own checks. The last finds `p[3]` of a null pointer, whose address is not null. */
export const SANITIZERS = "null,integer-divide-by-zero,array-bounds,pointer-overflow";

/** What the checked program takes from the runtime. */
export const CHECK_SYMBOLS = [
  ...`line note_local watches_loops loop ${GUARD_SYMBOLS}`
    .split(" ")
    .map((name) => `playground_${name}`),
  ...["type_mismatch_v1", "divrem_overflow", "out_of_bounds", "pointer_overflow"].map(
    (name) => `__ubsan_handle_${name}_abort`,
  ),
];

const HELPERS = `
@playground_line = external global i32
@playground_watches_loops = external global i8
declare i32 @playground_note_local(i32)
declare void @playground_loop(i32, i32)

define internal void @check.loop(i32 %id, i32 %line) alwaysinline {
  %flag = load volatile i8, ptr @playground_watches_loops
  %watches = icmp ne i8 %flag, 0
  br i1 %watches, label %tell, label %done
tell:
  call void @playground_loop(i32 %id, i32 %line)
  br label %done
done:
  ret void
}
`;

const FUNCTION = /^define .*?^\}$/gms;
/** The instructions that can fail or take for ever. A local's lifetime is marked by a call too. */
const RISKY =
  /^ {2}(?:\S+ = )?(call(?!.*@llvm\.lifetime)|load|store|br|[su]div|[su]rem|unreachable)\b/;
const BACK_EDGE = /^ {2}br .*?label (%[\w.]+).* !llvm\.loop !(\d+)/;
const LOCAL = /^ {2}(%\S+) = alloca ([[%{<].*[^\d]|%\S+), (align \d+)$/;
const LARGE_LOCAL_SCALARS = 256;

type Places = Map<string, Place>;

/** Has a function tell src/run/loops.ts when it enters a loop, and when it goes round one. */
function markLoops(rows: string[], places: Places): string[] {
  const idsByHead = new Map<string, string>();
  for (const [, head, id] of rows.map((row) => row.match(BACK_EDGE) ?? [])) {
    if (places.has(`!${id}`)) idsByHead.set(head, id);
  }
  return rows.flatMap((row) => {
    const id = idsByHead.get(row.match(/^ {2}br .*?label (%[\w.]+)/)?.[1] ?? "");
    if (!id) return [row];
    const line = row.includes(" !llvm.loop ") ? places.get(`!${id}`)?.line : 0;
    return [`call void @check.loop(i32 ${id}, i32 ${line})`, row];
  });
}

/**
 * A function makes room for its locals before it can note any line. One whose number is not a
 * constant gets its room later, so a large local that overflows the stack has its own line.
 */
function delayLargeLocals(rows: string[], places: Places, types: Map<string, string>): string[] {
  return rows.flatMap((row, index) => {
    const [, name, type, alignment] = row.match(LOCAL) ?? [];
    if (!name || countScalars(type, types) < LARGE_LOCAL_SCALARS) return [row];
    const declaration = rows.find((each) => each.includes(` ptr ${name})`));
    const place = placeOf(declaration ?? "", places) ?? placeOf(rows[0], places);
    return [
      `%check.one.${index} = call i32 @playground_note_local(i32 ${place?.line ?? 0})`,
      `${name} = alloca ${type}, i32 %check.one.${index}, ${alignment}`,
    ];
  });
}

function noteLinesAndGuard(rows: string[], places: Places, guards: Guards): string[] {
  /** The line that was last noted on every path to here, if that is known. */
  let noted: number | undefined;
  return rows.flatMap((row) => {
    // A sanitizer's blocks follow straight on from the one before. Any other may be jumped to.
    if (/^(?!cont\d*:|handler\.)\S+:/.test(row)) noted = undefined;
    const call = readCall(row);
    const guarded = call ? guards.guard(call, row) : [row];
    const line = RISKY.test(row) ? placeOf(row, places)?.line : undefined;
    if (line === undefined) return guarded;
    const note = line === noted ? [] : [`store volatile i32 ${line}, ptr @playground_line`];
    // What is called notes lines of its own, unless it is a sanitizer's.
    noted = call && !row.includes("!nosanitize") ? undefined : line;
    return [...note, ...guarded];
  });
}

export function addChecks(ir: string, places: Places): string {
  const guards = new Guards(ir);
  const types = readTypes(ir);
  // Added rows have no indent, so that no later step takes them for the program's.
  const checked = ir.replace(FUNCTION, (text) => {
    const rows = delayLargeLocals(markLoops(text.split("\n"), places), places, types);
    return noteLinesAndGuard(rows, places, guards).join("\n");
  });
  const mainLine = `@playground_main_line = constant i32 ${findMain(ir, places)?.line ?? 0}`;
  return [checked, mainLine, HELPERS, ...guards.definitions].join("\n");
}
