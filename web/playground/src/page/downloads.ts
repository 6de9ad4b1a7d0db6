// Download: the open program as one file, or a C program with all that builds it.
import type { Program } from "../program.ts";
import { element, make, onClick } from "./dom.ts";
import { showProblem } from "./notice.ts";

const FOLDER = "framewise-program";
const COMMAND = "cc -I. main.c stage/*.c framewise/framewise.c -lm -o main && ./main";

const README = `Build and run main.c, in this folder, with:

    ${COMMAND}

framewise/ holds the library. stage/ draws the playground's stage in the terminal, with no pointer
and no keys. Ctrl+C ends a program that runs for ever.
`;

function save(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function saveSource({ language, source }: Program): void {
  save(`main.${language}`, new Blob([source], { type: "text/plain" }));
}

async function saveProject({ source }: Program): Promise<void> {
  const loading = Promise.all([import("#generated/kit.js"), import("fflate")]);
  const loaded = await loading.catch(() => undefined);
  if (!loaded) return showProblem("The library could not be loaded. Check your connection.");
  const [kit, { strToU8, zipSync }] = loaded;
  const files = Object.entries({ "main.c": source, "README.txt": README, ...kit.files });
  const inFolder = files.map(([path, text]) => [`${FOLDER}/${path}`, strToU8(text)]);
  const zip = zipSync(Object.fromEntries(inFolder)) as Uint8Array<ArrayBuffer>;
  save(`${FOLDER}.zip`, new Blob([zip], { type: "application/zip" }));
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
  onClick("#download-project", () => saveProject(current()));
  onClick("#download-source", () => {
    choice.hidePopover();
    saveSource(current());
  });
}
