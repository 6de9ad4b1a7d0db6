// What goes with a downloaded C program: the library as two files, and the stage for a terminal.
import { basename } from "node:path";
import type { Header } from "./c-api.ts";
import { emit, readText } from "./files.ts";

const FROM_THE_SITE = {
  "stage/terminal.c": "terminal/terminal.c",
  "stage/screen.h": "runtime/screen.h",
  "stage/stage.c": "runtime/stage.c",
};

export async function writeKit(headers: Header[], twoFiles: string[]): Promise<void> {
  const files: Record<string, string> = {};
  // A program may include any of the library's headers, all of which the one header holds.
  for (const { path } of headers) {
    if (path.startsWith("framewise/")) files[path] = "#include <framewise/framewise.h>\n";
  }
  for (const path of twoFiles) files[`framewise/${basename(path)}`] = await readText(path);
  for (const [name, path] of Object.entries(FROM_THE_SITE)) {
    files[name] = await readText("web/playground", path);
  }
  // The stage watches for the end of a runner, which the one header does not offer.
  files["framewise/detail/core.h"] = await readText("lib/include/framewise/detail/core.h");
  const stageHeader = headers.find(({ path }) => path === "stage.h")?.text;
  files["stage.h"] = `${stageHeader}\n${await readText("web/playground/terminal/terminal.h")}`;
  files.LICENSE = await readText("LICENSE");
  await emit("kit.js", `export const files = ${JSON.stringify(files)};\n`);
}
