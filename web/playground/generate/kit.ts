// What the site puts into its zip files: the library as two files, and the stage for a terminal.
import { basename } from "node:path";
import type { Header } from "./c-api.ts";
import { emit, readText } from "./files.ts";

const FROM_THE_SITE = {
  "stage/terminal.c": "terminal/terminal.c",
  "stage/screen.h": "runtime/screen.h",
  "stage/stage.c": "runtime/stage.c",
};

async function readLibrary(headers: Header[], twoFiles: string[]) {
  const files: Record<string, string> = { LICENSE: await readText("LICENSE") };
  // A program may include any of the library's headers, all of which the one header holds.
  for (const { path } of headers) {
    const [, name] = path.match(/^framewise\/(.*)/) ?? [];
    if (name) files[name] = "#include <framewise/framewise.h>\n";
  }
  for (const path of twoFiles) files[basename(path)] = await readText(path);
  return files;
}

async function readStage(headers: Header[]) {
  const files: Record<string, string> = {};
  for (const [name, path] of Object.entries(FROM_THE_SITE)) {
    files[name] = await readText("web/playground", path);
  }
  // The stage watches for the end of a runner, which the one header does not offer.
  files["framewise/detail/core.h"] = await readText("lib/include/framewise/detail/core.h");
  const stageHeader = headers.find(({ path }) => path === "stage.h")?.text;
  files["stage.h"] = `${stageHeader}\n${await readText("web/playground/terminal/terminal.h")}`;
  return files;
}

export async function writeKit(headers: Header[], twoFiles: string[]): Promise<void> {
  const library = JSON.stringify(await readLibrary(headers, twoFiles));
  const stage = JSON.stringify(await readStage(headers));
  await emit("kit.js", `export const library = ${library};\nexport const stage = ${stage};\n`);
}
