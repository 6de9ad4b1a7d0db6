import { createRunner } from "framewise";
import { shareRunner } from "framewise/inspector";
import internals from "./internals.mjs";

/** One end of a channel that delivers only when told to, so that a test decides what lags. */
export class HeldPort extends EventTarget {
  outbox = [];

  start() {}

  postMessage(data) {
    this.outbox.push(structuredClone(data));
  }

  deliverTo(other) {
    for (const data of this.outbox.splice(0)) {
      other.dispatchEvent(new MessageEvent("message", { data }));
    }
  }
}

/** Delivers messages both ways until none is left. */
export function exchange(one, other) {
  while (one.outbox.length + other.outbox.length) {
    one.deliverTo(other);
    other.deliverTo(one);
  }
}

/** A real runner on a clock that stands still, joined to the element's end of a link. */
export async function watchRunner(test, options) {
  const runner = await createRunner({ now: () => 0, onError() {}, onWarning() {}, ...options });
  test.after(() => runner.dispose());
  const [runnerEnd, elementEnd] = [new HeldPort(), new HeldPort()];
  const stopSharing = shareRunner(runner, runnerEnd);
  const link = new internals.Link(elementEnd, () => {});

  /** Delivers every message, and returns the newest world. */
  function deliver() {
    exchange(runnerEnd, elementEnd);
    return link.history.at(link.history.lastFrame);
  }

  function update(frames = 1) {
    for (let i = 0; i < frames; i++) runner.update(1 / 60);
    return deliver();
  }

  return { runner, link, update, deliver, stopSharing, undelivered: runnerEnd.outbox };
}

/** A world in the terms of `runner.snapshot()`, as far as both have them. */
export function slotsOf(world) {
  return Array.from({ length: world.slots }, (_, index) => ({
    index,
    generation: world.generation(index),
    state: internals.STATES[world.state(index)],
    name: world.tenant(index)?.name ?? "",
  }));
}
