import { type Id, indexOf, labelOf } from "../model/handle.ts";
import type { World } from "../model/world.ts";
import type { Session } from "../session.ts";
import { button, setText } from "./dom.ts";
import { formatName } from "./format.ts";

/** A button that names a coroutine, and selects it. */
export class HandleLink {
  readonly element: HTMLButtonElement;
  #id?: Id;

  constructor(session: Session) {
    this.element = button("link", () => session.select(this.#id));
  }

  /** Without a `name`, it takes that of the coroutine if it is still there. */
  draw(world: World, id: Id, name?: string): void {
    this.#id = id;
    const known = name ?? (world.holds(id) ? world.tenant(indexOf(id))?.name : undefined);
    setText(
      this.element,
      known === undefined ? labelOf(id) : `${formatName(known)} ${labelOf(id)}`,
    );
  }
}
