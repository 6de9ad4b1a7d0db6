// What a coroutine is called. Reading a function's name and writing it for C would be a fifth of a
// start, so each runner does both once for each generator function.
import { functionName, isGeneratorFunction } from "../base/values.ts";
import type { Engine } from "../engine/engine.ts";

export const ANONYMOUS = "(anonymous)";

/** A name that C has too. */
interface KnownName {
  readonly text: string;
  readonly pointer: number;
  /** The class that is part of it, if it is a method's. */
  readonly owner: unknown;
  /** Whether the function's generators have the language's own `next`, once it has made one. */
  isNative: boolean | undefined;
}

function classOf(object: object | undefined): unknown {
  return typeof object === "function" ? object : object?.constructor;
}

/** The name of a function, or of a method of `object`: "Enemy.live" for an enemy or its class. */
export function nameOfFunction(source: unknown, object: object | undefined): string {
  const owner = functionName(classOf(object));
  const prefix = owner && owner !== "Object" ? `${owner}.` : "";
  return prefix + (functionName(source) || ANONYMOUS);
}

export class Names {
  readonly #known = new WeakMap<object, KnownName>();

  constructor(readonly engine: Engine) {}

  /** Undefined for any other kind of function, and for a name that C does not keep. */
  ofGeneratorFunction(source: object, object: object | undefined): KnownName | undefined {
    const known = this.#known.get(source);
    const owner = classOf(object);
    return known !== undefined && known.owner === owner ? known : this.#learn(source, object);
  }

  #learn(source: object, object: object | undefined): KnownName | undefined {
    if (!isGeneratorFunction(source)) return undefined;
    const { engine } = this;
    const text = nameOfFunction(source, object);
    const pointer = engine.call(() => engine.instance.writeName(text));
    if (!pointer || pointer === engine.instance.textPointer) return undefined;
    const known = { text, pointer, owner: classOf(object), isNative: undefined };
    this.#known.set(source, known);
    return known;
  }
}
