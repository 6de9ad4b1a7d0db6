import type { Engine, InspectableRunner, Transport } from "../types.ts";

/** Paces a runner through its own `play`, `pause` and `update`. */
export class RunnerTransport implements Transport {
  speed = 1;
  /** The latest update came from the program's own loop, which `play` would only double. */
  drivenByHost = false;
  readonly #runner: InspectableRunner;
  readonly #engine: Engine;
  #stepping = false;

  constructor(runner: InspectableRunner, engine: Engine) {
    this.#runner = runner;
    this.#engine = engine;
  }

  get paused(): boolean {
    return !this.#runner.isPlaying;
  }

  noteUpdate(): void {
    this.drivenByHost = this.paused && !this.#stepping;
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
