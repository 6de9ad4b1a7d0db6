// Runs a generator as the step of a stackless frame.
import { StoppedError } from "../errors.ts";
import { describe, ignoreRejection } from "../values.ts";
import { toWait } from "../waits/yielded.ts";
import { FAILED, NO_KEY, STEP_DONE, STEP_STOPPED, STEP_YIELD, type Step } from "./abi.ts";
import { close } from "./closing.ts";
import type { Engine } from "./engine.ts";
import { attempt, type Pending, type Tenant } from "./tenant.ts";

/**
 * One step, for the frame whose state is at `state`. A plain `yield` is the case to be fast: it
 * allocates nothing, and compares with `true` because a test for truthiness is measurably slower.
 */
export function resume(engine: Engine, state: number): Step {
  const key = engine.readKey(state);
  const tenant = engine.tenants.withKey(key);
  let step = STEP_YIELD;
  engine.stepping = key;
  try {
    if (tenant.pending === undefined) {
      const { done, value } = (tenant.generator as Generator).next();
      if (value !== undefined || done === true) step = follow(tenant, done, value);
    } else {
      step = continueAfter(tenant, tenant.pending);
    }
  } catch (error) {
    step = fail(tenant, error, false);
  }
  engine.stepping = NO_KEY;
  return tenant.interrupted === true ? closeInterrupted(tenant) : step;
}

function closeInterrupted(tenant: Tenant): Step {
  tenant.engine.refuseIfDamaged();
  close(tenant);
  return STEP_STOPPED;
}

/** Hands the generator the outcome of its wait. */
function continueAfter(tenant: Tenant, pending: Pending): Step {
  const again = pending.poll?.();
  if (again !== undefined) return again;

  const generator = tenant.generator as Generator;
  const status = tenant.engine.wasm.fw_step_status();
  tenant.pending = undefined;
  const outcome = attempt(() => pending.finish(status));
  if (tenant.interrupted) return STEP_STOPPED;
  try {
    const { done, value } = outcome.failed
      ? generator.throw(outcome.error)
      : generator.next(outcome.value);
    return follow(tenant, done, value);
  } catch (error) {
    return fail(tenant, error, status === FAILED && outcome.failed && outcome.error === error);
  }
}

/** Acts on what the generator has yielded or returned. */
function follow(tenant: Tenant, done: boolean | undefined, value: unknown): Step {
  if (tenant.interrupted) {
    ignoreRejection(value);
    return STEP_STOPPED;
  }
  if (done) return succeed(tenant, value);
  if (value === undefined || value === null) return STEP_YIELD;
  try {
    return toWait(value, tenant).begin(tenant);
  } catch (error) {
    return tenant.proceed(() => {
      throw error;
    });
  }
}

function succeed(tenant: Tenant, value: unknown): Step {
  tenant.generator = undefined;
  tenant.outcome = { failed: false, value };
  tenant.frame?.store(tenant.outcome);
  return tenant.returnsToC ? tenant.engine.wasm.fwjs_return(Number(value)) : STEP_DONE;
}

/** `isPassedOn`: the error is the one just received, so its chain of names goes on growing. */
function fail(tenant: Tenant, error: unknown, isPassedOn: boolean): Step {
  const { engine } = tenant;
  engine.refuseIfDamaged();
  tenant.generator = undefined;
  if (error instanceof StoppedError) return STEP_STOPPED;
  if (tenant.interrupted) {
    engine.report(error, tenant);
    return STEP_STOPPED;
  }
  tenant.outcome = { failed: true, error };
  if (isPassedOn) return engine.wasm.fwjs_pass_on();
  engine.instance.writeText(describe(error));
  return engine.wasm.fwjs_fail();
}
