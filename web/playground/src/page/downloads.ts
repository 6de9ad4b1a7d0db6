// Downloads: the open program as one file, a C program with all that builds it, and the C library.
import { fileStemOf } from "../formats/source-file.ts";
import type { Program } from "../program.ts";
import { element, make, onClick } from "./dom.ts";
import { showProblem } from "./notice.ts";

const COMMAND = "cc -I. main.c stage/*.c framewise/framewise.c -lm -o main && ./main";

const README = `Build and run main.c, in this folder, with:

    ${COMMAND}

framewise/ holds the library. stage/ draws the playground's stage in the terminal, with no pointer
and no keys. Ctrl+C ends a program that runs for ever.
`;

export function save(name: string, contents: BlobPart): void {
  // A browser may add the ending of any other type to the name.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function saveSource(program: Program): void {
  save(`${fileStemOf(program)}.${program.language}`, program.source);
}

type Kit = typeof import("#generated/kit.js");

/** Saves a zip of one folder, with the files that `choose` gives by their paths in it. */
async function saveFolder(folder: string, choose: (kit: Kit) => Record<string, string>) {
  const loading = Promise.all([import("#generated/kit.js"), import("fflate")]);
  const loaded = await loading.catch(() => undefined);
  if (!loaded) return showProblem("The library could not be loaded. Check your connection.");
  const [kit, { strToU8, zipSync }] = loaded;
  const files = Object.entries(choose(kit));
  const inFolder = files.map(([path, text]) => [`${folder}/${path}`, strToU8(text)]);
  save(`${folder}.zip`, zipSync(Object.fromEntries(inFolder)) as Uint8Array<ArrayBuffer>);
}

function saveProject(program: Program): void {
  saveFolder(fileStemOf(program), ({ library, stage }) => {
    const inLibrary = Object.entries(library).map(([path, text]) => [`framewise/${path}`, text]);
    const own = { "main.c": program.source, "README.txt": README };
    return { ...own, ...Object.fromEntries(inLibrary), ...stage };
  });
}

export function setUpDownloads(current: () => Program): void {
  const choice = element("#downloads");
  element("#downloads code").textContent = COMMAND;
  element("#download").addEventListener("click", (event) => {
    if (current().language === "c") return;
    // JavaScript has no choice to make, so the button does not open one.
    event.preventDefault();
    saveSource(current());
  });
  choice.addEventListener("beforetoggle", () => {
    const { bottom, right } = element("#download").getBoundingClientRect();
    choice.style.setProperty("--below", `${bottom}px`);
    choice.style.setProperty("--right", `${right}px`);
  });
  onClick("#download-library", () => saveFolder("framewise", ({ library }) => library));
  onClick("#download-project", () => saveProject(current()));
  onClick("#download-source", () => {
    choice.hidePopover();
    saveSource(current());
  });
}
