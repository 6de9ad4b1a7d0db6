import { StoppedError } from "../errors.ts";
import { ignoreRejection } from "../values.ts";
import type { Tenant } from "./tenant.ts";

/** How often a stopped generator may yield from a `finally` block before it is abandoned. */
const MAX_TRIES = 1000;

/** Undoes the wait of a generator that was stopped, and runs its `finally` blocks. */
export function close(tenant: Tenant): void {
  const { engine, generator, pending } = tenant;
  tenant.generator = tenant.pending = undefined;
  if (pending) engine.protect(tenant, () => pending.cancel?.());
  if (!generator) return;
  try {
    unwind(tenant, generator);
  } catch (error) {
    if (!(error instanceof StoppedError)) engine.report(error, tenant);
  }
}

// A yield is answered with `return` again, which drops the rest of that block and moves on to the
// next. `next` would finish the block, but could also carry on with the body.
function unwind(tenant: Tenant, generator: Generator): void {
  const complain = (text: string) =>
    tenant.engine.report(new Error(`The ${tenant.label} ${text}`), tenant);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const { done, value } = generator.return(undefined);
    if (done) return;
    ignoreRejection(value);
    if (tries > 0) continue;
    complain(
      "yielded in a finally block after it was stopped, so the rest of that block was dropped. " +
        "To clean up over time, call runner.start there.",
    );
  }
  complain(`was abandoned: it was still yielding after ${MAX_TRIES} tries to stop it`);
}

/** Ends the coroutines of a damaged instance, which C can no longer do. */
export function failAll(tenants: Tenant[], error: Error): void {
  for (const tenant of tenants.reverse()) {
    if (tenant.status !== "running") continue;
    close(tenant);
    tenant.outcome = { failed: true, error };
    tenant.end("failed");
    tenant.engine.protect(tenant, () =>
      tenant.engine.options.onFinished?.(tenant.handle, "failed"),
    );
  }
}
