// Compiled against the built package, and never run.
import {
  all,
  type Coroutine,
  call,
  createRunner,
  createRunnerSync,
  eager,
  type FrameType,
  fork,
  type Handle,
  named,
  type Permit,
  park,
  type Runner,
  race,
  type Status,
  spawn,
  timeout,
  tween,
  type WasmModule,
  waitFor,
  waitForEvent,
  waitForPromise,
  waitForSeconds,
  waitUntil,
  withFrame,
} from "framewise";
import { same } from "./same.js";

declare const runner: Runner;
declare const module: WasmModule;
declare const button: HTMLButtonElement;

function* count(to: number): Coroutine<number> {
  yield waitForSeconds(to);
  return to;
}

function* inferred() {
  yield;
  yield null;
  yield () => true;
  yield Promise.resolve();
  yield count(1);
  yield runner.start(count, 1);
  return "text";
}

export function* results() {
  same<number>()(yield* call(count, 1));
  same<string>()(yield* call(inferred));
  same<string>()(yield* named(eager(inferred()), "name"));
  same<Handle<number>>()(yield* spawn(count, 1));
  same<string>()(yield* yield* fork(inferred()));
  same<number>()(yield* call("in_c", 1, 2));
  same<Response>()(yield* waitForPromise((signal) => fetch("/", { signal })));
  same<KeyboardEvent>()(yield* waitForEvent(button, "keydown"));
  same<Event>()(yield* waitForEvent(new EventTarget(), "custom"));
  same<Date>()(yield* park<Date>((wake) => wake(new Date())));
  same<number>()(yield* timeout(1, count(1)));
  same<boolean>()(yield* timeout(1, Promise.resolve(Math.random() < 1)));
  same<number>()(yield* runner.createTicker(1).wait());
  same<string>()(yield* runner.createChannel<string>().receive());
  same<Date>()(yield* runner.createEvent<Date>().wait());
}

export function* combinators() {
  same<[number, string | undefined, Date, undefined, undefined]>()(
    yield* all([count(1), runner.start(inferred), Promise.resolve(new Date()), () => true, null]),
  );
  same<number[]>()(yield* all([1, 2].map(count)));
  same<[[number], string]>()(yield* all([all([count(1)]), inferred()]));

  const winner = yield* race([count(1), inferred(), waitUntil(() => true)]);
  same<0 | 1 | 2>()(winner.index);
  if (winner.index === 0) same<number>()(winner.value);
  if (winner.index === 1) same<string>()(winner.value);
  same<{ index: number; value: number }>()(yield* race([1, 2].map(count)));
}

export function* stops() {
  const started = runner.start(count, 1);
  const spawned = yield* spawn(count, 1);
  const forked = yield* fork(count, 1);
  same<number | undefined>()(yield* started);
  same<number | undefined>()(yield* runner.createScope().start(count, 1));
  same<number | undefined>()(yield* spawned);
  same<number>()(yield* forked);
  same<[number | undefined, number | undefined, number]>()(yield* all([started, spawned, forked]));
  same<number | undefined>()((yield* race([started, forked])).value);
  same<number>()((yield* race([forked])).value);
  same<number | undefined>()(yield* timeout(1, spawned));
  same<number>()(yield* timeout(1, forked));
  same<number | undefined>()(yield* call(started));
  same<Handle<number>>()(yield* named(spawn(count, 1), "name"));
  same<Handle<number, never>>()(yield* named(fork(count, 1), "name"));
  same<Promise<number>>()(spawned.result);
  same<Promise<number>>()(forked.result);
  same<Permit>()(yield* runner.createSemaphore(1).hold());
  using _permit = yield* runner.createSemaphore(1).hold();
  yield waitFor(forked);
  [started, spawned, forked] satisfies Handle<number>[];
  // @ts-expect-error A spawn's handle may give no result.
  spawned satisfies Handle<number, never>;
}

export async function namesInC(typed: Runner<"duel">) {
  const plain = await createRunner({ maxWakes: 10 });
  // @ts-expect-error The built-in module has no C coroutines.
  plain.start("typo");
  // @ts-expect-error Nor has it any in a scope.
  plain.createScope().createScope().start("typo");
  // @ts-expect-error Nor in the caller's scope.
  plain.currentScope.start("typo");

  same<Runner>()(createRunnerSync({ debug: true }));
  // @ts-expect-error A module can only be loaded asynchronously.
  createRunnerSync({ module });
  const own = await createRunner({ module });
  same<Handle<number>>()(own.start("duel", 60));
  same<Handle<number>>()(own.rootScope.start("duel", 60));
  // @ts-expect-error Only numbers pass to C.
  own.start("duel", "60");

  typed.createScope().start("duel");
  // @ts-expect-error It is not one of the names.
  typed.start("typo");
  own satisfies Runner<"duel">;
  [plain, own, typed] satisfies Runner[];
}

export function handles(boxed: FrameType<number, { stored: number }>) {
  same<Promise<number>>()(runner.start(count, 1).result);
  same<Handle<string>>()(runner.createScope().start(inferred));
  same<Handle<number>>()(runner.start(withFrame(count(1), boxed)));
  same<bigint>()(runner.start(results).id);
  same<Status>()(runner.start(combinators).status);
  runner.createEvent().fire();
  using scope = runner.createScope();
  scope.start(tween({ x: 0, label: "" }, { x: 1 }, 1, "inOutBack"));
}

export function mistakes(boxed: FrameType<number>) {
  // @ts-expect-error The check itself can fail.
  same<string>()(1 as unknown);
  // @ts-expect-error An argument is missing.
  runner.start(count);
  // @ts-expect-error An argument has the wrong type.
  call(count, "1");
  // @ts-expect-error An async function is not a coroutine.
  runner.start(async () => {});
  // @ts-expect-error A number is not something to wait for.
  runner.start(function* () {
    yield 5;
  });
  // @ts-expect-error A name is not a coroutine.
  runner.start("typo");
  // @ts-expect-error A boolean cannot be tweened.
  tween({ x: 0, isShown: true }, { isShown: 1 }, 1);
  // @ts-expect-error There is no such easing.
  tween({ x: 0 }, { x: 1 }, 1, "bouncy");
  // @ts-expect-error The item has the wrong type.
  runner.createChannel<string>().send(1);
  // @ts-expect-error The frame type is for another result.
  withFrame(inferred(), boxed);
  // @ts-expect-error What is internal is not declared.
  waitForSeconds(1).begin;
}
