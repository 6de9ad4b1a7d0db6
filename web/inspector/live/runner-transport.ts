import type { Engine, InspectableRunner, Transport } from "../types.ts";

/** Paces a runner through its own `play`, `pause` and `update`. */
export class RunnerTransport implements Transport {
  speed = 1;
  readonly #runner: InspectableRunner;
  readonly #engine: Engine;
  #stepping = false;
  /** The inspector has paused a `play()` of the program's, which it may therefore take up again. */
  #interrupted = false;
  /** The runner is playing only because the inspector has said so. */
  #uninvited = false;

  constructor(runner: InspectableRunner, engine: Engine) {
    this.#runner = runner;
    this.#engine = engine;
  }

  get paused(): boolean {
    return !this.#runner.isPlaying;
  }

  /** Whether Play may be obeyed while the program's own loop is running. */
  get mayPlayBesideHost(): boolean {
    return this.#interrupted;
  }

  /** Returns whether the update came from the program's own loop, to which it then gives way. */
  noteUpdate(): boolean {
    const byHost = !this.#stepping && !this.#engine.isPlayedUpdate;
    if (byHost && this.#uninvited) this.pause();
    return byHost;
  }

  pause(): void {
    if (!this.paused) this.#interrupted = !this.#uninvited;
    this.#uninvited = false;
    this.#runner.pause();
  }

  play(): void {
    if (this.paused) this.#uninvited = !this.#interrupted;
    this.#interrupted = false;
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
