// `all`, `race` and `timeout`. Each item becomes a child coroutine, called a branch, and C waits
// for the branches. The results stay in the branches' records, where they are read as the wait
// ends. Only a race's first delay gets no coroutine: C times it inside the race.

import { StoppedError, TimeoutError } from "../base/errors.ts";
import { callSite, type Place } from "../base/places.ts";
import { ignoreRejection } from "../base/subscriptions.ts";
import { ANY_NUMBER, checkNumber, wrongType } from "../base/values.ts";
import { Handle } from "../coroutines/handle.ts";
import { type ActiveWait, type CoroutineRecord, join, receive } from "../coroutines/records.ts";
import { Call, createBranch, launch, launchAll, prepare } from "../coroutines/starting.ts";
import {
  type PlainWait,
  type ResultOf,
  SimpleWait,
  StartingWait,
  type Wait,
  type Yieldable,
} from "../coroutines/wait.ts";
import { FAILED, OK, type Step, TIMEOUT } from "../engine/abi.ts";
import { receivedError } from "../engine/failures.ts";
import { allocated } from "../engine/instance.ts";
import { isDelay } from "./time.ts";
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
  place: Place | undefined,
  items: Yieldable[],
  begin: (record: CoroutineRecord, items: Yieldable[]) => Step,
): Wait<T> {
  if (!items.some((item) => item instanceof StartingWait))
    return new SimpleWait(name, place, (record) => begin(record, items));
  return new StartingWait(name, place, (owner) => {
    const rest = items.map((item) => (item instanceof StartingWait ? item.startFor(owner) : item));
    return combine(name, place, rest, begin);
  });
}

/** A call is its own branch. Any other wait becomes a task form, which does nothing else. */
function toBranch(item: Yieldable, record: CoroutineRecord): Call {
  const wait = toWait(item, record);
  return wait instanceof Call ? wait : new Call(wait, [], wait.place);
}

/** For each item, its child. A race's own delay has none. */
type Children = (CoroutineRecord | undefined)[];

/**
 * Starts a child for each item, puts it in `children`, and has C wait for them. A race keeps its
 * first delay itself.
 */
function startBranches(
  record: CoroutineRecord,
  items: Yieldable[],
  children: Children,
  isRace: boolean,
): Step {
  const { engine, table } = record;
  const count = items.length;
  const ownDelay = isRace ? items.findIndex(isDelay) : -1;
  const calls = items.map((item, index) =>
    index === ownDelay ? undefined : toBranch(item, record),
  );
  for (let index = 0; index < count; index++) {
    const call = calls[index];
    children[index] = call && createBranch(record, call);
  }
  const branches = allocated(engine.wasm.fwjs_branches_create(count));
  return launchAll(table, children, (wasm) => {
    for (let index = 0; index < count; index++) {
      const child = children[index];
      if (child) {
        prepare(child, calls[index] as Call);
        wasm.fwjs_branches_set(branches, count, index);
      } else {
        wasm.fwjs_branches_set_delay(branches, index, (items[index] as PlainWait).amount);
      }
    }
    return isRace ? wasm.fwjs_race(branches, count) : wasm.fwjs_all(branches, count);
  }) as Step;
}

/** The position of the first to have ended among those that `counts`, or -1. */
function firstToEnd(
  records: (CoroutineRecord | undefined)[],
  counts: (record: CoroutineRecord) => boolean,
): number {
  let first = -1;
  let order = Infinity;
  for (const [index, record] of records.entries()) {
    if (!record || !counts(record) || record.endOrder >= order) continue;
    first = index;
    order = record.endOrder;
  }
  return first;
}

function hasFailed(child: CoroutineRecord): boolean {
  return child.frame?.handedOver?.failed ?? child.status === "failed";
}

/** It was stopped, or has failed because what it waited for was. */
function isCutShort(child: CoroutineRecord): boolean {
  return child.status === "stopped" || child.status === "failed";
}

function finishAll(record: CoroutineRecord, children: CoroutineRecord[], status: number): unknown {
  if (status === OK) return children.map((child) => receive(record, child, OK));
  const isCause = status === FAILED ? hasFailed : isCutShort;
  const cause = children[firstToEnd(children, isCause)];
  if (cause) return receive(record, cause, status);
  // A branch could not be started, or its custom frame has swallowed its failure.
  throw status === FAILED ? receivedError(record.engine) : new StoppedError("all was cut short");
}

/**
 * Waits for every item, and gives their results in order. An item is anything that can be yielded.
 * The first to fail ends the rest, and its error is thrown. Handles are never stopped. One whose
 * coroutine is stopped gives `undefined`, unless it is a fork's.
 */
export function all<const Items extends readonly Yieldable[]>(
  items: Items,
): Wait<{ -readonly [Key in keyof Items]: ResultOf<Items[Key]> }> {
  return combine("all", callSite(), checkItems("all", items), (record, branches) => {
    const children = new Array<CoroutineRecord>(branches.length);
    const step = startBranches(record, branches, children, false);
    record.activeWait = { finish: (status) => finishAll(record, children, status) };
    return step;
  });
}

/** A race that is under way. */
class Race implements ActiveWait {
  constructor(
    readonly runners: Children,
    readonly resultOf: typeof receive,
    /** The position of the winner, if that was known from the start. */
    readonly settled?: number,
  ) {}

  finish(status: number, waiter: CoroutineRecord): unknown {
    const index = this.settled ?? waiter.engine.wasm.fwjs_winner();
    if (index < 0) throw receivedError(waiter.engine);
    const winner = this.runners[index];
    return { index, value: winner && this.resultOf(waiter, winner, status) };
  }
}

function joinAny(record: CoroutineRecord, targets: CoroutineRecord[]): Step {
  const { instance, wasm } = record.engine;
  const ids = allocated(wasm.malloc(8 * targets.length));
  instance.writeIds(
    ids,
    targets.map((target) => target.id),
  );
  record.activeWait = new Race(targets, join);
  return wasm.fwjs_join_any(ids, targets.length);
}

/** Begins a race that has handles in it, unless it needs branches. */
function raceHandles(record: CoroutineRecord, items: Yieldable[]): Step | undefined {
  const targets = items.map((item) =>
    toWait(item, record) instanceof Handle ? Handle.awaitedBy(record, item as Handle) : undefined,
  );
  // C has forgotten most of the coroutines that have ended, and so cannot rank them.
  const ended = firstToEnd(
    targets,
    (target) => target.status !== "running" && !target.frame?.isHolding,
  );
  if (ended >= 0) {
    record.activeWait = new Race(targets, join, ended);
    return record.engine.wasm.fwjs_join((targets[ended] as CoroutineRecord).id);
  }
  return targets.every((target) => target !== undefined) ? joinAny(record, targets) : undefined;
}

function beginRace(record: CoroutineRecord, items: Yieldable[]): Step {
  const joined = items.some((item) => item instanceof Handle)
    ? raceHandles(record, items)
    : undefined;
  if (joined !== undefined) return joined;
  const children: Children = new Array(items.length);
  const step = startBranches(record, items, children, true);
  record.activeWait = new Race(children, receive);
  return step;
}

/**
 * Waits for the first item to end, and gives `{ index, value }` or throws its error. The losers are
 * stopped there and then, except for handles. Of handles that have ended, the earliest wins. A
 * handle whose coroutine is stopped wins with `undefined`, unless it is a fork's. The first
 * `waitForSeconds` of more than 0 is part of the race, so hooks and `count` do not see it.
 */
export function race<const Items extends readonly Yieldable[]>(
  items: Items,
): Wait<RaceResult<Items>> {
  const list = checkItems("race", items);
  if (list.length === 0) throw new RangeError("race: the list is empty, so nothing could win");
  return combine("race", callSite(), list, beginRace);
}

/**
 * Waits for `item` and gives its result, unless `seconds` pass first: then it stops the item and
 * throws a `TimeoutError`. A handle is not stopped.
 */
export function timeout<Item extends Yieldable>(seconds: number, item: Item): Wait<ResultOf<Item>> {
  checkNumber("timeout", seconds, ANY_NUMBER);
  ignoreRejection(item);
  return combine("timeout", callSite(), [item], (record, [branch]) => {
    const call = toBranch(branch, record);
    const child = createBranch(record, call);
    record.activeWait = {
      finish(status) {
        if (status !== TIMEOUT) return receive(record, child, status);
        throw new TimeoutError(`"${child.name}" timed out after ${seconds} s`);
      },
    };
    return launch(child, call, (wasm, key, name) => wasm.fwjs_timeout(key, name, seconds)) as Step;
  });
}
