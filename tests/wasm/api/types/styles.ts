// Tweens of strings, colours and an element's style. Compiled against the built package, and never run.
import { createRunner, type Runner, type Scope, type TweenTo, tween } from "framewise";
import { same } from "./same.js";

declare const element: HTMLElement;
declare const width: number;

export function styles() {
  tween(element.style, { opacity: "0.5", left: "100px", rotate: "45deg", width: "12.5%" }, 1);
  tween(element.style, { left: "-8px", top: "-.5em", right: ".5em", bottom: "+2px" }, 1);
  tween(element.style, { opacity: 0, left: 100 }, 1);
  tween(element.style, { left: `${width}px`, opacity: `${width}` }, 1);
  tween(element.style, { color: "#f808", backgroundColor: "rgba(0, 0, 0, 0.5)" }, 1);
  tween(element, { scrollTop: 0, style: { color: "rgb(1 2 3)", borderColor: "transparent" } }, 1);
  const hidden: TweenTo<CSSStyleDeclaration> = { opacity: "0", left: "-100%" };
  tween(element.style, hidden, 1, { easing: "outQuad", overwrite: false });
  // @ts-expect-error The property is misspelt.
  tween(element.style, { opacty: "0" }, 1);
  // @ts-expect-error A keyword is no number.
  tween(element.style, { left: "auto" }, 1);
  // @ts-expect-error Nor is one that begins with a minus sign.
  tween(element.style, { width: "-webkit-fill-available" }, 1);
  // @ts-expect-error A function of a number is no number.
  tween(element.style, { transform: "scale(2)" }, 1);
  // @ts-expect-error A colour cannot be given by its name.
  tween(element.style, { color: "red" }, 1);
  // @ts-expect-error A method cannot be tweened.
  tween(element.style, { setProperty: 1 }, 1);
  // @ts-expect-error A number has no unit.
  tween(element, { scrollTop: "100px" }, 1);
  // @ts-expect-error A number does not become a string.
  tween(element, { scrollTop: "100" }, 1);
}

export class Toast extends HTMLElement {
  *leave() {
    yield tween(this, { style: { opacity: 0, left: "-8px", color: "#0000" } }, 1);
    yield tween(this.style, { opacity: "0" }, 1);
    // @ts-expect-error A keyword is no number.
    yield tween(this, { style: { left: "auto" } }, 1);
    // @ts-expect-error A number has no unit.
    yield tween(this, { scrollTop: "8px" }, 1);
  }
}

export function time(runner: Runner, scope: Scope) {
  tween(runner, { timeScale: 0 }, 1);
  tween(scope, { timeScale: 0.5 }, 1);
  same<number>()(runner.fixedSeconds);
  same<number>()(scope.pausedFor);
  createRunner({ fixedSeconds: "host" });
  // @ts-expect-error The step is a number or "host".
  createRunner({ fixedSeconds: "auto" });
  // @ts-expect-error The step is chosen as the runner is made.
  runner.fixedSeconds = 0.01;
}
