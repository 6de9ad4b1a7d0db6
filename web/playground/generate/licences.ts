// The notices of everything that the site serves, taken from the installed packages.
import { join } from "node:path";
import { findEmscripten } from "../../../tools/toolchain/emscripten.mjs";
import { emit, listFiles, readText } from "./files.ts";

/** The packages that the site imports. Those that they depend on are found from these. */
const IMPORTED = [
  "minisearch",
  ...["autocomplete", "commands", "lang-javascript", "legacy-modes", "lint", "search"].map(
    (name) => `@codemirror/${name}`,
  ),
  ...["@fontsource-variable/inter", "@fontsource/jetbrains-mono"],
  ...["acorn", "acorn-walk", "binaryen", "fflate", "sucrase"],
];

type Notice = [title: string, text: string];

async function packageNotices(): Promise<Notice[]> {
  const notices: Notice[] = [];
  const names = new Set(IMPORTED);
  for (const name of names) {
    const folder = join("node_modules", name);
    const { version, dependencies = {} } = JSON.parse(await readText(folder, "package.json"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    const [file] = await listFiles(folder, /^licen[cs]e/i);
    if (!file) throw new Error(`${name} has no licence file to quote.`);
    notices.push([`${name} ${version}`, await readText(folder, file)]);
  }
  return notices.sort(([a], [b]) => a.localeCompare(b));
}

/** The compiler's package has no licence file, but Emscripten carries those of LLVM and musl. */
async function toolchainNotices(): Promise<Notice[]> {
  const { root } = await findEmscripten();
  return [
    [
      "LLVM: Clang and LLD, as packaged by YoWASP in @yowasp/clang, and compiler-rt",
      await readText(root, "system/lib/compiler-rt/LICENSE.TXT"),
    ],
    ["Emscripten", await readText(root, "LICENSE")],
    [
      "musl, in the C runtime, in its headers and in the compiler",
      await readText(root, "system/lib/libc/musl/COPYRIGHT"),
    ],
  ];
}

export async function writeLicences(): Promise<void> {
  const own: Notice = ["Framewise and its playground", await readText("LICENSE")];
  const notices = [own, ...(await toolchainNotices()), ...(await packageNotices())];
  const rule = "=".repeat(80);
  const sections = notices.map(([title, text]) => `${rule}\n${title}\n${rule}\n\n${text.trim()}\n`);
  // The byte order mark gives the encoding where the host does not.
  await emit("public/licences.txt", `\ufeff${sections.join("\n\n")}`);
}
