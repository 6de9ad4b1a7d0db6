// The functions that C imports. Every exception from a user's callback is caught on this side.
import type { CustomFrame } from "../frame.ts";
import { FAILED, type Imports, NO_KEY, OK, STATUS_NAMES } from "./abi.ts";
import { close } from "./closing.ts";
import type { Engine } from "./engine.ts";
import { type Failure, readFailure } from "./failures.ts";
import { calledFromC, exportedResult } from "./interop.ts";
import { resume } from "./stepping.ts";
import { type Outcome, Tenant } from "./tenant.ts";

export function createImports(engine: Engine): Imports {
  const { tenants, options } = engine;
  const frameOf = (key: number) => tenants.withKey(key).frame as CustomFrame;
  return {
    fwjs_on_resume: (state) => resume(engine, state),
    fwjs_on_test: (key) => tenants.withKey(key).pending?.test?.() ?? true,
    fwjs_on_cleanup: (key) => cleanUp(tenants.withKey(key)),
    fwjs_on_destroy(key) {
      const tenant = tenants.withKey(key);
      tenant.frame?.destroy();
      tenants.remove(tenant);
    },
    fwjs_on_call: (name, numbers, count) => calledFromC(engine, name, numbers, count).key,

    fwjs_on_initial_suspend(key, index, generation) {
      tenants.seat(tenants.withKey(key), index, generation);
      return frameOf(key).initialSuspend();
    },
    fwjs_on_failure: (key, error) =>
      frameOf(key).store(outcomeOf(tenants.withKey(key), readFailure(engine, error))),
    fwjs_on_get: (key) => frameOf(key).get(),
    fwjs_on_final_suspend: (key) => frameOf(key).finalSuspend(),

    fwjs_on_started(key, index, generation, parentIndex) {
      const tenant = key === NO_KEY ? tenantOfC(engine) : tenants.withKey(key);
      tenants.seat(tenant, index, generation);
      started(tenant, parentIndex < 0 ? undefined : tenants.inSlot(parentIndex));
    },
    fwjs_on_finished: (index, status, error) =>
      finished(tenants.inSlot(index) as Tenant, status, error),
    fwjs_on_unhandled: (id, error) => unhandled(engine, id, readFailure(engine, error)),
    fwjs_on_warning(id, pointer) {
      const tenant = tenants.withId(id);
      const message = engine.instance.readText(pointer).replace("max_wakes", "maxWakes");
      if (!options.onWarning) console.warn(`framewise: ${message}`);
      engine.protect(tenant, () => options.onWarning?.(message, tenant?.handle ?? null));
    },
    fwjs_on_misuse: (message) =>
      engine.report(new Error(engine.instance.readText(message)), engine.current),
    fwjs_on_report: () => engine.reports.pop()?.(),
    fwjs_on_now: () =>
      (engine.protect(undefined, () => options.now?.()) ?? performance.now()) / 1000,
  };
}

function cleanUp(tenant: Tenant): void {
  const { engine } = tenant;
  if (tenant.key === engine.stepping) engine.isInterrupted = true;
  else close(tenant);
}

/** The record for a C coroutine that has just started. Its name is in the text buffer. */
function tenantOfC(engine: Engine): Tenant {
  const { starting, instance } = engine;
  const name = instance.readText(instance.exports.fwjs_text());
  const next = starting.at(-1);
  // Between two branches, a hook may have caused C to start one of its own.
  if (next?.exported && next.name.startsWith(name)) return starting.pop() as Tenant;
  return new Tenant(engine, name);
}

function started(tenant: Tenant, parent: Tenant | undefined): void {
  const { engine } = tenant;
  if (parent?.key === NO_KEY) tenant.carrier = parent;
  engine.listener?.started();
  if (!engine.options.onStarted) return;
  engine.protect(tenant, () => engine.options.onStarted?.(tenant.handle, parent?.handle ?? null));
}

/** The exception that a failure stands for: the original one, if JavaScript threw it. */
function outcomeOf(tenant: Tenant, failure: Failure): Outcome {
  const { carried } = tenant;
  if (carried?.origin === failure.origin) tenant.outcome ??= carried.outcome;
  tenant.outcome ??= { failed: true, error: failure.toError() };
  return tenant.outcome;
}

function finished(tenant: Tenant, status: number, error: number): void {
  const { engine } = tenant;
  if (tenant.generator) cleanUp(tenant);
  if (status === OK && tenant.exported) tenant.outcome = exportedResult(tenant);
  if (status === FAILED) {
    const failure = readFailure(engine, error);
    const outcome = outcomeOf(tenant, failure);
    if (tenant.carrier) tenant.carrier.carried = { origin: failure.origin, outcome };
  }
  const name = STATUS_NAMES[status] as "done" | "failed" | "stopped";
  tenant.end(name);
  engine.listener?.finished(tenant);
  if (!engine.options.onFinished) return;
  engine.protect(tenant, () => engine.options.onFinished?.(tenant.handle, name));
}

function unhandled(engine: Engine, id: bigint, failure: Failure): void {
  // No id means a start that could not be served.
  const tenant = id ? engine.tenants.withId(id) : refusedStart(engine);
  if (tenant?.isReceived) return;
  const outcome = tenant && outcomeOf(tenant, failure);
  if (!id) tenant?.end("failed");
  engine.report(outcome?.failed ? outcome.error : failure.toError(), tenant, failure.chain);
}

function refusedStart({ starting }: Engine): Tenant | undefined {
  return starting.at(-1)?.generation === 0 ? starting.pop() : undefined;
}
