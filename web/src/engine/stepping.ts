// Runs a generator as the step of a stackless frame.
import { StoppedError } from "../errors.ts";
import { describe, ignoreRejection } from "../values.ts";
import { toWait } from "../waits/yielded.ts";
import { FAILED, NO_KEY, STEP_DONE, STEP_STOPPED, STEP_YIELD, type Step } from "./abi.ts";
import { close } from "./closing.ts";
import type { Engine } from "./engine.ts";
import { attempt, type Pending, type Tenant } from "./tenant.ts";

/**
 * One step, for the frame whose state is at `state`. From one plain `yield` to the next is the case
 * to be fast: it allocates nothing, does not touch the tenant, and makes no test for truthiness.
 */
export function resume(engine: Engine, state: number): Step {
  const key = engine.readKey(state);
  const { tenants } = engine;
  const generator = tenants.plainGenerators[key];
  let step: Step;
  engine.stepping = key;
  try {
    if (generator === undefined) {
      step = continueAfterWait(tenants.withKey(key));
    } else {
      const { done, value } = generator.next();
      if (value === undefined && done === false && engine.isInterrupted === false) {
        engine.stepping = NO_KEY;
        return STEP_YIELD;
      }
      step = follow(tenants.withKey(key), done, value);
    }
  } catch (error) {
    step = fail(tenants.withKey(key), error, false);
  }
  return leaveStep(tenants.withKey(key), step);
}

function leaveStep(tenant: Tenant, step: Step): Step {
  const { engine } = tenant;
  const { isInterrupted } = engine;
  if (isInterrupted) close(tenant);
  engine.refuseIfDamaged();
  engine.stepping = NO_KEY;
  engine.isInterrupted = false;
  engine.tenants.plainGenerators[tenant.key] = tenant.pending ? undefined : tenant.generator;
  return isInterrupted ? STEP_STOPPED : step;
}

/** Hands the generator the outcome of its wait. */
function continueAfterWait(tenant: Tenant): Step {
  const pending = tenant.pending as Pending;
  const again = pending.poll?.();
  if (again !== undefined) return again;

  const generator = tenant.generator as Generator;
  const status = tenant.engine.wasm.fw_step_status();
  tenant.pending = undefined;
  const outcome = attempt(() => pending.finish(status));
  if (tenant.engine.isInterrupted) {
    return outcome.failed ? throwAfterStop(tenant, outcome.error) : STEP_STOPPED;
  }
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
  if (tenant.engine.isInterrupted) {
    ignoreRejection(value);
    return STEP_STOPPED;
  }
  if (done) return succeed(tenant, value);
  if (value === undefined || value === null) return STEP_YIELD;
  try {
    return toWait(value, tenant).begin(tenant);
  } catch (error) {
    if (tenant.engine.isInterrupted) return throwAfterStop(tenant, error);
    return tenant.proceed(() => {
      throw error;
    });
  }
}

/** For an exception in the step of a coroutine that has been stopped, and so cannot fail with it. */
function throwAfterStop(tenant: Tenant, error: unknown): Step {
  tenant.engine.refuseIfDamaged();
  if (!(error instanceof StoppedError)) tenant.engine.report(error, tenant);
  return STEP_STOPPED;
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
  if (engine.isInterrupted) return throwAfterStop(tenant, error);
  if (error instanceof StoppedError) return STEP_STOPPED;
  tenant.outcome = { failed: true, error };
  if (isPassedOn) return engine.wasm.fwjs_pass_on();
  engine.instance.writeText(describe(error));
  return engine.wasm.fwjs_fail();
}
