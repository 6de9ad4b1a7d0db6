// The pages of the site: the README, and all that can be reached from it by links. A source file or
// a folder gets a page too, so that no link needs a repository host.
import { posix } from "node:path";
import { codeBlocks, excerptSource, linkTargets } from "../../../tools/markdown.mjs";
import { projectFiles } from "../../../tools/toolchain/files.mjs";
import { readText } from "../../playground/generate/files.ts";
import { isPicture, pathOfLink } from "./addresses.ts";

export interface Page {
  /** From the top of the checkout. Links in the text are relative to it. */
  path: string;
  /** Markdown. */
  text: string;
}

async function filePage(path: string): Promise<Page> {
  const name = posix.basename(path);
  const language = name === "CMakeLists.txt" ? "cmake" : posix.extname(name).slice(1) || "text";
  const code = (await readText(path)).trimEnd();
  const fence = "`".repeat(8);
  const block = `<!-- file: ${path} -->\n${fence}${language}\n${code}\n${fence}`;
  return { path, text: `# \`${path}\`\n\n${block}\n` };
}

/** The folder's README, if it has one, and then a list of what is in it. */
async function folderPage(folder: string, files: string[]): Promise<Page> {
  const path = `${folder}/README.md`;
  const inside = files.filter((file) => file.startsWith(`${folder}/`) && file !== path);
  const names = new Set(inside.map((file) => file.slice(folder.length + 1).replace(/\/.*/, "/")));
  const list = [...names].map((name) => `- [\`${name}\`](${encodeURI(name)})`).join("\n");
  const top = files.includes(path) ? `${await readText(path)}\n## Files` : `# \`${folder}\``;
  return { path, text: `${top}\n\n${list}\n` };
}

async function pageAt(path: string, files: string[]): Promise<Page> {
  if (!files.includes(path)) return folderPage(path, files);
  return path.endsWith(".md") ? { path, text: await readText(path) } : filePage(path);
}

function linkedFrom({ path, text }: Page): string[] {
  const links = linkTargets(text).flatMap((link) => pathOfLink(path, link) ?? []);
  const excerpts = codeBlocks(text).flatMap((block) => excerptSource(block) ?? []);
  return [...links, ...excerpts].map((linked) => linked.replace(/\/README\.md$/, ""));
}

/** The first page is the README. Broken links are left for the tests to report. */
export async function collectPages(): Promise<{ pages: Page[]; pictures: string[] }> {
  const files = await projectFiles(/./);
  const exists = (path: string) => files.some((file) => `${file}/`.startsWith(`${path}/`));
  const paths = new Set(["README.md"]);
  const pages: Page[] = [];
  for (const path of paths) {
    if (isPicture(path)) continue;
    const page = await pageAt(path, files);
    pages.push(page);
    for (const linked of linkedFrom(page).filter(exists)) paths.add(linked);
  }
  return { pages, pictures: [...paths].filter(isPicture) };
}
