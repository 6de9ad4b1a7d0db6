export const LANGUAGES = ["js", "c"] as const;
export type Language = (typeof LANGUAGES)[number];

export function isLanguage(text: unknown): text is Language {
  return LANGUAGES.some((language) => language === text);
}

/** An example of the tour, or what a share link holds. The visitor's edits are a draft of it. */
export interface Program {
  language: Language;
  /** Names its draft, so it must never change. */
  id: string;
  title: string;
  source: string;
  /** The URL fragment that it came in, if it did. */
  link?: string;
}
