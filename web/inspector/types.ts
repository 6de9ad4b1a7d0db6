/** Whatever paces a runner's frames. The inspector's pause, step and speed controls drive it. */
export interface Transport {
  readonly paused: boolean;
  /** How fast frames advance: 1 is real time. */
  readonly speed: number;
  pause(): void;
  play(): void;
  /** Runs one frame while paused. */
  step(): void;
  setSpeed(speed: number): void;
}

/** A runner inside a WebAssembly instance that links the probe. */
export interface Engine {
  /** The instance's exports, among them the `fw_probe_` functions. Null once it is gone. */
  readonly exports: object | null;
  /** Must come before the first use of the probe. It calls `compile` if the instance lacks one. */
  addRecorder?(compile: () => WebAssembly.Module): void;
  readonly memory: { readonly buffer: ArrayBufferLike } | null;
  /** The address of the `fw_runner`. */
  readonly runner: number;
  /** Calls `listener` after each update or phase. Returns a function that unsubscribes it. */
  afterUpdate(listener: () => void): () => void;
  /** Calls `listener` as a generator returns or fails, with its result or what it threw. */
  onOutcome?(listener: (id: bigint, value: unknown) => void): () => void;
  /** Whether `startedAt` is worth asking. */
  readonly isDebugging?: boolean;
  /** Where a coroutine that has not ended was started. */
  startedAt?(id: bigint): { file: string; line: number } | undefined;
}

/** A runner from `createRunner`, whichever copy of the package has made it. */
export interface InspectableRunner {
  readonly isPlaying: boolean;
  play(): void;
  pause(): void;
  update(dt: number): void;
}

/** What `shareRunner` accepts. */
export interface ShareOptions {
  /** Takes the place of the runner's own `play()`, `pause()` and `update()`. */
  transport?: Transport;
}

/** The detail of a `transportchange` event. */
export interface TransportChange {
  paused: boolean;
  speed: number;
  /** Whether the newest frame is shown, rather than one from the history. */
  live: boolean;
}

/** The detail of a `coroutineselect` event, which is null when nothing is selected any more. */
export interface CoroutineSelection {
  /** The handle's id. */
  id: bigint;
  index: number;
  generation: number;
}

/** Where a coroutine waits. It is the detail of a `placechange` event, which may also be null. */
export interface WaitPlace {
  /** The file's name, without its folders. */
  file: string;
  line: number;
}

/** The detail of a `framechange` event, which is null when nothing is on show any more. */
export interface FrameChange {
  /** The frame on show, as `runner.frame` counts them. */
  frame: number;
  /** Whether it is from the history, rather than the newest that there is. */
  past: boolean;
  /** Whether it is a recording's, and so need have nothing to do with the attached runner. */
  recording: boolean;
}

export interface InspectorEventMap {
  framechange: CustomEvent<FrameChange | null>;
  placechange: CustomEvent<WaitPlace | null>;
  transportchange: CustomEvent<TransportChange>;
  coroutineselect: CustomEvent<CoroutineSelection | null>;
}
