// Turns keys, buttons and taps into the game's own events, which a test can emit just as well.
import { EventEmitter } from "pixi.js";
import { LANES } from "./world.ts";

export type Command = "pause" | "slow" | "confirm";

/**
 * `steer` gives the lane to go to, from the one that the ship is bound for. After `leave`, the page
 * may never run again.
 */
export class Controls extends EventEmitter<
  Record<Command | "leave", []> & { steer: [choose: (lane: number) => number] }
> {}

const COMMANDS: Record<string, Command> = {
  p: "pause",
  escape: "pause",
  s: "slow",
  enter: "confirm",
};
const STEPS: Record<string, number> = { arrowleft: -1, arrowright: 1 };

export function readControls(canvas: HTMLCanvasElement): Controls {
  const controls = new Controls();
  window.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in STEPS) controls.emit("steer", (lane) => lane + STEPS[key]);
    if (!(key in COMMANDS)) return;
    // Enter would also click whichever button was used last.
    event.preventDefault();
    if (!event.repeat) controls.emit(COMMANDS[key]);
  });
  canvas.addEventListener("pointerdown", ({ offsetX }) => {
    controls.emit("steer", () => Math.floor((offsetX / canvas.clientWidth) * LANES));
  });
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("click", () => controls.emit(button.id as Command));
  }
  // A phone closes a hidden page without telling it, so being hidden counts as leaving.
  document.addEventListener("visibilitychange", () => controls.emit("leave"));
  window.addEventListener("pagehide", () => controls.emit("leave"));
  return controls;
}
