// The C coroutines that a module offers by `FW_JS_COROUTINE`: finds one by name, checks arguments
// against its parameters' types, and reads its result.
import type { Outcome } from "../base/outcome.ts";
import { checkNumber, type Range, wholeNumbers } from "../base/values.ts";
import type { Engine } from "./engine.ts";

const ANY_DOUBLE: Range = { text: "a number", holds: () => true };

interface Parameter {
  readonly name: string;
  readonly range: Range;
}

/** The numbers that a C integer type holds, as far as a double holds them exactly. */
function rangeOf(bits: number, isSigned: boolean): Range {
  if (bits === 0) return ANY_DOUBLE;
  const limit = Math.min(2 ** (isSigned ? bits - 1 : bits), 2 ** 53);
  return wholeNumbers(isSigned ? -limit : 0, limit - 1);
}

function parametersOf({ instance, wasm }: Engine, cExport: number): Parameter[] {
  const parameters: Parameter[] = [];
  for (;;) {
    const fields = wasm.fwjs_parameter_fields(cExport, parameters.length);
    if (!fields) return parameters;
    const [name, bits, isSigned] = instance.readNumbers(fields, 3);
    parameters.push({ name: instance.readText(name), range: rangeOf(bits, isSigned !== 0) });
  }
}

/** Finds the C coroutine of that name, and checks that `args` suit it. */
export function findExport(engine: Engine, name: string, args: readonly unknown[]): number {
  engine.instance.writeText(name);
  const cExport = engine.wasm.fwjs_find_export();
  if (!cExport) {
    throw new TypeError(
      `There is no C coroutine named "${name}": define it with FW_JS_COROUTINE, ` +
        "and pass its module to createRunner",
    );
  }
  const parameters = parametersOf(engine, cExport);
  if (args.length !== parameters.length) {
    const signature = `${name}(${parameters.map((parameter) => parameter.name).join(", ")})`;
    throw new TypeError(
      `${signature} takes ${parameters.length} argument(s), but got ${args.length}`,
    );
  }
  for (const [index, parameter] of parameters.entries()) {
    checkNumber(`${name}'s ${parameter.name}`, args[index], parameter.range);
  }
  return cExport;
}

/** In the `finished` hook: the result of a C coroutine that JavaScript has started. */
export function exportedResult(engine: Engine, cExport: number, id: bigint): Outcome {
  const pointer = engine.wasm.fwjs_result(cExport, id);
  return { failed: false, value: pointer ? engine.instance.readNumbers(pointer, 1)[0] : undefined };
}
