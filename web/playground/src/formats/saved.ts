// What the playground keeps in localStorage: plain text, under keys that carry the format's
// version. Each draft has its own key, so tabs that edit different programs never collide.
import { isLanguage, type Program } from "../program.ts";

const PREFIX = "framewise-playground/v1/";

export type Place = Pick<Program, "language" | "id">;
export type Theme = "light" | "dark";

const nameOf = ({ language, id }: Place) => `${language}/${id}`;

export class Saved {
  /** What the browser would not store, so that it lasts at least as long as the page. */
  readonly #unsaved = new Map<string, string | undefined>();

  /** It takes a function because merely reaching for `localStorage` throws where it is blocked. */
  constructor(private readonly storage: () => Storage) {}

  draftOf(place: Place): string | undefined {
    return this.#read(`draft/${nameOf(place)}`);
  }

  /** Text that equals the original leaves no draft. Returns whether the browser stored it. */
  saveDraft(program: Program, text: string): boolean {
    return this.#write(`draft/${nameOf(program)}`, text === program.source ? undefined : text);
  }

  /** The example that was open last. */
  get place(): Place | undefined {
    const [language, id] = this.#read("place")?.split("/") ?? [];
    return isLanguage(language) && id ? { language, id } : undefined;
  }

  savePlace(place: Place): void {
    this.#write("place", nameOf(place));
  }

  get theme(): Theme | undefined {
    const theme = this.#read("theme");
    return theme === "light" || theme === "dark" ? theme : undefined;
  }

  saveTheme(theme: Theme): void {
    this.#write("theme", theme);
  }

  #read(key: string): string | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return this.storage().getItem(PREFIX + key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  #write(key: string, text: string | undefined): boolean {
    try {
      if (text === undefined) this.storage().removeItem(PREFIX + key);
      else this.storage().setItem(PREFIX + key, text);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, text);
      return false;
    }
  }
}
