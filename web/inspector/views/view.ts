import type { Id } from "../model/handle.ts";
import type { History } from "../model/history.ts";
import type { Warning } from "../model/records.ts";
import type { World } from "../model/world.ts";
import type { Session } from "../session.ts";
import type { Palette } from "./palette.ts";

/** What a view is given when it is made. */
export interface ViewContext {
  session: Session;
  palette: Palette;
  /** Asks for a draw, after a change that the session knows nothing of. */
  redraw(): void;
}

/** What there is to draw. */
export interface Scene {
  history: History;
  world: World;
  selection?: Id;
  warnings: Warning[];
  /** Views add the coroutines whose waits they show, so that those are kept up to date. */
  onShow: Id[];
}

export interface View {
  readonly element: HTMLElement;
  draw(scene: Scene): void;
}
