// The visitor's own programs in localStorage, each as JSON under a key of its own. Every tab shares
// them, and localStorage has no transactions, so a conflict is caught at two points. A tab that is
// about to write finds that the text is not the one it began from. Or, if two tabs wrote at once,
// the loser finds afterwards that the stored record does not count its write. Either way its text
// becomes a program of its own.
import { isLanguage, type OwnProgram } from "../program.ts";
import { Store } from "./store.ts";

export type NewProgram = Pick<OwnProgram, "language" | "title" | "source" | "origin" | "link">;

/** What a file of programs keeps of each. */
export type FiledProgram = NewProgram & Pick<OwnProgram, "changedAt">;

const MAX_DELETED = 20;
const MAX_WRITERS = 20;
export const MAX_TITLE_LENGTH = 80;

/** `crypto.randomUUID` exists only in a secure context. */
const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** What cannot be read is shown as it stands, since it may hold the only copy of some work. */
function parse(id: string, text: string): OwnProgram {
  const damaged = { language: "js", title: "Damaged program", source: text } as const;
  const blank = { kind: "own", id, changedAt: 0, writes: {} } as const;
  try {
    const { language, title, source, origin, link, changedAt, deletedAt, writes } =
      JSON.parse(text);
    const isSound = isLanguage(language) && typeof title === "string" && typeof source === "string";
    if (!isSound) return { ...blank, ...damaged };
    const times = { changedAt: Number(changedAt) || 0, deletedAt: Number(deletedAt) || undefined };
    const from = { origin: origin && String(origin), link: link && String(link) };
    return { ...blank, language, title, source, ...from, ...times, writes: { ...writes } };
  } catch {
    return { ...blank, ...damaged };
  }
}

const serialize = ({ kind: _kind, id: _id, ...fields }: OwnProgram) => JSON.stringify(fields);

/** Whether the last write of `earlier` is among those that led to `later`. */
function isBuiltOn(later: OwnProgram, earlier: OwnProgram): boolean {
  const last = Object.entries(earlier.writes).at(-1);
  return !last || later.writes[last[0]] >= last[1];
}

/** Gives each title as it is or, if a program of that language has it, with a number. */
function titleGiver(programs: NewProgram[]): (program: NewProgram) => string {
  const taken = new Set(programs.map(({ language, title }) => `${language} ${title}`));
  const lastNumbers = new Map<string, number>();
  return ({ language, title }) => {
    let free = title;
    let number = lastNumbers.get(`${language} ${title}`) ?? 1;
    while (taken.has(`${language} ${free}`)) free = `${title} ${++number}`;
    lastNumbers.set(`${language} ${title}`, number);
    taken.add(`${language} ${free}`);
    return free;
  };
}

export class OwnPrograms {
  readonly #store: Store;
  readonly #tab: string;
  /** This tab's last write of each text, until another tab has built on it or deleted it. */
  readonly #written = new Map<string, OwnProgram>();
  #writeCount = 0;

  constructor(
    storage: () => Storage,
    private readonly now: () => number = Date.now,
    private readonly newName: () => string = randomName,
  ) {
    this.#store = new Store(storage, "framewise-playground/v2/program/");
    this.#tab = `tab-${newName()}`;
  }

  /** Whether the browser has refused to store something, which closing the page would lose. */
  get hasUnsaved(): boolean {
    return this.#store.unsavedKeys.length > 0;
  }

  /** Gives a deleted one too. */
  get(id: string): OwnProgram | undefined {
    const text = this.#store.read(id);
    return text === undefined ? undefined : parse(id, text);
  }

  /** The latest changed first. */
  list(): OwnProgram[] {
    const kept = this.#all().filter(({ deletedAt }) => !deletedAt);
    return kept.sort((a, b) => b.changedAt - a.changedAt);
  }

  /** The latest deleted first. */
  listDeleted(): OwnProgram[] {
    const deleted = this.#all().filter(({ deletedAt }) => deletedAt);
    return deleted.sort((a, b) => Number(b.deletedAt) - Number(a.deletedAt));
  }

  /** A title that is taken gets a number. */
  create(program: NewProgram, id?: string): OwnProgram {
    return this.#writeText(this.#makeOwn(program, titleGiver(this.list())(program), id));
  }

  /** Adds those that are not here yet, and changes none that are. Returns how many it added. */
  addAll(programs: FiledProgram[]): number {
    const own = this.list();
    const keyOf = ({ language, title, source }: NewProgram) => `${language} ${title}\0${source}`;
    // An earlier addition may have given a title its number.
    const unnumbered = own.map((each) => ({ ...each, title: each.title.replace(/ \d+$/, "") }));
    const known = new Set([...own, ...unnumbered].map(keyOf));
    const added = programs.filter((program) => !known.has(keyOf(program)));
    const titleFor = titleGiver(own);
    for (const program of added) {
      const made = { ...this.#makeOwn(program, titleFor(program)), changedAt: program.changedAt };
      this.#store.write(made.id, serialize(made));
    }
    return added.length;
  }

  /** Stores text that was made from `base`'s. After a conflict, the result has another id. */
  saveText(base: OwnProgram, source: string): OwnProgram {
    const stored = this.get(base.id) ?? base;
    if (stored.source !== base.source) return this.#keepApart({ ...base, source });
    return this.#writeText({ ...stored, source, deletedAt: undefined });
  }

  /** Keeps each text of this tab's that another has overwritten unseen. Gives them by their old ids. */
  rescue(): Map<string, OwnProgram> {
    const copies = new Map<string, OwnProgram>();
    for (const [id, mine] of [...this.#written]) {
      const stored = this.get(id);
      if (stored?.source === mine.source && !stored.deletedAt) continue;
      this.#written.delete(id);
      if (!stored || !isBuiltOn(stored, mine)) copies.set(id, this.#keepApart(mine));
    }
    return copies;
  }

  rename(id: string, title: string): void {
    const stored = this.get(id);
    if (stored) this.#write({ ...stored, title });
  }

  delete(id: string): void {
    this.rescue();
    const stored = this.get(id);
    this.#written.delete(id);
    if (stored) this.#write({ ...stored, deletedAt: this.now() });
    for (const old of this.listDeleted().slice(MAX_DELETED)) this.#store.write(old.id, undefined);
    // There may be room now.
    for (const waiting of this.#store.unsavedKeys) {
      const program = this.get(waiting);
      if (program && !program.deletedAt) this.#write(program);
    }
  }

  /** It takes the whole program, which may have been dropped or overwritten meanwhile. */
  restore(program: OwnProgram): OwnProgram {
    const stored = this.get(program.id) ?? program;
    if (!isBuiltOn(stored, program)) return this.#keepApart(program);
    return this.#writeText({ ...stored, deletedAt: undefined }, stored.changedAt);
  }

  /** Leaves no trace of a program, unless another tab has had a hand in it. Returns whether it did. */
  withdraw({ id, title }: OwnProgram): boolean {
    const stored = this.get(id);
    if (stored?.title !== title || String(Object.keys(stored.writes)) !== this.#tab) return false;
    this.#written.delete(id);
    this.#store.write(id, undefined);
    return true;
  }

  #makeOwn(program: NewProgram, title: string, id = `own-${this.newName()}`): OwnProgram {
    const { language, source, origin, link } = program;
    return { kind: "own", id, language, title, source, origin, link, changedAt: 0, writes: {} };
  }

  #all(): OwnProgram[] {
    return this.#store.keys().flatMap((id) => this.get(id) ?? []);
  }

  #keepApart(program: OwnProgram): OwnProgram {
    this.#written.delete(program.id);
    return this.create({ ...program, title: `${program.title} (other version)` });
  }

  #writeText(program: OwnProgram, changedAt = this.now()): OwnProgram {
    const others = Object.entries(program.writes).filter(([tab]) => tab !== this.#tab);
    const writers = [...others, [this.#tab, ++this.#writeCount]].slice(-MAX_WRITERS);
    const written = { ...program, changedAt, writes: Object.fromEntries(writers) };
    this.#written.set(written.id, written);
    return this.#write(written);
  }

  #write(program: OwnProgram): OwnProgram {
    const { id } = program;
    const text = serialize(program);
    if (this.#store.write(id, text)) return program;
    // Storage may be full. What was deleted gives way, the oldest first.
    const cleared = new Map<string, string | undefined>();
    for (const old of this.listDeleted().reverse()) {
      if (old.id === id) continue;
      cleared.set(old.id, this.#store.read(old.id));
      this.#store.write(old.id, undefined);
      if (this.#store.write(id, text)) return program;
    }
    // That has not helped, so they can stay.
    for (const [oldId, oldText] of cleared) this.#store.write(oldId, oldText);
    return program;
  }
}
