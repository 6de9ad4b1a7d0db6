// Works out who is driving a runner. A transport may say that it is paused while a loop of the
// program's own goes on updating, and the element must then hold only its view.
import type { Transport } from "../types.ts";
import type { Pace } from "./protocol.ts";
import { RunnerTransport } from "./runner-transport.ts";

/** A program's loop is taken to have stopped once it has not updated for this long. */
const SILENCE_MILLISECONDS = 1000;
/** How long a program's transport may take to finish the frames that it had begun. */
const GRACE_MILLISECONDS = 100;

export class Pacing {
  readonly #transport?: Transport;
  #hostUpdatedAt = Number.NEGATIVE_INFINITY;
  #graceBegan = Number.NEGATIVE_INFINITY;
  #stepsOwed = 0;
  #wasPaused = false;

  constructor(transport?: Transport) {
    this.#transport = transport;
  }

  get pace(): Pace {
    const transport = this.#transport;
    if (!transport || this.#isOverruled) return { paused: false, speed: 1, steerable: false };
    return { paused: transport.paused, speed: transport.speed, steerable: true };
  }

  get #isOverruled(): boolean {
    const hostIsActive = Date.now() - this.#hostUpdatedAt < SILENCE_MILLISECONDS;
    return hostIsActive && Boolean(this.#transport?.paused);
  }

  noteUpdate(): void {
    const transport = this.#transport;
    const byHost =
      transport instanceof RunnerTransport ? transport.noteUpdate() : this.#isUnasked();
    if (byHost) this.#hostUpdatedAt = Date.now();
  }

  pause(): void {
    this.#graceBegan = Date.now();
    this.#transport?.pause();
  }

  play(): void {
    const transport = this.#transport;
    const wouldDouble = transport instanceof RunnerTransport && !transport.mayPlayBesideHost;
    if (wouldDouble && this.#isOverruled) return;
    this.#stepsOwed = 0;
    transport?.play();
  }

  step(): void {
    this.#stepsOwed++;
    this.#transport?.step();
  }

  setSpeed(speed: number): void {
    this.#transport?.setSpeed(speed);
  }

  /** A program's transport may take a step later, and as several updates. */
  #isUnasked(): boolean {
    // The update that a program pauses in had every right to run.
    const wasPaused = this.#wasPaused;
    this.#wasPaused = Boolean(this.#transport?.paused);
    if (!this.#wasPaused) return false;
    if (this.#stepsOwed > 0) {
      this.#stepsOwed--;
      this.#graceBegan = Date.now();
    }
    return wasPaused && Date.now() - this.#graceBegan > GRACE_MILLISECONDS;
  }
}
