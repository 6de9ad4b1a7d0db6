// Finds sections of the manual by their words and names, with MiniSearch.
import MiniSearch from "minisearch";

/** A heading, and what is under it up to the next one. */
export interface Section {
  title: string;
  anchor: string;
  level: number;
  /** The languages that it is for, if not all. */
  only?: string;
  text: string;
  code: string;
}

/** An item of search.json. */
export interface Entry extends Section {
  address: string;
  page: string;
}

export interface Found extends Entry {
  /** The words that matched, in lower case. */
  terms: string[];
}

const MAX_RESULTS = 20;
const MAX_QUERY_LENGTH = 200;

const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
const plain = (text: string) => wordsOf(text.toLowerCase()).join(" ");

/** "wait seconds" should find `fw_wait_seconds` and `waitForSeconds`. */
function withParts(word: string): string[] {
  const parts = word.split(/_|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
  return [...new Set([word, ...parts].map((part) => part.toLowerCase()))];
}

export class SearchIndex {
  readonly #index = new MiniSearch({
    fields: ["title", "page", "text", "code"],
    tokenize: wordsOf,
    processTerm: withParts,
  });

  constructor(private readonly entries: Entry[]) {
    this.#index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  }

  /** The best come first. A section for another language than the reader's counts for less. */
  find(query: string, language: string): Found[] {
    const asked = plain(query.slice(0, MAX_QUERY_LENGTH));
    const results = this.#index.search(asked, {
      processTerm: (term) => term,
      combineWith: "AND",
      prefix: true,
      fuzzy: (term) => (term.length > 4 ? 1 : false),
      boost: { title: 5, page: 0.5, code: 0.3 },
      boostDocument: (id) => {
        const { title, only = language } = this.entries[id];
        // A reference's entry may be for several names.
        const isTitle = [title, ...title.split(",")].some((name) => plain(name) === asked);
        return (isTitle ? 8 : 1) * (only.split(" ").includes(language) ? 1 : 0.3);
      },
    });
    return results.slice(0, MAX_RESULTS).map(({ id, terms }) => ({ ...this.entries[id], terms }));
  }
}
