// Keeps a night that is under way in the browser's storage, so that it goes on after a reload.
import { Progress } from "framewise/progress";
import type { SavedEnemy } from "./enemies.ts";

const KEY = "night-watch-1";

/** The game's own state, and how far its story has come. Bolts in flight are not kept. */
export interface Night {
  lives: number;
  lane: number;
  enemies: SavedEnemy[];
  progress: Progress;
}

/** With `null`, there is no night to go on with. */
export function saveNight(night: Night | null): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(night));
  } catch (error) {
    console.warn("The night was not saved.", error);
  }
}

/** Each progress is loaded here, so a save that is refused has put nothing on the stage. */
export function loadNight(): Night | undefined {
  try {
    const night = JSON.parse(localStorage.getItem(KEY) ?? "null", (key, value) =>
      key === "progress" ? new Progress(value) : value,
    );
    return night ?? undefined;
  } catch (error) {
    console.warn("The saved night was not loaded.", error);
    return undefined;
  }
}
