// A stand-in for localStorage as browsers share it: a tab sees its own writes at once, and the
// others see them only once it has flushed.

export class SharedStorage {
  /** `quota` is in characters. */
  constructor(items = {}, quota = Number.POSITIVE_INFINITY) {
    this.items = new Map(Object.entries(items));
    this.quota = quota;
  }

  /** One tab's view. With `isPrompt`, each write is flushed at once. */
  open(isPrompt = true) {
    const outbox = new Map();
    const view = () =>
      new Map([...new Map([...this.items, ...outbox])].filter(([, v]) => v !== null));
    const flush = () => {
      this.items = view();
      outbox.clear();
    };
    const write = (key, text) => {
      outbox.set(key, text);
      if (isPrompt) flush();
    };
    const storage = {
      get length() {
        return view().size;
      },
      key: (index) => [...view().keys()][index],
      getItem: (key) => view().get(key) ?? null,
      removeItem: (key) => write(key, null),
      setItem: (key, text) => {
        if ([...view().set(key, text).values()].join("").length > this.quota)
          throw new Error("full");
        write(key, text);
      },
    };
    return Object.assign(() => storage, { flush });
  }
}
