// Lints or, with --format, formats the whole checkout, or the files and folders named.
import { checksOf, FORMATTERS, LINTERS } from "./lint/linters.mjs";
import { runChecks } from "./toolchain/checks.mjs";
import { ToolError } from "./toolchain/process.mjs";
import { main } from "./toolchain/progress.mjs";

await main(async () => {
  const args = process.argv.slice(2);
  const paths = args.filter((arg) => arg !== "--format");
  const checks = await checksOf(args.includes("--format") ? FORMATTERS : LINTERS, paths);
  if (checks.length === 0) throw new ToolError(`There is no code in ${paths.join(" or ")}.`);
  await runChecks(checks);
});
