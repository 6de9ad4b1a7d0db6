import { HEIGHT, type Input, WIDTH } from "./protocol.ts";

/**
 * The pointer and the keys, as a program sees them. At a low frame rate or speed many ticks pass
 * between two frames, so whatever was down in any of them is down in the next frame.
 */
export class Controls {
  readonly pointer = { x: WIDTH / 2, y: HEIGHT / 2, down: false };
  #keys = new Set<string>();
  #isSeen = true;

  receive({ pointer, keys }: Input): void {
    const down = pointer.down || (!this.#isSeen && this.pointer.down);
    Object.assign(this.pointer, pointer, { down });
    this.#keys = this.#isSeen ? keys : new Set([...this.#keys, ...keys]);
    this.#isSeen = false;
  }

  /** Says that the program has had its chance to see what is down. */
  endFrame(): void {
    this.#isSeen = true;
  }

  isKeyDown(code: string): boolean {
    return this.#keys.has(code);
  }
}
