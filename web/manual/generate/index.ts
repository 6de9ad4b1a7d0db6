// Builds the manual's site from the project's Markdown, with Eleventy. Every address in it is
// relative, so the same files work from any sub-path. The playground is in the folder above.
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Config, Eleventy } from "@11ty/eleventy";
import { build } from "esbuild";
import { inCheckout } from "../../playground/generate/files.ts";
import { addressOf, rootFrom } from "./addresses.ts";
import { type Chapter, readContents } from "./contents.ts";
import { markdown, sectionsOf } from "./markdown.ts";
import { collectPages, type Page } from "./pages.ts";
import { readSamples } from "./samples.ts";

/** A page with more headings, such as a reference, lists only the main ones. */
const MAX_OUTLINE = 40;

function bundleScriptsAndStyles(output: string): Promise<unknown> {
  const sources = ["first.ts", "main.ts", "styles/index.css"];
  return build({
    entryPoints: sources.map((name) => inCheckout("web/manual/src", name)),
    outdir: join(output, "assets"),
    entryNames: "[name]",
    bundle: true,
    minify: true,
    loader: { ".woff2": "file" },
  });
}

/** What the layout and the Markdown rules know of a page. */
async function dataOf({ path, text }: Page, contents: Chapter[]) {
  const order = contents.flatMap((chapter) => chapter.entries);
  const place = order.findIndex((entry) => entry.path === path);
  const sections = sectionsOf(text);
  const deepest = sections.length > MAX_OUTLINE ? 2 : 3;
  return {
    layout: "page.njk",
    permalink: addressOf(path),
    // Braces in a sample are not a template.
    templateEngineOverride: "md",
    path,
    root: rootFrom(path),
    title: sections[0].title,
    sections,
    outline: sections.filter(({ level }) => level > 1 && level <= deepest),
    samples: await readSamples(text),
    before: place > 0 && order[place - 1],
    after: place >= 0 && order[place + 1],
  };
}

export async function buildManual(output: string): Promise<void> {
  const { pages, pictures } = await collectPages();
  const contents = readContents(pages[0].text);
  const data = await Promise.all(pages.map((page) => dataOf(page, contents)));

  function config(eleventy: Config): void {
    eleventy.setLibrary("md", markdown);
    eleventy.addGlobalData("contents", contents);
    eleventy.addFilter("address", addressOf);
    eleventy.addPassthroughCopy({
      "web/playground/src/styles/logo.svg": "assets/logo.svg",
      ...Object.fromEntries(pictures.map((path) => [path, addressOf(path)])),
    });
    for (const [index, { text }] of pages.entries()) {
      eleventy.addTemplate(`${data[index].permalink}.md`, text, data[index]);
    }
  }

  await rm(inCheckout(output), { recursive: true, force: true });
  await bundleScriptsAndStyles(inCheckout(output));
  const site = new Eleventy("web/manual", output, { configPath: false, quietMode: true, config });
  site.disableLogger();
  await site.write();

  const listed = contents.flatMap(({ entries }) => entries.map(({ path }) => path));
  const searched = data
    .filter(({ path }) => listed.includes(path))
    .flatMap(({ sections, permalink: address, title: page }) => {
      const language = address.match(/^(c|cpp|js)-reference/)?.[1];
      return sections.map((section) => ({
        ...section,
        only: section.only ?? language,
        address,
        page,
      }));
    });
  await writeFile(inCheckout(output, "search.json"), JSON.stringify(searched));
}
