// The waits that start a child (`call`, `spawn` and `fork`), and the modifiers that give the same
// task a name, an eager start or a custom frame.
import { callSite, type Place } from "../base/places.ts";
import { checkString } from "../base/values.ts";
import type { FrameType } from "../coroutines/frame.ts";
import type { Handle } from "../coroutines/handle.ts";
import { Call, type Starter, start, toCall } from "../coroutines/starting.ts";
import {
  SimpleWait,
  StartingWait,
  type Task,
  type TaskFunction,
  type Wait,
} from "../coroutines/wait.ts";

/**
 * Runs `fn(...args)` as a child in a slot of its own, next, and waits for it. It gives the child's
 * result or throws its error. The child is stopped if the caller is. If something else stops the
 * child, this throws a `StoppedError`.
 */
export function call<T, Args extends unknown[], This = unknown>(
  fn: TaskFunction<T, Args, This>,
  ...args: Args
): Wait<T>;
/** Runs a generator object, or a wait, as a child. */
export function call<T>(task: Task<T>): Wait<T>;
/** Runs a C coroutine of the runner's module as a child. */
export function call<T extends number | undefined = number>(
  name: string,
  ...args: number[]
): Wait<T>;
export function call(source: unknown, ...args: unknown[]): Wait<unknown> {
  const called = toCall("call", callSite(), source, args);
  const isStart = typeof source === "object" && source instanceof StartingWait;
  return isStart ? modified("call", called.place, source, {}) : called;
}

const spawnChild: Starter = (wasm, key, name) => wasm.fwjs_spawn(key, name);
const forkChild: Starter = (wasm, key, name) => wasm.fwjs_fork(key, name);

/** A spawn or a fork. It keeps its child, so that a modifier can be applied to that. */
class ChildStart extends StartingWait<Handle> {
  constructor(
    override readonly name: "spawn" | "fork",
    readonly child: Call,
  ) {
    super(name, child.place, (owner) => {
      const isFork = name === "fork";
      const handle = start(owner.table, child, isFork ? forkChild : spawnChild, owner, isFork);
      return new SimpleWait(name, undefined, (record) => record.proceed(() => handle));
    });
  }
}

/**
 * Starts `fn(...args)` as a child that is stopped when the caller ends, and gives its handle
 * at once. It first runs later in this update, so the caller must not return before then. A
 * failure that nobody is waiting for is reported. If it is stopped, its handle gives `undefined`.
 */
export function spawn<T, Args extends unknown[], This = unknown>(
  fn: TaskFunction<T, Args, This>,
  ...args: Args
): Wait<Handle<T>>;
/** Spawns a generator object, or a wait. */
export function spawn<T>(task: Task<T>): Wait<Handle<T>>;
/** Spawns a C coroutine of the runner's module. */
export function spawn<T extends number | undefined = number>(
  name: string,
  ...args: number[]
): Wait<Handle<T>>;
export function spawn(source: unknown, ...args: unknown[]): Wait<Handle> {
  return new ChildStart("spawn", toCall("spawn", callSite(), source, args));
}

/**
 * As `spawn`, for a child whose handle will be yielded later. Its outcome is kept in its slot until
 * then, and a failure is reported only if the caller ends without having received it. If something
 * stops it, its handle throws a `StoppedError`.
 */
export function fork<T, Args extends unknown[], This = unknown>(
  fn: TaskFunction<T, Args, This>,
  ...args: Args
): Wait<Handle<T, never>>;
/** Forks a generator object, or a wait. An item or a permit that nobody joins for goes back. */
export function fork<T>(task: Task<T>): Wait<Handle<T, never>>;
/** Forks a C coroutine of the runner's module. */
export function fork<T extends number | undefined = number>(
  name: string,
  ...args: number[]
): Wait<Handle<T, never>>;
export function fork(source: unknown, ...args: unknown[]): Wait<Handle> {
  return new ChildStart("fork", toCall("fork", callSite(), source, args));
}

function modified<T>(
  caller: string,
  place: Place | undefined,
  task: Task<T>,
  changes: Call["modifiers"],
): Wait<T> {
  if (task instanceof ChildStart) {
    return new ChildStart(
      task.name,
      withModifiers(task.child, place, changes),
    ) as Wait<unknown> as Wait<T>;
  }
  // What it starts must belong to the one that yields it, or it would end with the new child.
  if (task instanceof StartingWait) {
    return new StartingWait(task.name, place, (owner) =>
      modified(caller, place, task.startFor(owner), changes),
    );
  }
  return withModifiers(toCall(caller, place, task), place, changes);
}

function withModifiers<T>(call: Call<T>, place: Place | undefined, changes: Call["modifiers"]) {
  const { source, args, modifiers, object } = call;
  return new Call<T>(source, args, place, { ...modifiers, ...changes }, object);
}

/** The same task, under a name for messages and inspection. */
export function named<T>(task: Task<T>, name: string): Wait<T> {
  checkString("named", name);
  return modified("named", callSite(), task, { name });
}

/**
 * The same task, run to its first wait inside the call that starts it. This is ignored for a start
 * from inside the runner, and for a C coroutine.
 */
export function eager<T>(task: Task<T>): Wait<T> {
  return modified("eager", callSite(), task, { eager: true });
}

/** The same task, in a custom frame. */
export function withFrame<T, State = undefined>(
  task: Task<T>,
  type: FrameType<NoInfer<T>, State>,
): Wait<T> {
  checkString("withFrame: the frame type's name", type?.name);
  const framed = modified("withFrame", callSite(), task, {
    frameType: type as FrameType<unknown, unknown>,
  });
  const framedCall = framed instanceof ChildStart ? framed.child : framed;
  if (framedCall instanceof Call && typeof framedCall.source === "string")
    throw new TypeError("withFrame: give a C coroutine its frame in C, by fw_with_frame");
  return framed;
}
