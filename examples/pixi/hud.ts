// The words and buttons around the field. They are HTML, so that they can be read out and focused.
import type { Command } from "./controls.ts";

export type Label = "wave" | "lives" | "speech" | "heading" | "detail" | "hold" | "action";

export interface Hud {
  /** How visible the card is that holds the heading and the detail: 0 to 1. */
  cardAlpha: number;
  write(label: Label, text: string): void;
  enable(command: Command, isEnabled: boolean): void;
}

const byId = (id: string) => document.getElementById(id) as HTMLElement;

export class PageHud implements Hud {
  get cardAlpha(): number {
    return Number(byId("card").style.opacity);
  }

  set cardAlpha(alpha: number) {
    byId("card").style.opacity = String(alpha);
    byId("card").hidden = alpha === 0;
  }

  write(label: Label, text: string): void {
    byId(label).textContent = text;
  }

  enable(command: Command, isEnabled: boolean): void {
    byId(command).toggleAttribute("disabled", !isEnabled);
  }
}
