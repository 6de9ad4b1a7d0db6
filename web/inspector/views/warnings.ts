import type { Warning } from "../model/records.ts";
import { titleOf } from "../model/warnings.ts";
import type { Session } from "../session.ts";
import { h, setText, show, span } from "./dom.ts";
import { formatCount } from "./format.ts";
import { HandleLink } from "./handle-link.ts";
import type { Scene, View, ViewContext } from "./view.ts";

const MAX_LISTED = 100;

class WarningItem {
  readonly element: HTMLElement;
  readonly #title = h("strong");
  readonly #when = span("when");
  readonly #message = h("p");
  readonly #link: HandleLink;

  constructor(session: Session) {
    this.#link = new HandleLink(session);
    this.element = h("li", {}, this.#title, this.#link.element, this.#when, this.#message);
  }

  draw(scene: Scene, warning: Warning): void {
    const { id, coroutine, message, count, frame } = warning;
    const times = count > 1 ? `${formatCount(count)} like this · ` : "";
    setText(this.#title, titleOf(warning));
    setText(this.#when, `${times}frame ${formatCount(frame)}`);
    setText(this.#message, message);
    show(this.#link.element, id);
    if (id) this.#link.draw(scene, id, coroutine);
  }
}

export class Warnings implements View {
  readonly #list = h("ul");
  readonly #empty = h(
    "p",
    { class: "empty" },
    h("strong", {}, "No warnings"),
    "They appear for a deadlock, a resume that overruns the frame, a child that never ran, a failed fork that is not joined, a stack that is nearly full, and an awaiter that is never released.",
  );
  readonly element = h("div", { class: "warnings" }, this.#list, this.#empty);
  readonly #session: Session;
  readonly #items: WarningItem[] = [];

  constructor({ session }: ViewContext) {
    this.#session = session;
  }

  draw(scene: Scene): void {
    const listed = scene.warnings.slice(0, MAX_LISTED);
    for (const item of this.#items.splice(listed.length)) item.element.remove();
    for (const [position, warning] of listed.entries()) {
      this.#items[position] ??= this.#addItem();
      this.#items[position].draw(scene, warning);
    }
    show(this.#list, listed.length);
    show(this.#empty, !listed.length);
  }

  #addItem(): WarningItem {
    const item = new WarningItem(this.#session);
    this.#list.append(item.element);
    return item;
  }
}
