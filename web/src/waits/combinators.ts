import { FAILED, OK, type Step, TIMEOUT } from "../engine/abi.ts";
import { receivedError } from "../engine/failures.ts";
import { allocated } from "../engine/instance.ts";
import { Call, createTenant, launch, launchAll, prepare, receive } from "../engine/starting.ts";
import type { Tenant } from "../engine/tenant.ts";
import { StoppedError, TimeoutError } from "../errors.ts";
import { Handle } from "../handle.ts";
import { ANY_NUMBER, checkNumber, ignoreRejection, wrongType } from "../values.ts";
import { type ResultOf, SimpleWait, StartingWait, type Wait, type Yieldable } from "../wait.ts";
import { toWait } from "./yielded.ts";

/** What `race` gives. Testing `index` narrows the type of `value`. */
export type RaceResult<Items extends readonly unknown[]> = {
  [Key in keyof Items]: {
    /** The winner's position in the list. */
    index: Key extends `${infer Index extends number}` ? Index : number;
    /** Its result. */
    value: ResultOf<Items[Key]>;
  };
}[number];

function checkItems(call: string, items: readonly Yieldable[]): Yieldable[] {
  if (!Array.isArray(items)) throw wrongType(call, `an array, as in ${call}([a, b])`, items);
  // A loser may be stopped before it has begun to listen to its promise.
  items.forEach(ignoreRejection);
  return [...items];
}

/** The wait for `items`. Spawns and forks are started first, or they would end with their branch. */
function combine<T>(
  name: string,
  items: Yieldable[],
  begin: (tenant: Tenant, items: Yieldable[]) => Step,
): Wait<T> {
  const over = (branches: Yieldable[]) =>
    new SimpleWait<T>(name, (tenant) => begin(tenant, branches));
  if (!items.some((item) => item instanceof StartingWait)) return over(items);
  return new StartingWait(name, (owner) =>
    over(items.map((item) => (item instanceof StartingWait ? item.startFor(owner) : item))),
  );
}

/** A call is its own branch. Any other wait gets a coroutine that does nothing else. */
function toBranch(item: Yieldable, tenant: Tenant): Call {
  const wait = toWait(item, tenant);
  // Through a branch, waiting for oneself would go unnoticed and never end.
  if (wait instanceof Handle) Handle.awaitedBy(tenant, wait);
  return wait instanceof Call ? wait : new Call(wait, []);
}

/** Starts a child for each item, and has C wait for them. */
function startBranches(tenant: Tenant, items: Yieldable[], how: "fwjs_all" | "fwjs_race") {
  const { engine } = tenant;
  const calls = items.map((item) => toBranch(item, tenant));
  const children = calls.map((call) => createTenant(engine, call));
  const branches = allocated(engine.wasm.fwjs_branches_create(calls.length));
  const step = launchAll(engine, children, (wasm) => {
    for (const [index, child] of children.entries()) {
      prepare(child, calls[index]);
      wasm.fwjs_branches_set(branches, calls.length, index);
    }
    return wasm[how](branches, calls.length);
  }) as Step;
  return { step, children };
}

/** The position of the first to have ended among those that `counts`, or -1. */
function firstToEnd(tenants: (Tenant | undefined)[], counts: (tenant: Tenant) => boolean): number {
  let first = -1;
  let order = Infinity;
  for (const [index, tenant] of tenants.entries()) {
    if (!tenant || !counts(tenant) || tenant.endOrder >= order) continue;
    first = index;
    order = tenant.endOrder;
  }
  return first;
}

function hasFailed(child: Tenant): boolean {
  return child.frame?.handedOver?.failed ?? child.status === "failed";
}

function finishAll(tenant: Tenant, children: Tenant[], status: number): unknown {
  if (status === OK) return children.map((child) => receive(child, OK));
  const isCause = status === FAILED ? hasFailed : (child: Tenant) => child.status === "stopped";
  const cause = children[firstToEnd(children, isCause)];
  if (cause) return receive(cause, status);
  // A branch could not be started, or its custom frame has swallowed its failure.
  throw status === FAILED ? receivedError(tenant.engine) : new StoppedError("all was cut short");
}

/**
 * Waits for every item, and gives their results in order. An item is anything that can be yielded.
 * The first to fail or be stopped ends the rest, and is thrown. Handles are never stopped.
 */
export function all<const Items extends readonly Yieldable[]>(
  items: Items,
): Wait<{ -readonly [Key in keyof Items]: ResultOf<Items[Key]> }> {
  return combine("all", checkItems("all", items), (tenant, branches) => {
    const { step, children } = startBranches(tenant, branches, "fwjs_all");
    tenant.pending = { finish: (status) => finishAll(tenant, children, status) };
    return step;
  });
}

function expectWinner(
  tenant: Tenant,
  runners: Tenant[],
  winner = () => tenant.engine.wasm.fwjs_winner(),
): void {
  tenant.pending = {
    finish(status) {
      const index = winner();
      if (!runners[index]) throw receivedError(tenant.engine);
      return { index, value: receive(runners[index], status) };
    },
  };
}

function joinAny(tenant: Tenant, targets: Tenant[]): Step {
  const { instance, wasm } = tenant.engine;
  const ids = allocated(wasm.malloc(8 * targets.length));
  instance.writeIds(
    ids,
    targets.map((target) => target.id),
  );
  expectWinner(tenant, targets);
  return wasm.fwjs_join_any(ids, targets.length);
}

/**
 * A handle's branch hears of its end only after all that is already due in that update. The other
 * branches are held back meanwhile, so that none of them overtakes it.
 */
function decideAtEndOfHandles(targets: (Tenant | undefined)[], children: Tenant[]): void {
  let isDecided = false;
  for (const [index, target] of targets.entries()) {
    const branch = children[index];
    // A custom frame decides for itself when its end counts.
    if (!target || target.frame || branch.status !== "running") continue;
    const decide = () => {
      if (isDecided) return;
      isDecided = true;
      for (const child of children) if (child !== branch) child.handle.pause();
    };
    target.whenEnded(decide);
    branch.whenEnded(() => target.onEnd?.delete(decide));
  }
}

function beginRace(tenant: Tenant, items: Yieldable[]): Step {
  const targets = items.map((item) =>
    toWait(item, tenant) instanceof Handle ? Handle.awaitedBy(tenant, item as Handle) : undefined,
  );
  // C has forgotten most of the coroutines that have ended, and so cannot rank them.
  const ended = firstToEnd(
    targets,
    (target) => target.status !== "running" && !target.frame?.isHolding,
  );
  if (ended >= 0) {
    expectWinner(tenant, targets as Tenant[], () => ended);
    return tenant.engine.wasm.fwjs_join((targets[ended] as Tenant).id);
  }
  if (targets.every((target) => target !== undefined)) return joinAny(tenant, targets);
  const { step, children } = startBranches(tenant, items, "fwjs_race");
  decideAtEndOfHandles(targets, children);
  expectWinner(tenant, children);
  return step;
}

/**
 * Waits for the first item to end, and gives `{ index, value }` or throws its error. The losers are
 * stopped there and then, except for handles. Of handles that have ended, the earliest wins.
 */
export function race<const Items extends readonly Yieldable[]>(
  items: Items,
): Wait<RaceResult<Items>> {
  const list = checkItems("race", items);
  if (list.length === 0) throw new RangeError("race: the list is empty, so nothing could win");
  return combine("race", list, beginRace);
}

/**
 * Waits for `item` and gives its result, unless `seconds` pass first: then it stops the item and
 * throws a `TimeoutError`. A handle is not stopped.
 */
export function timeout<Item extends Yieldable>(seconds: number, item: Item): Wait<ResultOf<Item>> {
  checkNumber("timeout", seconds, ANY_NUMBER);
  ignoreRejection(item);
  return combine("timeout", [item], (tenant, [branch]) => {
    const call = toBranch(branch, tenant);
    const child = createTenant(tenant.engine, call);
    tenant.pending = {
      finish(status) {
        if (status !== TIMEOUT) return receive(child, status);
        // A handle may have its result before its branch has had the turn to fetch it.
        const target = branch instanceof Handle && Handle.awaitedBy(tenant, branch);
        if (target && target.status === "done" && !target.frame) return target.result();
        throw new TimeoutError(`"${child.name}" timed out after ${seconds} s`);
      },
    };
    return launch(child, call, (wasm) => wasm.fwjs_timeout(seconds)) as Step;
  });
}
