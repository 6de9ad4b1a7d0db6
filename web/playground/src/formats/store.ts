/** A change that the browser would not store, and the stored text that it was to replace. */
interface Unsaved {
  text: string | undefined;
  replaces: string | undefined;
}

/** The part of `localStorage` under one prefix, which works on even if the browser refuses. */
export class Store {
  /** What the browser would not store, so that it lasts at least as long as the page. */
  readonly #unsaved = new Map<string, Unsaved>();

  /** It takes a function because merely reaching for `localStorage` throws where it is blocked. */
  constructor(
    private readonly storage: () => Storage,
    private readonly prefix: string,
  ) {}

  /** The keys whose texts closing the page would lose. */
  get unsavedKeys(): string[] {
    return [...this.#unsaved].filter(([, { text }]) => text !== undefined).map(([key]) => key);
  }

  /** A key whose removal the browser refused may be among them. */
  keys(): string[] {
    const stored = this.#try((storage) =>
      Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? ""),
    );
    const own = (stored ?? []).filter((key) => key.startsWith(this.prefix));
    return [
      ...new Set([...own.map((key) => key.slice(this.prefix.length)), ...this.#unsaved.keys()]),
    ];
  }

  /** Another tab's later write replaces an unsaved change, as it would a stored one. */
  read(key: string): string | undefined {
    const stored = this.#readStored(key);
    const unsaved = this.#unsaved.get(key);
    if (unsaved && unsaved.replaces === stored) return unsaved.text;
    this.#unsaved.delete(key);
    return stored;
  }

  /** No text removes the key. Returns whether the browser has stored the change. */
  write(key: string, text: string | undefined): boolean {
    const isStored = this.#try((storage) => {
      if (text === undefined) storage.removeItem(this.prefix + key);
      else storage.setItem(this.prefix + key, text);
      return true;
    });
    if (isStored) this.#unsaved.delete(key);
    else this.#unsaved.set(key, { text, replaces: this.#readStored(key) });
    return isStored ?? false;
  }

  #readStored(key: string): string | undefined {
    return this.#try((storage) => storage.getItem(this.prefix + key)) ?? undefined;
  }

  #try<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }
}
