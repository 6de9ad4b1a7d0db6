// Closes the JavaScript side of a stopped coroutine: undoes its wait, and runs its generator's
// `finally` blocks. What they throw or yield is reported, since nobody is left to receive it.
import { StoppedError } from "../base/errors.ts";
import { ignoreRejection } from "../base/subscriptions.ts";
import type { CoroutineRecord } from "./records.ts";

/** How often a stopped generator may yield from a `finally` block before it is abandoned. */
const MAX_TRIES = 1000;

/** Undoes the wait of a generator that was stopped, and runs its `finally` blocks. */
export function close(record: CoroutineRecord): void {
  const { table, generator, activeWait } = record;
  record.generator = record.activeWait = undefined;
  if (activeWait) table.protect(record, () => activeWait.cancel?.());
  if (!generator) return;
  try {
    unwind(record, generator);
  } catch (error) {
    if (!(error instanceof StoppedError)) record.report(error);
  }
}

// A yield is answered with `return` again, which drops the rest of that block and moves on to the
// next. `next` would finish the block, but could also carry on with the body.
function unwind(record: CoroutineRecord, generator: Generator): void {
  const complain = (text: string) => record.report(new Error(`The ${record.label} ${text}`));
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
