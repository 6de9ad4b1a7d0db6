/** Something wrong with a program, found before it runs. */
export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  /** From 1. Absent if the fault has no one place. */
  line?: number;
  /** From 0, in UTF-16 units. */
  column?: number;
}
