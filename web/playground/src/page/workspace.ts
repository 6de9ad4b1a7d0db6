// Shows the session on the page: the pickers, the editor, the notices and the address bar.
import type { Editor } from "../editor/editor.ts";
import { examplesIn } from "../examples.ts";
import type { OwnPrograms } from "../formats/own-programs.ts";
import { nameOf, placeNamed, type Saved } from "../formats/saved.ts";
import { LinkError } from "../formats/share-link.ts";
import { isLanguage, LANGUAGE_NAMES, type Program } from "../program.ts";
import { type Offer, Session, type View } from "../session.ts";
import { element } from "./dom.ts";
import { focusOffer, hideNotice, showNews, showNotice, showProblem } from "./notice.ts";
import type { Player } from "./player.ts";

const UNSAVED = "This browser will not store your work. Download or share it before you leave.";

/** Shows a LinkError's message, and lets any other error through. */
function showLinkError(error: unknown): undefined {
  if (!(error instanceof LinkError)) throw error;
  showProblem(error.message);
}

function group(label: string, options: HTMLOptionElement[]): HTMLElement[] {
  const optgroup = Object.assign(document.createElement("optgroup"), { label });
  optgroup.append(...options);
  return options.length > 0 ? [optgroup] : [];
}

export class Workspace implements View {
  readonly session: Session;
  readonly #languages = element<HTMLSelectElement>("#language");
  readonly #picker = element<HTMLSelectElement>("#example");
  /** The address and the place that the last refresh showed. */
  #shown = { address: "", place: "" };
  #hasWarned = false;
  #hasAskedToKeep = false;
  onRefresh: () => void = () => {};

  constructor(
    private readonly editor: Editor,
    private readonly player: Player,
    private readonly programs: OwnPrograms,
    private readonly saved: Saved,
  ) {
    this.session = new Session(this, programs, examplesIn);
    editor.onEdit = () => {
      this.session.edit(editor.text);
      this.#warnIfUnsaved();
    };
    this.#languages.addEventListener("change", () => this.#openOtherLanguage());
    this.#picker.addEventListener("change", () => {
      this.session.open({ language: this.session.current.language, id: this.#picker.value });
    });
    addEventListener("hashchange", () => this.openAddress());
    addEventListener("storage", () => this.#shown.place && this.session.sync());
    // A page that was frozen in the history has missed its events.
    addEventListener("pageshow", ({ persisted }) => persisted && this.session.sync());
    addEventListener("beforeunload", (event) => programs.hasUnsaved && event.preventDefault());
  }

  /** Opens the program in the address, or else the one that this tab, or any, had open last. */
  async openAddress(): Promise<void> {
    const link = location.hash;
    const last = placeNamed(history.state) ?? this.saved.place;
    const openLast = () => this.session.open(last);
    if (!link) return openLast();
    await this.session
      .openLink(link, last, () => location.hash === link)
      .catch((error) => {
        if (this.#shown.place) this.refresh();
        else openLast();
        showLinkError(error);
      });
  }

  run(): void {
    this.player.run(this.session.current.language, this.editor.text);
  }

  openNext(): void {
    const tour = examplesIn(this.session.current.language);
    this.session.open(tour[tour.findIndex(({ id }) => id === this.#exampleId) + 1] ?? tour[0]);
  }

  async reset(): Promise<void> {
    await this.session.reset().catch(showLinkError);
    focusOffer();
  }

  async share(): Promise<void> {
    const fragment = await this.session.share().catch(showLinkError);
    if (!fragment) return;
    try {
      await navigator.clipboard.writeText(new URL(fragment, location.href).href);
      showNews("Link copied. It holds the whole program.");
    } catch {
      showNews("The link is in the address bar. It holds the whole program.");
    }
  }

  show({ kind, language, source }: Program): void {
    hideNotice();
    this.editor.open(language, source).catch(() => {
      showProblem("Highlighting could not be loaded. Check your connection.");
    });
    // Only the site's own code starts by itself.
    if (kind === "example") this.run();
    else if (kind === "own") this.player.reset("Press Run to start your program.");
    else this.player.reset("This program came from a link.\nRead it, then press Run.");
  }

  follow(source: string): void {
    this.editor.follow(source);
  }

  tell(text: string, offer?: Offer): void {
    showNotice(text, offer);
  }

  refresh(): void {
    const { current, address, canReset } = this.session;
    const place = nameOf(current);
    const hasMoved = place !== this.#shown.place;
    // A notice is about one program at one address.
    if (hasMoved || (this.#shown.address && !address)) hideNotice();
    if (hasMoved && current.kind !== "link") this.saved.savePlace(current);
    if (location.hash !== address || history.state !== place) {
      history.replaceState(place, "", location.pathname + location.search + address);
    }
    this.#shown = { address, place };

    this.#fillPickers(current);
    element("#file-name").textContent = `main.${current.language}`;
    element("#reset").hidden = !canReset;
    this.#warnIfUnsaved();
    this.#askToKeep();
    this.onRefresh();
  }

  get #exampleId(): string {
    const { current } = this.session;
    return (current.kind === "own" && current.origin) || current.id;
  }

  #openOtherLanguage(): void {
    const language = this.#languages.value;
    const isExample = examplesIn("js").some(({ id }) => id === this.#exampleId);
    if (isLanguage(language)) this.session.open({ language, id: isExample ? this.#exampleId : "" });
  }

  #fillPickers(current: Program): void {
    const own = this.programs.list().map(({ id, title, language }) => {
      const note = language === current.language ? "" : ` · ${LANGUAGE_NAMES[language]}`;
      return new Option(title + note, id);
    });
    const tour = examplesIn(current.language).map(
      ({ id, title }, index) => new Option(`${index + 1}. ${title}`, id),
    );
    const isListed = [...own, ...tour].some(({ value }) => value === current.id);
    this.#picker.replaceChildren(
      ...(isListed ? [] : [new Option(current.title, current.id)]),
      ...group("Your programs", own),
      ...group("Tour", tour),
    );
    this.#picker.value = current.id;
    this.#languages.value = current.language;
  }

  /** Unless it is asked not to, a browser may clear a site's storage. Some ask the visitor in turn. */
  #askToKeep(): void {
    if (this.#hasAskedToKeep || this.programs.list().length === 0) return;
    this.#hasAskedToKeep = true;
    // Only a secure context has `storage`.
    navigator.storage?.persist();
  }

  #warnIfUnsaved(): void {
    const { hasUnsaved } = this.programs;
    if (hasUnsaved && !this.#hasWarned) showProblem(UNSAVED);
    this.#hasWarned = hasUnsaved;
  }
}
