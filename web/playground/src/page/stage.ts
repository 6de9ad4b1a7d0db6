import { HEIGHT, type Input, WIDTH } from "../run/protocol.ts";
import { element } from "./dom.ts";

const MAX_PIXEL_WIDTH = 1920;
/** A focused stage keeps these from scrolling the page. */
const GAME_KEYS = /^(Arrow|Space)/;

/** Shows the pictures that a run sends, and gathers the input that it is sent. */
export class Stage {
  readonly #canvas = element<HTMLCanvasElement>("#stage");
  readonly #context = this.#canvas.getContext("bitmaprenderer");
  readonly #curtain = element("#curtain");
  readonly #progress = element<HTMLProgressElement>("#curtain progress");
  readonly #pointer = { x: WIDTH / 2, y: HEIGHT / 2, down: false };
  readonly #keys = new Set<string>();
  /** What went down since the last frame: a tap between two frames must not be missed. */
  #tapped = { pointer: false, keys: new Set<string>() };
  #cssWidth = WIDTH;

  constructor() {
    new ResizeObserver(([{ contentRect }]) => {
      this.#cssWidth = contentRect.width;
    }).observe(this.#canvas);
    this.#followPointer();
    this.#followKeys();
  }

  get pixelWidth(): number {
    return Math.max(1, Math.min(Math.round(this.#cssWidth * devicePixelRatio), MAX_PIXEL_WIDTH));
  }

  takeInput(): Input {
    const tapped = this.#tapped;
    this.#tapped = { pointer: false, keys: new Set() };
    const pointer = { ...this.#pointer, down: this.#pointer.down || tapped.pointer };
    return { pointer, keys: new Set([...this.#keys, ...tapped.keys]) };
  }

  show(picture: ImageBitmap): void {
    if (this.#canvas.width !== picture.width) {
      Object.assign(this.#canvas, { width: picture.width, height: picture.height });
    }
    this.#context?.transferFromImageBitmap(picture);
    this.#curtain.hidden = true;
  }

  /** Hides the picture behind a message, and a progress bar if `fraction` is given. */
  cover(message: string, fraction?: number): void {
    this.#curtain.hidden = false;
    element("#curtain p").textContent = message;
    this.#progress.hidden = fraction === undefined;
    this.#progress.value = fraction ?? 0;
  }

  get isCovered(): boolean {
    return !this.#curtain.hidden;
  }

  #followPointer(): void {
    const follow = ({ type, offsetX, offsetY, buttons }: PointerEvent) => {
      const down = buttons !== 0 && type !== "pointerleave";
      const scale = WIDTH / this.#cssWidth;
      this.#pointer.down = down;
      this.#tapped.pointer ||= type === "pointerdown";
      if (type === "pointerleave") return;
      Object.assign(this.#pointer, { x: offsetX * scale, y: offsetY * scale });
    };
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
      this.#canvas.addEventListener(type, follow);
    }
  }

  #followKeys(): void {
    this.#canvas.addEventListener("keydown", (event) => {
      // That is Run, and no press of the pointer.
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return;
      if (GAME_KEYS.test(event.code)) event.preventDefault();
      this.#keys.add(event.code);
      this.#tapped.keys.add(event.code);
    });
    this.#canvas.addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    this.#canvas.addEventListener("blur", () => this.#keys.clear());
  }
}
