// Passes the element's orders on to whatever drives a runner, if that may be steered. A program may
// go on updating in spite of a pause, and the element must then hold only its view.
import type { Driver } from "./drivers.ts";
import type { Pace } from "./protocol.ts";

export class Pacing {
  readonly #driver?: Driver;
  /** "overruled": the program has updated since, and nobody had asked it to. */
  #pause?: "asked" | "overruled";

  constructor(driver?: Driver) {
    this.#driver = driver;
  }

  get pace(): Pace {
    const driver = this.#steerable;
    if (!driver) return { paused: false, speed: 1, steerable: false };
    return { paused: driver.paused, speed: driver.speed, steerable: true };
  }

  get #steerable(): Driver | undefined {
    const driver = this.#driver;
    const isOverruled = this.#pause === "overruled" && driver?.paused;
    return driver?.isDriving && !isOverruled ? driver : undefined;
  }

  noteUpdate(): void {
    const isUnasked = this.#driver?.noteUpdate();
    if (!this.#driver?.paused) this.#pause = undefined;
    else if (isUnasked && this.#pause) this.#pause = "overruled";
  }

  /** A pause that the program has made stays the program's to end. */
  pause(): void {
    const driver = this.#steerable;
    if (!driver || driver.paused) return;
    this.#pause = "asked";
    driver.pause();
  }

  play(): void {
    this.#pause = undefined;
    if (this.#driver?.paused) this.#driver.play();
  }

  step(): void {
    this.#steerable?.step();
  }

  setSpeed(speed: number): void {
    this.#steerable?.setSpeed(speed);
  }

  /** Nobody is watching any more, so nobody could undo a pause or a slow speed. */
  release(): void {
    this.#pause = undefined;
    this.#driver?.release();
  }
}
