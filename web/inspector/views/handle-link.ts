import { type Id, labelOf } from "../model/handle.ts";
import { subjectOf } from "../model/subject.ts";
import type { Session } from "../session.ts";
import { button, setText } from "./dom.ts";
import { formatName } from "./format.ts";
import type { Scene } from "./view.ts";

/** A button that names a coroutine, and selects it. */
export class HandleLink {
  readonly element: HTMLButtonElement;
  #id?: Id;

  constructor(session: Session) {
    this.element = button("link", () => session.select(this.#id));
  }

  /** Without a `name`, it takes that of the coroutine if the history still has it. */
  draw({ history, world }: Scene, id: Id, name?: string): void {
    this.#id = id;
    const known = name ?? subjectOf(history, world, id).start?.name;
    setText(
      this.element,
      known === undefined ? labelOf(id) : `${formatName(known)} ${labelOf(id)}`,
    );
  }
}
