// The types of `framewise/progress`, and of `checkSaves`.
import {
  type Coroutine,
  type Handle,
  type Runner,
  race,
  timeout,
  type Wait,
  waitForSeconds,
} from "framewise";
import { once, Progress, resumable, type SavedProgress, withProgress } from "framewise/progress";
import { checkSaves } from "framewise/testing";
import { same } from "./same.ts";

declare const runner: Runner;
declare const started: Handle<number>;
declare function walk(to: string, steps?: number): Coroutine<boolean>;

class Hero {
  gold = 0;
  earn(amount: number): number {
    return this.gold + amount;
  }
  *quest(): Coroutine<string> {
    same<number>()(yield* once("earn", [this, this.earn], 3));
    same<string>()(yield* resumable("again", [this, this.quest]));
    // @ts-expect-error: the argument is missing
    once("earn", [this, this.earn]);
    return "done";
  }
}

export function* parts(): Coroutine {
  same<boolean>()(yield* once("function", walk, "gate"));
  same<boolean>()(yield* once("generator", walk("gate")));
  same<boolean>()(yield* once("returns a generator", () => walk("gate")));
  same<{ gold: number }>()(yield* once("plain", () => ({ gold: 1 })));
  same<string | undefined>()(yield* once("union", () => (started.isRunning ? "a" : undefined)));
  same<boolean | null>()(yield* once("either", () => (started.isRunning ? walk("gate") : null)));
  same<void>()(yield* once("nothing", () => {}));
  same<void>()(yield* once("wait", waitForSeconds(1)));
  same<number>()(yield* once("promise", Promise.resolve(1)));
  same<number>()(yield* once("async", async () => 1));
  same<number | undefined>()(yield* once("handle", started));
  same<boolean>()(yield* resumable("function", walk, "gate", 2));
  same<boolean>()(yield* resumable("timeout", timeout(1, walk("gate"))));
  const winner = yield* once("race", race([walk("gate"), waitForSeconds(1)]));
  if (winner.index === 0) same<boolean>()(winner.value);

  // @ts-expect-error: an argument of the wrong type
  once("walk", walk, 1);
  // @ts-expect-error: arguments go with a function
  once("walk", walk("gate"), 1);
  // @ts-expect-error: a value that has been worked out already
  once("roll", Math.random());
  // @ts-expect-error: a name is text
  resumable(1, walk, "gate");
}

const progress = new Progress(localStorage.getItem("save"));
const hero = new Hero();
same<SavedProgress>()(new Progress(progress.toJSON()).toJSON());
same<Handle<boolean>>()(runner.start(withProgress(walk("gate"), progress)));
same<Wait<string>>()(withProgress([hero, hero.quest], progress));
same<Wait<void>>()(withProgress(parts, progress));
// @ts-expect-error: the function needs an argument
withProgress(walk, progress);
// @ts-expect-error: a save is not a progress
withProgress(parts, progress.toJSON());
// @ts-expect-error: a progress is not a save
new Progress(progress);

same<Promise<{ to: string }>>()(checkSaves((game) => walk(game.to), { to: "gate" }));
