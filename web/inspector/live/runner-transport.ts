import type { Engine, InspectableRunner, Transport } from "../types.ts";

/** Paces a runner through its own `play`, `pause` and `update`. */
export class RunnerTransport implements Transport {
  speed = 1;
  /** The latest update came from the program's own loop, which `play` would only double. */
  drivenByHost = false;
  readonly #runner: InspectableRunner;
  readonly #engine: Engine;
  #stepping = false;
  /** As the previous update left it. A coroutine may pause the runner in a played update. */
  #wasPaused: boolean;

  constructor(runner: InspectableRunner, engine: Engine) {
    this.#runner = runner;
    this.#engine = engine;
    this.#wasPaused = this.paused;
  }

  get paused(): boolean {
    return !this.#runner.isPlaying;
  }

  noteUpdate(): void {
    this.drivenByHost = this.#wasPaused && this.paused && !this.#stepping;
    this.#wasPaused = this.paused;
  }

  pause(): void {
    this.#runner.pause();
  }

  play(): void {
    this.#runner.play();
  }

  step(): void {
    this.#stepping = true;
    try {
      this.#runner.update(1 / 60);
    } finally {
      this.#stepping = false;
    }
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#engine.setSpeed?.(speed);
  }
}
