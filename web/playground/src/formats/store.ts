/** The part of `localStorage` under one prefix, which works on even if the browser refuses. */
export class Store {
  /** What the browser would not store, so that it lasts at least as long as the page. */
  readonly #unsaved = new Map<string, string | undefined>();

  /** It takes a function because merely reaching for `localStorage` throws where it is blocked. */
  constructor(
    private readonly storage: () => Storage,
    private readonly prefix: string,
  ) {}

  /** Whether closing the page would lose anything. */
  get hasUnsaved(): boolean {
    return [...this.#unsaved.values()].some((text) => text !== undefined);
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

  read(key: string): string | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    return this.#try((storage) => storage.getItem(this.prefix + key)) ?? undefined;
  }

  /** No text removes the key. Returns whether the browser has stored the change. */
  write(key: string, text: string | undefined): boolean {
    this.#unsaved.set(key, text);
    const isStored = this.#try((storage) => {
      if (text === undefined) storage.removeItem(this.prefix + key);
      else storage.setItem(this.prefix + key, text);
      return this.#unsaved.delete(key);
    });
    return isStored ?? false;
  }

  #try<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }
}
