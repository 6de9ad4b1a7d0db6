// What every scene is given, and the few waits that they share.
import { type Coroutine, listen, type Runner, type Scope, tween, type Wait } from "framewise";
import type { Container } from "pixi.js";
import type { Command, Controls } from "./controls.ts";
import type { Hud } from "./hud.ts";

export interface Game {
  readonly runner: Runner;
  readonly stage: Container;
  readonly hud: Hud;
  readonly controls: Controls;
}

/** A scene's own scope and layer, which go when it does. */
export interface Scene {
  readonly scope: Scope;
  readonly layer: Container;
}

/** Unlike `waitForEvent`, this ignores a command that is given while the caller is paused. */
export function* nextCommand(controls: Controls, command: Command): Coroutine {
  const commands = yield* listen(controls, command);
  yield commands.receive();
}

export function* showCard(hud: Hud, heading: string, detail: string): Coroutine {
  hud.write("heading", heading);
  hud.write("detail", detail);
  yield tween(hud, { cardAlpha: 1 }, 0.2);
}

export function hideCard(hud: Hud): Wait {
  return tween(hud, { cardAlpha: 0 }, 0.2);
}
