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
 * result or throws its error. The child is stopped if the caller is.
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
  return toCall("call", callSite(), source, args);
}

function startChild(name: string, child: Call, how: Starter): Wait<Handle> {
  return new StartingWait(name, child.place, ({ table }) => {
    const handle = start(table, child, how);
    return new SimpleWait(name, undefined, (record) => record.proceed(() => handle));
  });
}

/**
 * Starts `fn(...args)` as a child that is stopped when the caller ends, and gives its handle
 * at once. It first runs later in this update. A failure that nobody is waiting for is reported.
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
  return startChild("spawn", toCall("spawn", callSite(), source, args), (wasm, key, name) =>
    wasm.fwjs_spawn(key, name),
  );
}

/**
 * As `spawn`, for a child whose handle will be yielded later. Its outcome is kept in its slot until
 * then, and a failure is reported only if the caller ends without having received it.
 */
export function fork<T, Args extends unknown[], This = unknown>(
  fn: TaskFunction<T, Args, This>,
  ...args: Args
): Wait<Handle<T>>;
/** Forks a generator object, or a wait. */
export function fork<T>(task: Task<T>): Wait<Handle<T>>;
/** Forks a C coroutine of the runner's module. */
export function fork<T extends number | undefined = number>(
  name: string,
  ...args: number[]
): Wait<Handle<T>>;
export function fork(source: unknown, ...args: unknown[]): Wait<Handle> {
  return startChild("fork", toCall("fork", callSite(), source, args), (wasm, key, name) =>
    wasm.fwjs_fork(key, name),
  );
}

function modified<T>(
  caller: string,
  place: Place | undefined,
  task: Task<T>,
  changes: Call["modifiers"],
): Call<T> {
  const { source, args, modifiers, object } = toCall(caller, place, task);
  return new Call(source, args, place, { ...modifiers, ...changes }, object);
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
  if (typeof framed.source === "string")
    throw new TypeError("withFrame: give a C coroutine its frame in C, by fw_with_frame");
  return framed;
}
