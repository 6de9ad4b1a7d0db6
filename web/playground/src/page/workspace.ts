// Which program is open: the pickers, its draft, and the link in the address bar.
import type { Editor } from "../editor/editor.ts";
import { examplesIn } from "../examples.ts";
import type { Saved } from "../formats/saved.ts";
import { decodeLink, encodeLink, LinkError, linkId } from "../formats/share-link.ts";
import { isLanguage, type Language, type Program } from "../program.ts";
import { element } from "./dom.ts";
import { showNews, showProblem } from "./notice.ts";
import type { Player } from "./player.ts";

function setFragment(fragment = ""): void {
  if (location.hash === fragment) return;
  history.replaceState(null, "", location.pathname + location.search + fragment);
}

/** Shows a LinkError's message, and lets any other error through. */
function showLinkError(error: unknown): undefined {
  if (!(error instanceof LinkError)) throw error;
  showProblem(error.message);
}

export class Workspace {
  readonly #languages = element<HTMLSelectElement>("#language");
  readonly #examples = element<HTMLSelectElement>("#example");
  #program = examplesIn("js")[0];
  /** The latest link's program, which stays in the picker for the rest of the visit. */
  #shared?: Program;
  #isDraftStored = true;

  constructor(
    private readonly editor: Editor,
    private readonly player: Player,
    private readonly saved: Saved,
  ) {
    editor.onEdit = () => this.#saveDraft();
    const openChosen = () => {
      const language = this.#languages.value;
      if (isLanguage(language)) this.#open(this.#find(language, this.#examples.value));
    };
    this.#languages.addEventListener("change", openChosen);
    this.#examples.addEventListener("change", openChosen);
    addEventListener("hashchange", () => this.#openLink());
  }

  /** Opens the program in the address, or else the example that was open last. */
  async begin(): Promise<void> {
    if (await this.#openLink()) return;
    const { language, id } = this.saved.place ?? this.#program;
    this.#open(this.#find(language, id));
  }

  run(): void {
    this.player.run(this.#program.language, this.editor.text);
  }

  openNext(): void {
    const tour = examplesIn(this.#program.language);
    this.#open(tour[tour.findIndex(({ id }) => id === this.#program.id) + 1] ?? tour[0]);
  }

  discardDraft(): void {
    this.editor.replace(this.#program.source);
  }

  download(): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.editor.text], { type: "text/plain" }));
    link.download = `main.${this.#program.language}`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  async share(): Promise<void> {
    const shared = { language: this.#program.language, source: this.editor.text };
    const fragment = await encodeLink(shared).catch(showLinkError);
    if (!fragment) return;
    setFragment(fragment);
    try {
      await navigator.clipboard.writeText(location.href);
      showNews("Link copied. It holds the whole program.");
    } catch {
      showNews("The link is in the address bar. It holds the whole program.");
    }
  }

  #choices(language: Language): Program[] {
    const shared = this.#shared?.language === language ? [this.#shared] : [];
    return [...examplesIn(language), ...shared];
  }

  #find(language: Language, id: string): Program {
    const choices = this.#choices(language);
    return choices.find((program) => program.id === id) ?? choices[0];
  }

  /** Returns whether the address held a program. */
  async #openLink(): Promise<boolean> {
    const link = location.hash;
    const shared = link ? await decodeLink(link).catch(showLinkError) : undefined;
    if (!shared) return false;
    // The editor would do the same, which would then pass for an edit.
    const source = shared.source.replace(/\r\n?/g, "\n");
    this.#shared = { ...shared, source, link, id: linkId(link), title: "Shared program" };
    this.#open(this.#shared);
    return true;
  }

  #open(program: Program): void {
    const { language, id, link } = program;
    const draft = this.saved.draftOf(program);
    this.#program = program;
    this.#languages.value = language;
    const options = this.#choices(language).map((each) => new Option(each.title, each.id));
    this.#examples.replaceChildren(...options);
    this.#examples.value = id;
    element("#file-name").textContent = `main.${language}`;
    this.editor.open(language, draft ?? program.source).catch(() => {
      showProblem("Highlighting and completion could not be loaded. Check your connection.");
    });
    this.#reflectEdits();
    if (!link) this.saved.savePlace(program);

    // Only the site's own code starts by itself.
    if (link) this.player.reset("This program came from a link.\nRead it, then press Run.");
    else if (draft !== undefined) this.player.reset("Your draft is back.\nPress Run to start it.");
    else this.run();
  }

  #saveDraft(): void {
    const isStored = this.saved.saveDraft(this.#program, this.editor.text);
    if (this.#isDraftStored && !isStored) {
      showProblem("This browser will not store your draft. Download or share it before you leave.");
    }
    this.#isDraftStored = isStored;
    this.#reflectEdits();
  }

  #reflectEdits(): void {
    const isOriginal = this.editor.text === this.#program.source;
    element("#edited").hidden = element("#reset").hidden = isOriginal;
    // A link that Share has put in the address no longer holds what a reload should bring back.
    setFragment(this.#program.link);
  }
}
