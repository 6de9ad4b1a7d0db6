import type { Id } from "../model/handle.ts";
import type { Engine, InspectableRunner, ShareOptions, Transport } from "../types.ts";
import { driverOf } from "./drivers.ts";
import { Feed } from "./feed.ts";
import { Pacing } from "./pacing.ts";
import { addRecorder, type Probe, probeOpener } from "./probe.ts";
import type { Control, ElementMessage, RunnerMessage } from "./protocol.ts";

const ENGINE = Symbol.for("framewise.engine");

/** How often to look for what a program does between updates, such as a start while paused. */
const POLL_MILLISECONDS = 200;

/**
 * Whether an element is so far behind that it is sent nothing until it catches up. Each message
 * costs the page time, however small it is, and a loop of updates can post 100,000 in a second.
 */
function isTooMuch({ messages, characters }: { messages: number; characters: number }): boolean {
  return messages > 10_000 || (messages > 120 && characters > 32 * 2 ** 20);
}

function engineOf(source: InspectableRunner | Engine): Engine {
  const engine: Partial<Engine> = Object(source)[ENGINE] ?? Object(source);
  if (engine.afterUpdate) return engine as Engine;
  const hint = source instanceof Promise ? " Await its promise first." : "";
  throw new TypeError(`The inspector needs a runner from createRunner().${hint}`);
}

/** The runner's end of the port. */
class Share {
  readonly #engine: Engine;
  readonly #port: MessagePort;
  readonly #pacing: Pacing;
  readonly #openProbe: () => Probe | undefined;
  readonly #listening = new AbortController();
  /** The coroutines that the element has paused, and not resumed. */
  readonly #paused = new Set<Id>();
  #feed?: Feed;
  #stopWatching?: () => void;
  #backlog = { messages: 0, characters: 0 };
  #wanted = true;
  #idle = true;
  #pace = "";

  constructor(engine: Engine, port: MessagePort, transport?: Transport) {
    this.#engine = engine;
    this.#port = port;
    this.#pacing = new Pacing(driverOf(engine, transport));
    this.#openProbe = probeOpener(engine);
    const { signal } = this.#listening;
    port.addEventListener("message", ({ data }) => this.#receive(data), { signal });
    port.start();
    this.#attach();
  }

  end(reason?: string): void {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    // An element that was left behind still gets to see how things stand at the end.
    if (this.#feed) this.#feed.send();
    else if (this.#wanted && this.#backlog.messages) this.#attach();
    this.#detach();
    this.#post({ type: "ended", reason });
    this.#release();
  }

  /** Leaves the game to run as it would have without the inspector. */
  #release(): void {
    this.#pacing.release();
    if (this.#paused.size === 0) return;
    const probe = this.#openProbe();
    for (const id of this.#paused) probe?.command("resume", id);
    probe?.close();
    this.#paused.clear();
  }

  #control(control: Control, id: Id): void {
    if (!this.#feed) return;
    if (control === "pause") this.#paused.add(id);
    else this.#paused.delete(id);
    this.#feed.control(control, id);
  }

  #post(message: RunnerMessage): void {
    if (message.type === "records") {
      this.#backlog.messages++;
      this.#backlog.characters += message.text.length;
    }
    this.#port.postMessage(message);
  }

  #attach(): void {
    const probe = this.#openProbe();
    if (!probe) {
      this.end();
      return;
    }
    this.#feed = new Feed(this.#engine, probe, (message) => this.#post(message));
    const unsubscribe = this.#engine.afterUpdate(() => this.#afterUpdate());
    const timer = setInterval(() => this.#poll(), POLL_MILLISECONDS);
    // Under Node, being watched is no reason for a process to stay alive.
    Object(timer).unref?.();
    this.#stopWatching = () => {
      unsubscribe();
      clearInterval(timer);
    };
    this.#pace = "";
    this.#sendPace();
    if (this.#feed.send() === "lost") this.end("There is not enough memory to inspect the runner.");
  }

  /** Begins a new trace after a gap, once the element has read the old one. */
  #reattach(): void {
    if (this.#wanted && !this.#feed && !this.#backlog.messages) this.#attach();
  }

  #detach(): void {
    this.#stopWatching?.();
    this.#feed?.close();
    this.#feed = this.#stopWatching = undefined;
  }

  #afterUpdate(): void {
    this.#pacing.noteUpdate();
    this.#idle = false;
    this.#send();
  }

  #poll(): void {
    if (this.#idle) this.#send();
    this.#idle = true;
  }

  #send(): void {
    const status = this.#feed?.send();
    this.#sendPace();
    if (status === "destroyed") this.end();
    else if (status === "lost" || isTooMuch(this.#backlog)) {
      this.#detach();
      this.#reattach();
    }
  }

  #sendPace(): void {
    const { pace } = this.#pacing;
    if (JSON.stringify(pace) === this.#pace) return;
    this.#pace = JSON.stringify(pace);
    this.#post({ type: "pace", pace });
  }

  #receive(message: ElementMessage): void {
    if (message.type === "received") {
      this.#backlog.messages = Math.max(this.#backlog.messages - 1, 0);
      this.#backlog.characters = Math.max(this.#backlog.characters - message.length, 0);
    } else {
      this.#obey(message);
      // A runner that is playing reports soon enough, and a sweep of many slots is not free.
      if (this.#idle || message.type !== "focus") this.#send();
    }
    if (!this.#listening.signal.aborted) this.#reattach();
  }

  #obey(message: Exclude<ElementMessage, { type: "received" }>): void {
    switch (message.type) {
      case "attach":
        this.#wanted = true;
        break;
      case "detach":
        this.#wanted = false;
        this.#detach();
        this.#release();
        // The element may have stopped listening, and will then never confirm the rest.
        this.#backlog = { messages: 0, characters: 0 };
        break;
      case "pause":
      case "play":
      case "step":
        this.#pacing[message.type]();
        break;
      case "speed":
        this.#pacing.setSpeed(message.speed);
        break;
      case "control":
        this.#control(message.control, message.id);
        break;
      case "focus":
        this.#feed?.focus(message.ids);
        break;
    }
  }
}

/**
 * Feeds a `<framewise-inspector>` on another thread, whose `port` is the other end of the channel.
 * Returns a function that sends the last frames and lets the runner go; disposing of the runner
 * does the same.
 */
export function shareRunner(
  source: InspectableRunner | Engine,
  port: MessagePort,
  options: ShareOptions = {},
): () => void {
  addRecorder(engineOf(source));
  return shareWithOwnRecorder(source, port, options);
}

/** `shareRunner` for an instance that has a recorder. A bundle that uses only this is smaller. */
export function shareWithOwnRecorder(
  source: InspectableRunner | Engine,
  port: MessagePort,
  options: ShareOptions,
): () => void {
  const share = new Share(engineOf(source), port, options.transport);
  return () => share.end();
}
