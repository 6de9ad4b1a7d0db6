// Which program a tab has open, and all that can happen to it: edits, links, Reset, and changes
// made in other tabs. It knows nothing of the page, which it drives through a `View`.
import type { FiledProgram, NewProgram, OwnPrograms } from "./formats/own-programs.ts";
import type { Place } from "./formats/saved.ts";
import { decodeLink, encodeLink, LINK_TITLE, linkId } from "./formats/share-link.ts";
import {
  cleanSource,
  type Example,
  type Language,
  type Linked,
  type OwnProgram,
  type Program,
} from "./program.ts";

export interface Offer {
  label: string;
  accept(): void;
}

export interface View {
  /** Another program is open. Whatever was said of the last one no longer holds. */
  show(program: Program): void;
  /** Another tab has changed the text of the open program. */
  follow(source: string): void;
  /** The list of programs, or the open one's title or address, may have changed. */
  refresh(): void;
  tell(text: string, offer?: Offer): void;
}

const CONFLICT = "Another tab changed this program too. Both versions are in your programs.";

async function readLink(link: string): Promise<Linked> {
  const { language, source } = await decodeLink(link);
  const fields = { id: linkId(link), title: LINK_TITLE, source: cleanSource(source) };
  return { kind: "link", language, link, ...fields };
}

export class Session {
  #current: Program;
  /** A link that holds the open program's very text. */
  #link = "";
  /** Since the program was opened: what it was, and what its first edit made of it. */
  #fork?: { original: Program; copy: OwnProgram };

  constructor(
    private readonly view: View,
    private readonly programs: OwnPrograms,
    private readonly examplesIn: (language: Language) => Example[],
  ) {
    this.#current = examplesIn("js")[0];
  }

  /** Its source is always what the editor holds. */
  get current(): Program {
    return this.#current;
  }

  /** The URL fragment that is true of the open program, which may be empty. */
  get address(): string {
    return this.#link;
  }

  get canReset(): boolean {
    const program = this.#current;
    return program.kind === "own" && Boolean(program.link ?? this.#exampleOf(program));
  }

  /** Opens an example or one of the visitor's own, or else the first example. */
  open(place: Place | undefined): void {
    const examples = this.examplesIn(place?.language ?? "js");
    const own = this.programs.list().find(({ id }) => id === place?.id);
    this.#show(own ?? examples.find(({ id }) => id === place?.id) ?? examples[0]);
  }

  /**
   * Several of the visitor's programs may have a link's text, so it stands only for the one that was
   * open `last`. Rejects with a LinkError. `isWanted` is asked once the link has been read.
   */
  async openLink(link: string, last: Place | undefined, isWanted = () => true): Promise<void> {
    const linked = await readLink(link);
    const own = this.programs.list().find(({ id }) => id === last?.id);
    const isSame = own?.language === linked.language && own.source === linked.source;
    if (isWanted()) this.#show(isSame ? own : linked, link);
  }

  create(program: NewProgram): void {
    this.#show(this.programs.create(program));
  }

  /** Adds the programs of a file. The open one stays open. */
  addAll(programs: FiledProgram[]): void {
    const added = this.programs.addAll(programs);
    const known = programs.length - added;
    const rest = known > 0 ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : "";
    this.view.tell(`${added} ${added === 1 ? "program was" : "programs were"} added.${rest}`);
    this.view.refresh();
  }

  edit(source: string): void {
    const before = this.#current;
    if (source === before.source) return;
    const fork = this.#fork;
    const hadLink = this.#link !== "";
    this.#link = "";
    if (before.kind !== "own") {
      const link = before.kind === "link" ? before.link : undefined;
      const title = `${before.title} (edited)`;
      const copy = this.programs.create({ ...before, title, source, origin: before.id, link });
      this.#fork = { original: before, copy };
      this.#current = copy;
    } else if (fork?.original.source === source && this.programs.withdraw(fork.copy)) {
      // The edits have all been undone.
      this.#current = fork.original;
      this.#link = fork.original.kind === "link" ? fork.original.link : "";
    } else {
      this.#current = this.programs.saveText(before, source);
    }
    const hasMoved = this.#current.id !== before.id;
    if (hasMoved || hadLink || (before.kind === "own" && before.deletedAt)) this.view.refresh();
    if (hasMoved && before.kind === "own" && this.#current.kind === "own") this.#noteConflict();
  }

  /** Catches up with what other tabs have stored. */
  sync(): void {
    const before = this.#current;
    const rescued = this.programs.rescue().get(before.id);
    if (before.kind === "own") {
      const gone = { ...before, deletedAt: before.deletedAt ?? before.changedAt };
      this.#current = rescued ?? this.programs.get(before.id) ?? gone;
    }
    const after = this.#current;
    if (after.source !== before.source) {
      this.#link = "";
      this.view.follow(after.source);
    }
    this.view.refresh();
    if (rescued) this.#noteConflict();
    else if (after.kind === "own" && before.kind === "own" && after.deletedAt && !before.deletedAt)
      this.view.tell("This program was deleted in another tab.", this.#undoOffer(after));
  }

  /** Gives the link's fragment, or rejects with a LinkError. */
  async share(): Promise<string> {
    const { language, source } = this.#current;
    const link = await encodeLink({ language, source });
    if (this.#current.language === language && this.#current.source === source) this.#link = link;
    this.view.refresh();
    return link;
  }

  /** Deletes the open program, and opens what it began as. */
  async reset(): Promise<void> {
    const program = this.#current;
    if (program.kind !== "own") return;
    const original = program.link ? await readLink(program.link) : this.#exampleOf(program);
    if (original && this.#current.id === program.id) {
      this.#discard(program, "This is the original again.", original);
    }
  }

  delete(program: OwnProgram): void {
    const isOpen = program.id === this.#current.id;
    const next = this.#exampleOf(program) ?? this.examplesIn(program.language)[0];
    this.#discard(program, `“${program.title}” was deleted.`, isOpen ? next : undefined);
  }

  restore(program: OwnProgram): void {
    this.#show(this.programs.restore(program));
  }

  rename({ id }: OwnProgram, title: string): void {
    this.programs.rename(id, title);
    this.sync();
  }

  duplicate(program: OwnProgram): void {
    const { language, title, source } = this.programs.get(program.id) ?? program;
    this.create({ language, title: `${title} (copy)`, source });
  }

  #discard(program: OwnProgram, news: string, next?: Program): void {
    const offer = this.#undoOffer(this.programs.get(program.id) ?? program);
    this.programs.delete(program.id);
    if (next) this.#show(next);
    else this.view.refresh();
    this.view.tell(news, offer);
  }

  #undoOffer(program: OwnProgram): Offer {
    return { label: "Undo", accept: () => this.restore(program) };
  }

  #noteConflict(): void {
    this.#fork = undefined;
    this.view.tell(CONFLICT);
  }

  #exampleOf({ language, origin }: OwnProgram): Example | undefined {
    return this.examplesIn(language).find(({ id }) => id === origin);
  }

  #show(program: Program, link = program.kind === "link" ? program.link : ""): void {
    this.programs.rescue();
    this.#current = program;
    this.#link = link;
    this.#fork = undefined;
    this.view.show(program);
    this.view.refresh();
    const { language, id } = program;
    const copy = this.programs.list().find((p) => p.language === language && p.origin === id);
    if (!copy) return;
    const offer = { label: "Open yours", accept: () => this.open(copy) };
    this.view.tell("This is the original. You have an edited copy.", offer);
  }
}
