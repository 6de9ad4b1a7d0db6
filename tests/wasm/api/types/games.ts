// The types of methods, tweens, events and test helpers. Compiled, and never run.
import {
  type Channel,
  type Coroutine,
  call,
  fork,
  type Handle,
  listen,
  type Runner,
  spawn,
  tween,
  waitForEvent,
} from "framewise";
import { runUntilDone } from "framewise/testing";
import { same } from "./same.js";

declare const runner: Runner;

class Point {
  x = 0;
  y = 0;
  clone = () => new Point();
}

export class Enemy {
  x = 0;
  tint = 0;
  fill = "#fff";
  isAlive = true;
  scale = new Point();
  corners = [0, 0];

  *hurt(by: number, _why?: string): Coroutine<number> {
    return by;
  }

  *needsMore(this: { armour: number }) {}

  *methods() {
    same<Handle<number>>()(runner.start([this, this.hurt], 1));
    same<Handle<number>>()(runner.rootScope.start([this, this.hurt], 1, "fire"));
    same<number>()(yield* call([this, this.hurt], 1));
    same<Handle<number>>()(yield* spawn([this, this.hurt], 1));
    same<Handle<number, never>>()(yield* fork([this, this.hurt], 1));
    same<Promise<number>>()(runUntilDone(runner, runner.start([this, this.hurt], 1)));
    runner.register("hurt", [new Point(), function* (this: Point, _by: number) {}]);
    // @ts-expect-error An argument is missing.
    runner.start([this, this.hurt]);
    // @ts-expect-error An argument has the wrong type.
    call([this, this.hurt], "1");
    // @ts-expect-error There is an argument too many.
    spawn([this, this.hurt], 1, "fire", 2);
    // @ts-expect-error The object is not what the method needs.
    fork([this, this.needsMore]);
    // @ts-expect-error It is no generator method.
    runner.start([this.scale, this.scale.clone]);
  }

  *tweens() {
    yield tween(this, { x: 1 }, 1);
    yield tween(this, { scale: { x: 2 }, tint: "#f00", fill: "#00ff00" }, 1, { overwrite: false });
    yield tween(this.scale, { x: 2 }, 1, "outBack");
    // @ts-expect-error The field is misspelt.
    yield tween(this, { xx: 1 }, 1);
    // @ts-expect-error One field of two is misspelt.
    yield tween(this, { x: 1, scale: { x: 1, z: 1 } }, 1);
    // @ts-expect-error A number does not become a string.
    yield tween(this, { x: "1" }, 1);
    // @ts-expect-error A colour cannot be given by its name.
    yield tween(this, { fill: "red" }, 1);
    // @ts-expect-error A boolean cannot be tweened.
    yield tween(this, { isAlive: false }, 1);
    // @ts-expect-error The field holds an object.
    yield tween(this, { scale: 2 }, 1);
    // @ts-expect-error The option is misspelt.
    yield tween(this, { x: 1 }, 1, { ease: "linear" });
  }
}

export function targets<T extends { alpha: number }>(
  generic: T,
  enemy: Enemy,
  some: Partial<Point>,
) {
  tween(generic, { alpha: 0 }, 1);
  tween<Enemy>(enemy, { x: 1, scale: { y: 1 }, corners: [1, 2] }, 1);
  tween(enemy.scale, new Point(), 1);
  tween(enemy.scale, some, 1);
  tween(JSON.parse("{}"), { any: { thing: 1 } }, 1);
  tween({} as Record<string, number>, { any: 1 }, 1);
  tween(document.body, { scrollTop: 0, style: { color: "#fff" } }, 1);
  // @ts-expect-error The field is misspelt.
  tween(generic, { alfa: 0 }, 1);
  // @ts-expect-error The nested field is misspelt.
  tween(enemy, { scale: { x: 1, z: 1 } }, 1);
  // @ts-expect-error The field holds a number.
  tween(enemy, { x: { y: 1 } }, 1);
  // @ts-expect-error A string has no fields to move.
  tween(enemy, { fill: { length: 1 } }, 1);
}

/** Typed by a map of events, as eventemitter3 is. */
interface Mapped<Events extends Record<string, unknown[]>> {
  on<Type extends keyof Events>(type: Type, listener: (...args: Events[Type]) => void): this;
  off<Type extends keyof Events>(type: Type, listener?: (...args: Events[Type]) => void): this;
}

interface Overloaded {
  on(type: "data", listener: (text: string) => void): void;
  on(type: "error", listener: (error: Error) => void): void;
  off(type: string, listener: unknown): void;
}

/** Declares some events and takes any, as Node's streams do. */
interface Open extends Untyped {
  on(type: "data", listener: (text: string) => void): this;
  on(type: "end", listener: () => void): this;
  // biome-ignore lint/suspicious/noExplicitAny: as Node's is declared
  on(type: string, listener: (...args: any[]) => void): this;
}

export class Button extends HTMLElement {
  private presses = 0;

  *live() {
    same<Channel<KeyboardEvent>>()(yield* listen(this, "keydown", { filter: (e) => !e.repeat }));
    same<KeyboardEvent>()(yield* waitForEvent(this, "keyup"));
    yield tween(this, { scrollTop: this.presses++ }, 1);
  }
}

export function* generic<T extends Mapped<{ hit: [number] }>>(
  source: T,
  either: Window | Document,
) {
  same<Channel<number>>()(yield* listen(source, "hit"));
  same<KeyboardEvent>()(yield* waitForEvent(either, "keyup"));
  yield listen(JSON.parse("{}"), "any");
  // @ts-expect-error The emitter has no such event.
  listen(source, "hitt");
}

interface Untyped {
  // biome-ignore lint/complexity/noBannedTypes: as Phaser's emitter is declared
  on(type: string | symbol, listener: Function): this;
  off(type: string | symbol, listener: unknown): this;
}

export function* events(
  mapped: Mapped<{ hit: [damage: number, by: Enemy]; said: [string]; died: [] }>,
  overloaded: Overloaded,
  open: Open,
  untyped: Untyped,
) {
  same<Channel<KeyboardEvent>>()(yield* listen(window, "keydown", { filter: (e) => !e.repeat }));
  same<Channel<Event>>()(yield* listen(new EventTarget(), "custom"));
  same<Channel<number>>()(yield* listen(mapped, "hit", { filter: (damage) => damage > 1 }));
  same<string>()(yield* waitForEvent(mapped, "said"));
  same<Channel<undefined>>()(yield* listen(mapped, "died"));
  same<Channel<string>>()(yield* listen(overloaded, "data"));
  same<Error>()(yield* waitForEvent(overloaded, "error"));
  same<string>()(yield* waitForEvent(open, "data"));
  same<unknown>()(yield* waitForEvent(open, "other"));
  same<Channel<unknown>>()(yield* listen(untyped, "any"));
  same<Channel<Point>>()(yield* listen<Point>(untyped, "any", { filter: ({ x }) => x > 0 }));
  same<Point>()(yield* waitForEvent<Point>(untyped, "any"));
  // @ts-expect-error The emitter has no such event.
  listen(mapped, "hitt");
  // @ts-expect-error Nor has this one.
  waitForEvent(overloaded, "end");
  // @ts-expect-error The filter is for another event.
  listen(window, "keydown", { filter: (event: MouseEvent) => event.button === 0 });
  // @ts-expect-error It emits nothing.
  listen(new Point(), "moved");
}
