// Calls between the two languages: JavaScript's side of <framewise/js.h>.
import { checkNumber, type Range, wholeNumbers, wrongType } from "../values.ts";
import type { Coroutine } from "../wait.ts";
import type { Engine } from "./engine.ts";
import { toGenerator } from "./starting.ts";
import { type Outcome, Tenant } from "./tenant.ts";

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

function parametersOf({ instance }: Engine, exported: number): Parameter[] {
  const parameters: Parameter[] = [];
  for (;;) {
    const fields = instance.exports.fwjs_parameter_fields(exported, parameters.length);
    if (!fields) return parameters;
    const [name, bits, isSigned] = instance.readNumbers(fields, 3);
    parameters.push({ name: instance.readText(name), range: rangeOf(bits, isSigned !== 0) });
  }
}

/** Finds the C coroutine of that name, and checks that `args` suit it. */
export function findExport(engine: Engine, name: string, args: readonly unknown[]): number {
  engine.instance.writeText(name);
  const exported = engine.wasm.fwjs_find_export();
  if (!exported) {
    throw new TypeError(
      `There is no C coroutine named "${name}": define it with FW_JS_COROUTINE, ` +
        "and pass its module to createRunner",
    );
  }
  const parameters = parametersOf(engine, exported);
  if (args.length !== parameters.length) {
    const signature = `${name}(${parameters.map((parameter) => parameter.name).join(", ")})`;
    throw new TypeError(
      `${signature} takes ${parameters.length} argument(s), but got ${args.length}`,
    );
  }
  for (const [index, parameter] of parameters.entries()) {
    checkNumber(`${name}'s ${parameter.name}`, args[index], parameter.range);
  }
  return exported;
}

/** In the `finished` hook: the result of a C coroutine that JavaScript has started. */
export function exportedResult({ engine, exported, id }: Tenant): Outcome {
  const pointer = engine.wasm.fwjs_result(exported, id);
  return { failed: false, value: pointer ? engine.instance.readNumbers(pointer, 1)[0] : undefined };
}

function* runRegistered(engine: Engine, name: string, numbers: number[]): Coroutine<unknown> {
  const generatorFunction = engine.registered.get(name);
  if (!generatorFunction) {
    throw new Error(`C called "${name}", which is not registered: call runner.register first`);
  }
  const result = yield* toGenerator(generatorFunction(...numbers), name);
  if (["number", "boolean", "undefined"].includes(typeof result)) return result;
  throw wrongType(
    `The result of "${name}", which C called`,
    "a number, a boolean or nothing",
    result,
  );
}

/** The record for a coroutine that C is starting with `fw_js_task`. */
export function calledFromC(engine: Engine, name: number, numbers: number, count: number): Tenant {
  const text = engine.instance.readText(name);
  const generator = runRegistered(engine, text, [...engine.instance.readNumbers(numbers, count)]);
  const tenant = new Tenant(engine, text, generator);
  tenant.returnsToC = true;
  engine.tenants.enrol(tenant);
  return tenant;
}
