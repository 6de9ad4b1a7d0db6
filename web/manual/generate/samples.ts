// A code block as the site shows it: a bar with its language and buttons, the code, and its output.
import { type Block, codeBlocks, excerptSource, isProgram } from "../../../tools/markdown.mjs";
import { encodeLink } from "../../playground/src/formats/share-link.ts";
import { isLanguage } from "../../playground/src/program.ts";
import { CHOICES, type Choice } from "../src/choices.ts";
import { addressOf, rootFrom } from "./addresses.ts";
import { escapeHtml, highlight, nameOfLanguage } from "./highlight.ts";

export interface Sample extends Block {
  /** The fragment of a share link, for a whole program in one of the playground's languages. */
  link?: string;
  /** The languages of its group, if it is in one. */
  versions?: string[];
}

/** What a reader is shown of a group: the first of these that it has. */
const PREFERRED: Record<Choice, Choice[]> = {
  c: ["c", "cpp"],
  cpp: ["cpp", "c"],
  js: ["js", "c"],
};

const choiceOf = (language: string) => (language === "ts" ? "js" : language);

export function readSamples(text: string): Promise<Sample[]> {
  const blocks = codeBlocks(text);
  return Promise.all(
    blocks.map(async (block) => {
      const { language, code: source, group } = block;
      const opens = isProgram(block) && isLanguage(language);
      const versions = blocks.filter((other) => other.group === group).map((b) => b.language);
      return {
        ...block,
        link: opens ? await encodeLink({ language, source }) : undefined,
        versions: group ? versions : undefined,
      };
    }),
  );
}

/** The choices of language under which this is the one to show, of several versions. */
export function readersOf(language: string, versions: string[]): Choice[] {
  const shown = (choice: Choice) =>
    PREFERRED[choice].find((preferred) => versions.map(choiceOf).includes(preferred));
  return CHOICES.filter((choice) => shown(choice) === choiceOf(language));
}

function languageTabs(language: string, versions: string[]): string {
  const tabs = versions.map(
    (version) =>
      `<button type="button" class="tab" value="${choiceOf(version)}" ` +
      `aria-pressed="${version === language}">${nameOfLanguage(version)}</button>`,
  );
  const notes = readersOf(language, versions)
    .filter((choice) => choice !== choiceOf(language))
    .map((choice) => `<small data-only="${choice}">No ${nameOfLanguage(choice)} version</small>`);
  return [...tabs, ...notes].join("");
}

function caption(sample: Sample, path: string): string {
  const { language, versions, link } = sample;
  const root = rootFrom(path);
  const file = excerptSource(sample);
  const parts = [
    versions ? languageTabs(language, versions) : `<b>${nameOfLanguage(language)}</b>`,
    '<span class="actions">',
    file && file !== path
      ? `<a class="file" href="${root}${encodeURI(addressOf(file))}" title="See all of ${escapeHtml(file)}">` +
        `${escapeHtml(file.replace(/.*\//, ""))}</a>`
      : "",
    '<button type="button" class="control quiet icon-only copy" data-icon="duplicate" ' +
      'aria-label="Copy" title="Copy"></button>',
    link
      ? `<a class="control quiet open" data-icon="run" href="${root}../${link}" ` +
        'aria-label="Open in playground"></a>'
      : "",
    "</span>",
  ];
  return `<figcaption>${parts.join("")}</figcaption>`;
}

/** The keyboard must be able to scroll it. */
const listing = (html: string) => `<pre tabindex="0"><code>${html.trimEnd()}</code></pre>`;

/** `path` is that of the page. */
export function renderSample(sample: Sample, path: string): string {
  const { language, versions, code, output } = sample;
  if (sample.isSignature) {
    return `<figure class="sample signature">${listing(highlight(code, language))}</figure>\n`;
  }
  const only = versions ? ` data-only="${readersOf(language, versions).join(" ")}"` : "";
  const parts = [
    nameOfLanguage(language) ? caption(sample, path) : "",
    listing(highlight(code, language)),
    output ? `<div class="printed"><b>Output</b>${listing(escapeHtml(output))}</div>` : "",
  ];
  return `<figure class="sample"${only}>${parts.join("")}</figure>\n`;
}
