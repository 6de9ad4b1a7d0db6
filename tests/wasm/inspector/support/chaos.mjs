import { call, fork, named, spawn, waitForFrames, waitForSeconds } from "framewise";

const NAMES = ["plain", 'a "quote" \\', "<img src=x>", "two\nlines\n]}", "龍 🐉", "__proto__"];

/** Returns a function that gives whole numbers below its argument, the same for the same seed. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** Returns a function that does something at random to the runner: call it between updates. */
export function chaos(runner, random) {
  const pick = (items) => items[random(items.length)];
  const scopes = [runner.createScope({ name: pick(NAMES) }), runner.createScope()];
  const handles = [];
  const task = (depth) => named(call(actor, depth), pick(NAMES));

  function* actor(depth) {
    for (let steps = random(5); steps > 0; steps--) {
      const waits = [() => null, () => waitForFrames(random(6)), () => waitForSeconds(0.1)];
      const starts = [task, (depth) => spawn(task(depth)), (depth) => fork(task(depth))];
      yield pick(depth < 3 ? [...waits, ...starts] : waits)(depth + 1);
    }
    if (random(8) === 0) throw new Error(pick(NAMES));
    return { name: pick(NAMES) };
  }

  const start = () => handles.push(pick([runner, ...scopes]).start(task(0)));
  const toHandle = () => handles.at(-1 - random(5))?.[pick(["stop", "pause", "resume"])]();
  const toScope = () => pick(scopes)[pick(["stop", "pause", "resume", "resume"])]();
  const skip = () => pick(scopes).fastForward(0.05);
  return () => pick([start, start, start, start, toHandle, toScope, skip])();
}
