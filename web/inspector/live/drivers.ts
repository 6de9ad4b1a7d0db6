// The two things that the inspector may steer: a runner that its program plays, and a transport that
// the program has handed over. Each knows which updates were its own, and how to undo its steering.
import type { Engine, Transport } from "../types.ts";

export interface Driver extends Transport {
  /** Whether the program's frames come from here. If not, it must be left alone. */
  readonly isDriving: boolean;
  /** Hears of an update. Returns whether that came from somewhere else, in spite of a pause. */
  noteUpdate(): boolean;
  /** Takes back the inspector's pause and speed. */
  release(): void;
}

/** What a runner from `createRunner` has beside `Engine`: see web/src/runner/inspection.ts. */
interface PlayableEngine extends Engine {
  readonly isPlayed: boolean;
  readonly isPlayedUpdate: boolean;
  readonly isPaused: boolean;
  speed: number;
  /** Runs frames, or holds them, whatever the program has said. Undefined leaves it to the program. */
  steer(runs: boolean | undefined): void;
  step(dt: number): void;
}

class PlayedRunner implements Driver {
  readonly #engine: PlayableEngine;
  /** Another inspector may be steering, which this one must not undo. */
  #hasSteered = false;

  constructor(engine: PlayableEngine) {
    this.#engine = engine;
  }

  get isDriving(): boolean {
    return this.#engine.isPlayed;
  }

  get paused(): boolean {
    return this.#engine.isPaused;
  }

  get speed(): number {
    return this.#engine.speed;
  }

  pause(): void {
    this.#hasSteered = true;
    this.#engine.steer(false);
  }

  play(): void {
    this.#hasSteered = true;
    this.#engine.steer(undefined);
    if (this.isDriving && this.paused) this.#engine.steer(true);
  }

  step(): void {
    this.#engine.step(1 / 60);
  }

  setSpeed(speed: number): void {
    this.#hasSteered = true;
    this.#engine.speed = speed;
  }

  noteUpdate(): boolean {
    return this.paused && !this.#engine.isPlayedUpdate;
  }

  release(): void {
    if (!this.#hasSteered) return;
    this.#hasSteered = false;
    this.#engine.speed = 1;
    this.#engine.steer(undefined);
  }
}

class ProgramTransport implements Driver {
  readonly isDriving = true;
  readonly #transport: Transport;
  #isPausedHere = false;
  #speeds?: { found: number; chosen: number };
  /** Whether it was paused at the latest update. */
  #wasPaused: boolean;
  #stepsOwed = 0;
  #isInFrame = false;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.#wasPaused = transport.paused;
  }

  get paused(): boolean {
    return this.#transport.paused;
  }

  get speed(): number {
    return this.#transport.speed;
  }

  pause(): void {
    this.#isPausedHere = true;
    this.#transport.pause();
  }

  play(): void {
    this.#isPausedHere = false;
    this.#stepsOwed = 0;
    this.#transport.play();
  }

  step(): void {
    this.#stepsOwed++;
    this.#transport.step();
  }

  setSpeed(chosen: number): void {
    const found = this.#speeds?.chosen === this.speed ? this.#speeds.found : this.speed;
    this.#speeds = { found, chosen };
    this.#transport.setSpeed(chosen);
  }

  /**
   * A paused transport may finish the frame that it had begun, and runs one for each step, at once
   * or later. Such a frame is all the updates that are made without returning to the event loop.
   */
  noteUpdate(): boolean {
    const wasPaused = this.#wasPaused;
    this.#wasPaused = this.paused;
    this.#isPausedHere &&= this.paused;
    if (!this.paused || this.#isInFrame) return false;
    if (this.#stepsOwed > 0) this.#stepsOwed--;
    else if (wasPaused) return true;
    this.#isInFrame = true;
    queueMicrotask(() => {
      this.#isInFrame = false;
    });
    return false;
  }

  /** What the program has changed since is left as the program wants it. */
  release(): void {
    if (this.#speeds?.chosen === this.speed) this.#transport.setSpeed(this.#speeds.found);
    if (this.#isPausedHere && this.paused) this.#transport.play();
    this.#speeds = undefined;
    this.#isPausedHere = false;
  }
}

export function driverOf(engine: Engine, transport?: Transport): Driver | undefined {
  if (transport) return new ProgramTransport(transport);
  return "steer" in engine ? new PlayedRunner(engine as PlayableEngine) : undefined;
}
