// What the site adds to plain Markdown: anchors, links to pages in place of files, samples, and the
// comments that say which language a part is for. CONTRIBUTING.md describes those comments.
import MarkdownIt, { type Token } from "markdown-it";
import { anchorMaker } from "../../../tools/markdown.mjs";
import type { Section } from "../src/search-index.ts";
import { relink } from "./addresses.ts";
import { readersOf, renderSample, type Sample } from "./samples.ts";

/** The part of a page's data that rendering needs. */
interface Environment {
  path: string;
  samples: Sample[];
}

const ONLY = /^\s*<!-- only: (.*?) -->/;
const END_OF_ONLY = /^\s*<!-- \/only -->/;
const OWN_CONTENTS = /^(\[[^\]]+\]\(#[^)]+\)[\s·]*){3,}$/;
const COLUMNS = new Map(Object.entries({ C: "c", "C++": "cpp", JavaScript: "js" }));

export const markdown = new MarkdownIt({ html: true });
const { rules } = markdown.renderer;

markdown.core.ruler.push("anchors", ({ tokens }) => {
  const anchorOf = anchorMaker();
  for (const [index, token] of tokens.entries()) {
    if (token.type === "heading_open") token.attrSet("id", anchorOf(tokens[index + 1].content));
  }
});

// A sample shows its own output, so the paragraph "Output:" and the block after it go.
markdown.core.ruler.push("outputs", ({ tokens, env }) => {
  const { samples } = env as Partial<Environment>;
  for (let index = tokens.length - 1; samples && index >= 3; index--) {
    const isOutput = tokens[index].type === "fence" && !sampleAt(tokens[index], samples);
    if (isOutput && tokens[index - 2].content === "Output:") {
      index -= 3;
      tokens.splice(index, 4);
    }
  }
});

// The site lists a page's headings itself, so a paragraph that only does that goes.
markdown.core.ruler.push("own contents", ({ tokens }) => {
  const index = tokens.findIndex(({ content }) => OWN_CONTENTS.test(content));
  if (tokens[index - 1]?.type === "paragraph_open") tokens.splice(index - 1, 3);
});

markdown.core.ruler.push("links", ({ tokens, env }) => {
  const { path } = env as Partial<Environment>;
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    for (const name of ["href", "src"]) {
      const link = token.attrGet(name);
      if (path && link) token.attrSet(name, relink(path, String(link)));
    }
  }
});

/** Marks the columns of a table that names the same calls in several languages. */
function markColumns(table: Token[]): void {
  const cells = table.filter(({ type }) => type === "th_open" || type === "td_open");
  const texts = table.filter(({ type }) => type === "inline").map(({ content }) => content);
  const width = cells.filter(({ tag }) => tag === "th").length;
  const languages = texts.slice(0, width).map((heading) => COLUMNS.get(heading));
  const versions = languages.filter((language) => language !== undefined);
  const calls = texts.filter((_, index) => index >= width && languages[index % width]);
  // Figures for each language are there to be compared.
  const namesCalls = calls.filter((text) => text.includes("`")).length > calls.length / 2;
  if (versions.length < 2 || !namesCalls) return;
  for (const [index, cell] of cells.entries()) {
    const language = languages[index % width];
    if (language) cell.attrSet("data-only", readersOf(language, versions).join(" "));
  }
}

markdown.core.ruler.push("columns", ({ tokens }) => {
  let start = 0;
  for (const [index, { type }] of tokens.entries()) {
    if (type === "table_open") start = index;
    if (type === "table_close") markColumns(tokens.slice(start, index));
  }
});

function sampleAt({ map }: Token, samples: Sample[]): Sample | undefined {
  return samples.find(({ line }) => line - 1 === map?.[0]);
}

rules.fence = (tokens, index, _options, env) => {
  const { path, samples } = env as unknown as Environment;
  const sample = sampleAt(tokens[index], samples);
  if (sample) return renderSample(sample, path);
  // A block that the tests' reader misses would go untested.
  throw new Error(
    `${path}:${(tokens[index].map?.[0] ?? 0) + 1}: write this block with plain \`\`\`.`,
  );
};

function renderHtml({ content }: Token, tag: string): string {
  const languages = content.match(ONLY)?.[1];
  if (languages) return `<${tag} data-only="${languages}">`;
  if (END_OF_ONLY.test(content)) return `</${tag}>`;
  return content.trimStart().startsWith("<!--") ? "" : content;
}

rules.html_block = (tokens, index) => renderHtml(tokens[index], "div");
rules.html_inline = (tokens, index) => renderHtml(tokens[index], "span");

rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";

rules.heading_close = (tokens, index) => {
  const { tag } = tokens[index];
  const id = tokens[index - 2].attrGet("id");
  const link = `<a class="anchor" href="#${id}" aria-hidden="true" tabindex="-1"></a>`;
  return `${tag === "h1" ? "" : link}</${tag}>\n`;
};

function plainText({ type, content, children }: Token): string {
  if (children) return children.map(plainText).join("");
  if (type.endsWith("break")) return " ";
  return type.startsWith("html") ? "" : content;
}

/** A page's text, cut at each heading, for the search and the list of headings. */
export function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  const only: string[] = [];
  const tokens = markdown.parse(text, {});
  for (const [index, token] of tokens.entries()) {
    const section = sections.at(-1);
    if (token.type === "html_block") {
      only.push(...(token.content.match(ONLY)?.slice(1) ?? []));
      if (END_OF_ONLY.test(token.content)) only.pop();
    } else if (token.type === "heading_open") {
      const title = plainText(tokens[index + 1]);
      const [anchor, level] = [String(token.attrGet("id")), Number(token.tag[1])];
      sections.push({ title, anchor, level, only: only.at(-1), text: "", code: "" });
    } else if (section && token.content && tokens[index - 1].type !== "heading_open") {
      if (token.content === "Output:") continue;
      section[token.type === "fence" ? "code" : "text"] += `${plainText(token)} `;
    }
  }
  return sections;
}
