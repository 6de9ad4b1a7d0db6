// The loop behind `runner.play`. It asks for one animation frame or timer at a time, and for none
// while the runner is empty.

const TIMER_MILLISECONDS = 1000 / 60;

/** What `Playback` drives. */
interface Playable {
  hasWork(): boolean;
  runFrame(dt: number): void;
}

function requestTimer(callback: (milliseconds: number) => void): () => void {
  const timer = setTimeout(() => callback(performance.now()), TIMER_MILLISECONDS);
  return () => clearTimeout(timer);
}

/** Asks for one frame, and returns the way to take that back. */
function requestFrame(callback: (milliseconds: number) => void): () => void {
  // Looked up each time, since a host may install its own after this module has loaded.
  if (typeof globalThis.requestAnimationFrame !== "function") return requestTimer(callback);
  let hasReturned = false;
  let cancelTimer: (() => void) | undefined;
  // A test's stand-in may give no time. It may also call back at once, which as a loop would hang.
  const request = globalThis.requestAnimationFrame((time) => {
    if (hasReturned) callback(Number.isFinite(time) ? time : performance.now());
    else cancelTimer = requestTimer(callback);
  });
  hasReturned = true;
  return cancelTimer ?? (() => globalThis.cancelAnimationFrame?.(request));
}

/** Updates a runner from the real clock, for as long as it has something to run. */
export class Playback {
  isPlaying = false;
  #wasPlayed = false;
  /** Whether frames come from here: from `play`, until the host has paused and updated by itself. */
  isDriver = false;
  /** The inspector's slow motion: how many frames are run for each of the display's. */
  speed = 1;
  /** The inspector's Play or Pause. It is apart from the program's, so that it can be taken back. */
  #override: boolean | undefined;
  /** Whether the frame that is being run is one of these, and not the host's own. */
  isInFrame = false;
  #owed = 0.5;
  readonly #target: Playable;
  readonly #maxDeltaTime: number;
  /** The frame that has been asked for, or is being run. */
  #request: { cancel(): void } | undefined;
  #previousTime: number | undefined;

  constructor(target: Playable, maxDeltaTime = 0.1) {
    this.#target = target;
    this.#maxDeltaTime = maxDeltaTime;
  }

  /** Whether it has been played, and now stands still. */
  get isHalted(): boolean {
    return this.#wasPlayed && !(this.#override ?? this.isPlaying);
  }

  play(): void {
    this.isPlaying = this.#wasPlayed = this.isDriver = true;
    this.#dropInspectorsPlay();
  }

  pause(): void {
    this.isPlaying = false;
    this.#dropInspectorsPlay();
  }

  /** The program's own word ends an inspector's Play, but not its Pause. */
  #dropInspectorsPlay(): void {
    this.steer(this.#override === false ? false : undefined);
  }

  /** Says that the host is running an update of its own. */
  giveWay(): void {
    if (this.isPlaying || !this.isDriver) return;
    this.isDriver = false;
    this.pause();
  }

  /** Runs frames, or holds them, whatever the program has said. Undefined leaves it to the program. */
  steer(runs: boolean | undefined): void {
    this.#override = runs;
    this.wake();
    if (!this.isHalted) return;
    this.#request?.cancel();
    this.#request = this.#previousTime = undefined;
  }

  /** Runs one whole frame now. */
  step(dt: number): void {
    this.isInFrame = true;
    this.#target.runFrame(dt);
    this.isInFrame = false;
  }

  /** Asks for a frame, if one is wanted and none is on its way. */
  wake(): void {
    if (!(this.#override ?? this.isPlaying) || this.#request) return;
    if (!this.#target.hasWork()) {
      // Time spent empty is not handed to whatever starts next.
      this.#previousTime = undefined;
      return;
    }
    const request = {
      cancel: requestFrame((time) => {
        if (this.#request === request) this.#runFrame(time);
      }),
    };
    this.#request = request;
  }

  #runFrame(time: number): void {
    const request = this.#request;
    const elapsed = Math.max(time - (this.#previousTime ?? time), 0) / 1000;
    this.#previousTime = time;
    for (this.#owed += this.speed; this.#owed >= 1; this.#owed--) {
      if (this.#request === request) this.step(Math.min(elapsed, this.#maxDeltaTime));
    }
    if (this.#request === request) this.#request = undefined;
    this.wake();
  }
}
