// The visitor's settings in localStorage: plain text, under keys that carry the format's version.
import { isLanguage, type Program } from "../program.ts";
import { Store } from "./store.ts";

export type Place = Pick<Program, "language" | "id">;
export type Theme = "light" | "dark";

export const nameOf = ({ language, id }: Place) => `${language}/${id}`;

/** The reverse of `nameOf`. */
export function placeNamed(name: unknown): Place | undefined {
  const [language, id] = String(name).split("/");
  return isLanguage(language) && id ? { language, id } : undefined;
}

export class Saved {
  readonly #store: Store;

  constructor(storage: () => Storage) {
    this.#store = new Store(storage, "framewise-playground/v1/");
  }

  /** The program that was open last, in any tab. */
  get place(): Place | undefined {
    return placeNamed(this.#store.read("place"));
  }

  savePlace(place: Place): void {
    this.#store.write("place", nameOf(place));
  }

  /** The language in which the manual shows its samples. */
  get manualLanguage(): string | undefined {
    return this.#store.read("manual-language");
  }

  saveManualLanguage(language: string): void {
    this.#store.write("manual-language", language);
  }

  get theme(): Theme | undefined {
    const theme = this.#store.read("theme");
    return theme === "light" || theme === "dark" ? theme : undefined;
  }

  saveTheme(theme: Theme): void {
    this.#store.write("theme", theme);
  }
}
