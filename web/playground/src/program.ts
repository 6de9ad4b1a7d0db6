// The three kinds of program that can be open. An example or a link never changes: the first edit
// of one makes a program of the visitor's own.
export const LANGUAGES = ["js", "ts", "c"] as const;
export type Language = (typeof LANGUAGES)[number];

export const LANGUAGE_NAMES: Record<Language, string> = {
  js: "JavaScript",
  ts: "TypeScript",
  c: "C",
};

export function isLanguage(text: unknown): text is Language {
  return LANGUAGES.some((language) => language === text);
}

interface Common {
  language: Language;
  /** Stored data refers to it, so it must never change. */
  id: string;
  title: string;
  source: string;
}

export interface Example extends Common {
  kind: "example";
}

export interface Linked extends Common {
  kind: "link";
  /** The URL fragment that it came in. */
  link: string;
}

export interface OwnProgram extends Common {
  kind: "own";
  /** The id of the example or link that it began as. */
  origin?: string;
  /** That link, if it is known. */
  link?: string;
  /** Milliseconds since 1970. */
  changedAt: number;
  deletedAt?: number;
  /** For each tab that has lately written its text: the number of that tab's last such write. */
  writes: Record<string, number>;
}

export type Program = Example | Linked | OwnProgram;

/** Text as the editor will hold it, so that opening it does not pass for an edit. */
export function cleanSource(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
