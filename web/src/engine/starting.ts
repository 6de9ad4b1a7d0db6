// From what a user asks to start to a coroutine in the runner.
import { CustomFrame, type FrameType } from "../frame.ts";
import {
  describe,
  functionName,
  ignoreRejection,
  isAsync,
  isGenerator,
  isThenable,
} from "../values.ts";
import { type Coroutine, Wait } from "../wait.ts";
import { type Exports, FAILED, type Step } from "./abi.ts";
import { claim } from "./claims.ts";
import { close } from "./closing.ts";
import type { Engine } from "./engine.ts";
import { receivedError } from "./failures.ts";
import { findExport } from "./interop.ts";
import { Tenant, unwrap } from "./tenant.ts";

const ANONYMOUS = "(anonymous)";

interface Modifiers {
  readonly name?: string;
  readonly eager?: boolean;
  readonly frameType?: FrameType<unknown, unknown>;
}

/** JavaScript's `fw_task`: a call that has not been made. Yielded, it is awaited as a child. */
export class Call<T = unknown> extends Wait<T> {
  readonly name: string;

  /** `source` is a function, a generator, a wait, or the name of a C coroutine. */
  constructor(
    readonly source: unknown,
    readonly args: readonly unknown[],
    readonly modifiers: Modifiers = {},
  ) {
    super();
    this.name = modifiers.name ?? nameOf(source);
  }

  begin(tenant: Tenant): Step {
    const child = createTenant(tenant.engine, this);
    tenant.pending = { finish: (status) => receive(child, status) };
    return launch(child, this, (wasm) => wasm.fwjs_await()) as Step;
  }
}

function nameOf(source: unknown): string {
  if (typeof source === "string") return source;
  if (source instanceof Wait) return source.name;
  return functionName(source) || ANONYMOUS;
}

function notStartable(subject: string, value: unknown): TypeError {
  const what = `${subject} ${describe(value)}`;
  if (!isAsync(value) && !isThenable(value)) {
    return new TypeError(`${what}. Pass a generator function, as in: function* () { yield; }`);
  }
  const why = typeof value === "function" ? ", which is async" : "";
  return new TypeError(`${what}${why}. Write function* for async function, and yield for await.`);
}

/** Checks the arguments of any of the ways to start. */
export function toCall<T>(caller: string, source: unknown, args: readonly unknown[] = []): Call<T> {
  const takesArguments = typeof source === "function" || typeof source === "string";
  if (takesArguments ? isAsync(source) : !(source instanceof Wait || isGenerator(source))) {
    throw notStartable(`${caller} cannot start`, source);
  }
  if (!takesArguments && args.length > 0) {
    throw new TypeError(
      `${caller}: arguments go with a function, and this one has been called already`,
    );
  }
  return source instanceof Call ? source : new Call(source, args);
}

/** A coroutine that does nothing but yield `item`. */
function* only(item: unknown): Generator {
  return yield item;
}

/** Takes the generator, or the wait, that is to be the body of the coroutine `name`. */
export function toGenerator(body: unknown, name: string): Coroutine<unknown> {
  if (body instanceof Wait) return only(body) as Coroutine<unknown>;
  if (!isGenerator(body)) {
    ignoreRejection(body);
    throw notStartable(`"${name}" is not a generator function: it returned`, body);
  }
  claim(body);
  return body as Coroutine<unknown>;
}

/** Makes the record for a coroutine that is about to start. It throws if the call is at fault. */
export function createTenant(engine: Engine, call: Call): Tenant {
  const { source, args, name, modifiers } = call;
  if (typeof source === "string") {
    const tenant = new Tenant(engine, name);
    if (engine.isAlive) tenant.exported = findExport(engine, source, args);
    return tenant;
  }
  const body = typeof source === "function" ? source(...args) : source;
  const tenant = new Tenant(engine, name, toGenerator(body, name));
  if (modifiers.frameType) tenant.frame = new CustomFrame(tenant, modifiers.frameType);
  return tenant;
}

/** Leaves the `fw_task` in the binding, where the next start, await or branch takes it. */
export function prepare(tenant: Tenant, call: Call): void {
  const { instance, tenants } = tenant.engine;
  const eager = Number(call.modifiers.eager ?? false);
  instance.writeText(tenant.name);
  if (tenant.exported) {
    for (const [index, value] of call.args.entries()) {
      instance.exports.fwjs_set_argument(index, value as number);
    }
    instance.exports.fwjs_prepare_export(tenant.exported);
  } else {
    tenants.enrol(tenant);
    instance.exports.fwjs_prepare_generator(tenant.key, tenant.frame?.typePointer ?? 0, eager);
  }
}

/** Ends a coroutine that the runner did not take. */
function dropIfRefused(tenant: Tenant): void {
  if (tenant.generation !== 0) return;
  tenant.engine.tenants.remove(tenant);
  close(tenant);
  if (tenant.status === "running") tenant.end("stopped");
}

/** Makes the call to C that starts `tenants`, in their order. */
export function launchAll<T>(
  engine: Engine,
  tenants: Tenant[],
  start: (wasm: Exports) => T,
): T | undefined {
  const outer = engine.starting;
  engine.starting =
    tenants.length > 1 ? tenants.filter((tenant) => tenant.exported).reverse() : [...tenants];
  try {
    return engine.call(start);
  } finally {
    engine.starting = outer;
    tenants.forEach(dropIfRefused);
  }
}

/** Hands one coroutine to C, where `start` takes the prepared task. */
export function launch<T>(tenant: Tenant, call: Call, start: (wasm: Exports) => T): T | undefined {
  return launchAll(tenant.engine, [tenant], (wasm) => {
    prepare(tenant, call);
    return start(wasm);
  });
}

/** Starts a coroutine that nobody awaits. */
export function start(engine: Engine, call: Call, how: (wasm: Exports) => void): Tenant {
  engine.refuseIfDamaged();
  const tenant = createTenant(engine, call);
  launch(tenant, call, how);
  return tenant;
}

/** What a wait that ended with `status` gets from `child`: its result, or an exception. */
export function receive(child: Tenant, status: number): unknown {
  const handedOver = child.frame?.takeHandedOver();
  if (handedOver) return unwrap(handedOver);
  if (status === FAILED && child.status !== "failed") throw receivedError(child.engine);
  return child.result();
}
