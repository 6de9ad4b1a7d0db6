import { HEIGHT, type Input, WIDTH } from "./protocol.ts";

const PRESSING_KEYS = ["Space", "Enter"];
/** How far an arrow key moves the pointer in a millisecond of real time. */
const KEY_SPEED = 0.3;
const MAX_GAP_MILLISECONDS = 100;

const clamp = (value: number, most: number) => Math.min(Math.max(value, 0), most);

/**
 * The pointer and the keys, as a program sees them. At a low frame rate or speed many ticks pass
 * between two frames, so whatever was down in any of them is down in the next frame.
 *
 * The keyboard can work the pointer too, but a key that the program has asked about is its own.
 */
export class Controls {
  readonly pointer = { x: WIDTH / 2, y: HEIGHT / 2, down: false };
  /** Whether it was the keyboard that last moved the pointer, which then needs a mark to be seen. */
  isSteered = false;
  readonly #programsKeys = new Set<string>();
  #keys = new Set<string>();
  #isSeen = true;
  #real: Input["pointer"] = { ...this.pointer };
  #time?: number;

  /** `time` is the tick's. */
  receive({ pointer, keys }: Input, time: number): void {
    const isHeld = (code: string) => keys.has(code) && !this.#programsKeys.has(code);
    const isDown = pointer.down || PRESSING_KEYS.some(isHeld);
    this.pointer.down = isDown || (!this.#isSeen && this.pointer.down);
    this.#steer(isHeld, Math.min(time - (this.#time ?? time), MAX_GAP_MILLISECONDS));
    this.#follow(pointer);
    this.#keys = this.#isSeen ? keys : new Set([...this.#keys, ...keys]);
    this.#isSeen = false;
    this.#time = time;
  }

  /** Says that the program has had its chance to see what is down. */
  endFrame(): void {
    this.#isSeen = true;
  }

  isKeyDown(code: string): boolean {
    this.#programsKeys.add(code);
    return this.#keys.has(code);
  }

  #steer(isHeld: (code: string) => boolean, milliseconds: number): void {
    const across = Number(isHeld("ArrowRight")) - Number(isHeld("ArrowLeft"));
    const down = Number(isHeld("ArrowDown")) - Number(isHeld("ArrowUp"));
    if (across === 0 && down === 0) return;
    this.pointer.x = clamp(this.pointer.x + across * KEY_SPEED * milliseconds, WIDTH);
    this.pointer.y = clamp(this.pointer.y + down * KEY_SPEED * milliseconds, HEIGHT);
    this.isSteered = true;
  }

  /** A mouse that rests leaves the pointer where the keys have put it. */
  #follow(real: Input["pointer"]): void {
    if (real.down || real.x !== this.#real.x || real.y !== this.#real.y) {
      Object.assign(this.pointer, { x: real.x, y: real.y });
      this.isSteered = false;
    }
    this.#real = real;
  }
}
