// Colours code with the parsers of the playground's editor, as the site is built.
import { javascriptLanguage, tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { type Language, StreamLanguage, type StreamParser } from "@codemirror/language";
import { cpp, csharp } from "@codemirror/legacy-modes/mode/clike";
import { cmake } from "@codemirror/legacy-modes/mode/cmake";
import { css } from "@codemirror/legacy-modes/mode/css";
import { diff } from "@codemirror/legacy-modes/mode/diff";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { html } from "@codemirror/legacy-modes/mode/xml";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import MarkdownIt from "markdown-it";
import { cLanguage, withLibraryNames } from "../../playground/src/editor/c-language.ts";
import { CODE_COLOURS } from "../../playground/src/editor/colours.ts";

export const { escapeHtml } = new MarkdownIt().utils;

const byTokens = <State>(parser: StreamParser<State>) => StreamLanguage.define(parser);

/** CodeMirror's tokenizer lacks the keywords of coroutines. */
const cppLanguage = withLibraryNames(cpp, /^co_(await|yield|return)$/);

/** By the label of a fence, or the ending of a file. Any other is plain text. */
const LANGUAGES: Record<string, [name: string, language: Language]> = {
  c: ["C", cLanguage.language],
  h: ["C", cLanguage.language],
  cpp: ["C++", cppLanguage],
  hpp: ["C++", cppLanguage],
  js: ["JavaScript", javascriptLanguage],
  mjs: ["JavaScript", javascriptLanguage],
  ts: ["TypeScript", typescriptLanguage],
  tsx: ["TypeScript", tsxLanguage],
  csharp: ["C#", byTokens(csharp)],
  cmake: ["CMake", byTokens(cmake)],
  css: ["CSS", byTokens(css)],
  html: ["HTML", byTokens(html)],
  json: ["JSON", javascriptLanguage],
  sh: ["Shell", byTokens(shell)],
  diff: ["Before and after", byTokens(diff)],
};

const highlighter = tagHighlighter([
  ...CODE_COLOURS.map(({ tag, colour }) => ({ tag, class: colour })),
  { tag: tags.inserted, class: "good" },
  { tag: tags.deleted, class: "error" },
]);

export const nameOfLanguage = (label: string) => LANGUAGES[label]?.[0] ?? "";

/** Gives HTML. */
export function highlight(code: string, label: string): string {
  const language = LANGUAGES[label]?.[1];
  if (!language) return escapeHtml(code);
  let result = "";
  const putText = (text: string, classes: string) => {
    result += classes ? `<span class="${classes}">${escapeHtml(text)}</span>` : escapeHtml(text);
  };
  highlightCode(code, language.parser.parse(code), highlighter, putText, () => putText("\n", ""));
  return result;
}
