// The list of the visitor's own programs, with all that makes, renames and deletes one.
import { messageOf } from "../errors.ts";
import { STARTERS } from "../examples.ts";
import { MAX_TITLE_LENGTH, type OwnPrograms } from "../formats/own-programs.ts";
import { PROGRAMS_FILE_NAME, writeProgramsFile } from "../formats/programs-file.ts";
import { ENDINGS, readSourceFile } from "../formats/source-file.ts";
import { LANGUAGE_NAMES, LANGUAGES, type OwnProgram } from "../program.ts";
import type { Session } from "../session.ts";
import { element, make, onClick, passFocus } from "./dom.ts";
import { save } from "./downloads.ts";
import { focusOffer, showProblem } from "./notice.ts";

const dates = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

function iconButton(icon: string, verb: string, { title }: OwnProgram, onclick: () => void) {
  const className = "control quiet icon-only";
  const button = make("button", { className, title: verb, ariaLabel: `${verb} ${title}`, onclick });
  button.dataset.icon = icon;
  return button;
}

function caption({ title, language, changedAt }: OwnProgram): HTMLElement[] {
  const details = `${LANGUAGE_NAMES[language]} · ${dates.format(changedAt)}`;
  return [make("span", {}, title), make("small", {}, details)];
}

export class ProgramList {
  readonly #popover = element("#programs");
  readonly #file = element<HTMLInputElement>("#file");
  #isRenaming = false;

  constructor(
    private readonly session: Session,
    private readonly programs: OwnPrograms,
  ) {
    this.#popover.addEventListener("beforetoggle", ({ newState }) => {
      if (newState === "open") this.#render();
      else passFocus(this.#popover, "#show-programs");
    });
    for (const language of LANGUAGES) {
      const program = { language, title: "Untitled", source: STARTERS[language] };
      onClick(
        `#new-${language}`,
        this.#closing(() => session.create(program)),
      );
    }
    this.#file.accept = ENDINGS.join();
    this.#file.addEventListener("change", () => this.#openFile());
    onClick("#open-file", () => this.#file.click());
    onClick("#save-all", () => save(PROGRAMS_FILE_NAME, writeProgramsFile(programs.list())));
  }

  refresh(): void {
    if (this.#popover.matches(":popover-open") && !this.#isRenaming) this.#render();
  }

  #closing(action: () => void): () => void {
    return () => {
      this.#popover.hidePopover();
      action();
    };
  }

  async #openFile(): Promise<void> {
    const [file] = this.#file.files ?? [];
    // Choosing the same file again must count as a change.
    this.#file.value = "";
    if (!file) return;
    this.#popover.hidePopover();
    try {
      const read = await readSourceFile(file);
      if (Array.isArray(read)) this.session.addAll(read);
      else this.session.create(read);
    } catch (error) {
      showProblem(messageOf(error));
    }
  }

  #render(): void {
    const own = this.programs.list();
    const deleted = this.programs.listDeleted();
    for (const rows of this.#popover.querySelectorAll("ul")) passFocus(rows, "#open-file");
    element("#own").replaceChildren(...own.map((program) => this.#row(program)));
    element("#none-yet").hidden = own.length > 0;
    element("#keeping").hidden = own.length === 0;
    element("#deleted ul").replaceChildren(...deleted.map((program) => this.#deletedRow(program)));
    element("#deleted").hidden = deleted.length === 0;
  }

  #row(program: OwnProgram): HTMLElement {
    const { session } = this;
    const ariaCurrent = String(program.id === session.current.id);
    const onclick = this.#closing(() => session.open(program));
    const name = make("button", { className: "name", ariaCurrent, onclick }, ...caption(program));
    return make(
      "li",
      {},
      name,
      iconButton("rename", "Rename", program, () => this.#rename(program, name)),
      iconButton(
        "duplicate",
        "Duplicate",
        program,
        this.#closing(() => session.duplicate(program)),
      ),
      iconButton("delete", "Delete", program, () => {
        session.delete(program);
        focusOffer();
      }),
    );
  }

  #deletedRow(program: OwnProgram): HTMLElement {
    const restore = this.#closing(() => this.session.restore(program));
    const name = make("div", { className: "name" }, ...caption(program));
    return make("li", {}, name, iconButton("reset", "Restore", program, restore));
  }

  #rename(program: OwnProgram, name: HTMLElement): void {
    const field = { value: program.title, maxLength: MAX_TITLE_LENGTH, ariaLabel: "Name" };
    const input = make("input", { className: "control", ...field });
    const finish = (title: string) => {
      input.onblur = null;
      // The other rows stay, or a click on one of them would be lost.
      if (title) this.session.rename(program, title);
      this.#isRenaming = false;
      const row = this.#row({ ...program, title: title || program.title });
      input.parentElement?.replaceWith(row);
      return row;
    };
    input.onblur = () => finish(input.value.trim());
    input.onkeydown = (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      finish(event.key === "Enter" ? input.value.trim() : "")
        .querySelector("button")
        ?.focus();
    };
    this.#isRenaming = true;
    name.replaceWith(input);
    input.focus();
    input.select();
  }
}
