// From what a user asks to start to a coroutine in the runner. `toCall` checks the request,
// `createRecord` makes the generator and its record, `prepare` leaves a task in C, and `launch`
// makes the call that starts it. C then tells of the start through a callback, which gives the record
// its slot.
import { nameOfGenerator, type Place } from "../base/places.ts";
import { ignoreRejection } from "../base/subscriptions.ts";
import {
  describe,
  hasNativeNext,
  isAsync,
  isGenerator,
  isGeneratorFunction,
  isMethod,
  isThenable,
  wrongType,
} from "../base/values.ts";
import { NO_KEY, type Step } from "../engine/abi.ts";
import type { Exports } from "../engine/binding.ts";
import { findExport } from "../engine/c-coroutines.ts";
import { claim } from "./claims.ts";
import { close } from "./closing.ts";
import { CustomFrame, type FrameType } from "./frame.ts";
import { Handle, handleOf } from "./handle.ts";
import { ANONYMOUS, nameOfFunction } from "./names.ts";
import { CoroutineRecord, type RecordTable } from "./records.ts";
import { type Coroutine, Wait } from "./wait.ts";

/** A call to C that starts the task that `key` and `name` stand for: see `fwjs_task`. */
export type Starter<T = void> = (wasm: Exports, key: number, name: number) => T;

const awaitChild: Starter<Step> = (wasm, key, name) => wasm.fwjs_await(key, name);

interface Modifiers {
  readonly name?: string;
  readonly eager?: boolean;
  readonly frameType?: FrameType<unknown, unknown>;
}

const NO_MODIFIERS: Modifiers = {};

/** JavaScript's `fw_task`: a call that has not been made. Yielded, it is awaited as a child. */
export class Call<T = unknown> extends Wait<T> {
  // Declared only, since a field that begins as undefined is slower to fill.
  /** A function, a generator, a wait, or the name of a C coroutine. */
  declare readonly source: unknown;
  declare readonly args: readonly unknown[];
  declare readonly place: Place | undefined;
  declare readonly modifiers: Modifiers;
  /** What `source` is a method of. */
  declare readonly object: object | undefined;

  constructor(
    source: unknown,
    args: readonly unknown[],
    place: Place | undefined,
    modifiers = NO_MODIFIERS,
    object?: object,
  ) {
    super();
    this.source = source;
    this.args = args;
    this.place = place;
    this.modifiers = modifiers;
    this.object = object;
  }

  get name(): string {
    const { source, modifiers } = this;
    if (modifiers.name !== undefined) return modifiers.name;
    if (typeof source === "string") return source;
    return source instanceof Wait ? source.name : nameOfFunction(source, this.object);
  }

  begin(record: CoroutineRecord): Step {
    const child = createBranch(record, this);
    record.activeWait = child;
    return launch(child, this, awaitChild) as Step;
  }
}

function notStartable(subject: string, value: unknown): TypeError {
  const what = `${subject} ${describe(value)}`;
  if (!isAsync(value) && !isThenable(value)) {
    return new TypeError(`${what}. Pass a generator function, as in: function* () { yield; }`);
  }
  const why = typeof value === "function" ? ", which is async" : "";
  return new TypeError(`${what}${why}. Write function* for async function, and yield for await.`);
}

function toMethodCall<T>(
  caller: string,
  place: Place | undefined,
  pair: unknown[],
  args: readonly unknown[],
): Call<T> {
  if (!isMethod(pair)) {
    throw wrongType(caller, "an object and its method, such as [this, this.live]", pair);
  }
  if (isAsync(pair[1])) throw notStartable(`${caller} cannot start`, pair[1]);
  return new Call(pair[1], args, place, NO_MODIFIERS, pair[0]);
}

/** Checks the arguments of any of the ways to start. */
export function toCall<T>(
  caller: string,
  place: Place | undefined,
  source: unknown,
  args: readonly unknown[] = [],
): Call<T> {
  if (isGeneratorFunction(source)) return new Call(source, args, place);
  if (Array.isArray(source)) return toMethodCall(caller, place, source, args);
  const takesArguments = typeof source === "function" || typeof source === "string";
  if (takesArguments ? isAsync(source) : !(source instanceof Wait || isGenerator(source))) {
    throw notStartable(`${caller} cannot start`, source);
  }
  if (!takesArguments && args.length > 0) {
    throw new TypeError(
      `${caller}: arguments go with a function, and this one has been called already`,
    );
  }
  return source instanceof Call ? source : new Call(source, args, place);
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
function createRecord(table: RecordTable, call: Call, mayBeForm: boolean): CoroutineRecord {
  const { source, object } = call;
  const isPlain = typeof source === "function" && call.modifiers === NO_MODIFIERS;
  const name = isPlain ? table.names.ofGeneratorFunction(source, object) : undefined;
  if (name === undefined) return createInFull(table, call, mayBeForm);
  const generator = (source as () => Generator).apply(object, call.args as []);
  const record = new CoroutineRecord(table, name.text, generator, call.place);
  record.plainName = name.pointer;
  name.isNative ??= hasNativeNext(generator);
  record.isNative = name.isNative;
  return record;
}

function createInFull(table: RecordTable, call: Call, mayBeForm: boolean): CoroutineRecord {
  const { engine } = table;
  const { source, args, place, modifiers } = call;
  let { name } = call;
  if (table.hasTrails && name === ANONYMOUS && isGenerator(source))
    name = nameOfGenerator(source) || name;
  if (typeof source === "string") {
    const record = new CoroutineRecord(table, name, undefined, place);
    if (engine.isAlive) record.cExport = findExport(engine, source, args);
    return record;
  }
  const body = typeof source === "function" ? source.apply(call.object, args) : source;
  // What a generator function returns is a generator, and nobody else's.
  const isNew = isGeneratorFunction(source);
  const generator = isNew ? body : toGenerator(body, name);
  const record = new CoroutineRecord(table, name, generator, place);
  record.isNative = hasNativeNext(generator);
  if (modifiers.frameType) record.frame = new CustomFrame(record, modifiers.frameType);
  record.isForm = mayBeForm && !isNew && body instanceof Wait;
  return record;
}

/** `createRecord` for a child whose outcome goes to `waiter`, and to nobody else. */
export function createBranch(waiter: CoroutineRecord, call: Call): CoroutineRecord {
  const { source, modifiers } = call;
  // Through a branch, waiting for oneself would go unnoticed and never end, so this checks it.
  const isHandle = typeof source === "object" && source instanceof Handle;
  const target = isHandle ? Handle.awaitedBy(waiter, source) : undefined;
  // C has forgotten most of the coroutines that have ended, so a generator fetches their outcomes.
  if (target?.status !== "running" || modifiers.frameType) {
    const child = createRecord(waiter.table, call, true);
    child.owner = waiter;
    return child;
  }
  const record = new CoroutineRecord(waiter.table, call.name, undefined, call.place);
  record.joins = target;
  record.isForm = true;
  return record;
}

/** Inside a launch: leaves the `fw_task` in C, for the next start, await or branch to take. */
export function prepare(record: CoroutineRecord, { args, modifiers }: Call): void {
  const { table, cExport, joins } = record;
  const { instance } = record.engine;
  const wasm = instance.exports;
  // A name that was given may be a new one each time.
  const name =
    modifiers.name === undefined
      ? record.plainName || instance.writeName(record.name)
      : instance.writeText(record.name);
  if (cExport === 0) table.assignKey(record);
  table.preparedKey = record.key;
  if (cExport !== 0) {
    for (const [index, value] of args.entries()) wasm.fwjs_set_argument(index, value as number);
    wasm.fwjs_prepare_export(cExport, name);
  } else if (joins) {
    wasm.fwjs_prepare_join(record.key, name, joins.id);
  } else {
    const type = record.frame?.typePointer ?? 0;
    const eager = modifiers.eager ? 1 : 0;
    wasm.fwjs_prepare_generator(record.key, name, type, eager, record.isForm ? 1 : 0);
  }
}

/** Ends a coroutine that the runner did not take. */
function dropIfRefused(record: CoroutineRecord): void {
  if (record.generation !== 0) return;
  record.table.remove(record);
  close(record);
  if (record.status === "running") record.end("stopped");
}

/** Makes the call to C that starts `records`, in their order. */
export function launchAll<T>(
  table: RecordTable,
  records: (CoroutineRecord | undefined)[],
  start: (wasm: Exports) => T,
): T | undefined {
  const outer = table.starting;
  table.starting = records.filter((record) => record?.cExport).reverse() as CoroutineRecord[];
  try {
    return table.engine.call(start);
  } finally {
    table.starting = outer;
    for (const record of records) if (record) dropIfRefused(record);
  }
}

/** Hands one coroutine to C. A plain one takes a single call. */
export function launch<T>(record: CoroutineRecord, call: Call, start: Starter<T>): T | undefined {
  if (record.plainName === 0) return launchInFull(record, call, start);
  const { table } = record;
  table.assignKey(record);
  table.preparedKey = record.key;
  try {
    return record.engine.call(start, record.key, record.plainName);
  } finally {
    dropIfRefused(record);
  }
}

function launchInFull<T>(record: CoroutineRecord, call: Call, start: Starter<T>): T | undefined {
  const work = (wasm: Exports) => {
    prepare(record, call);
    return start(wasm, NO_KEY, 0);
  };
  if (record.cExport !== 0) return launchAll(record.table, [record], work);
  try {
    return record.engine.call(work);
  } finally {
    dropIfRefused(record);
  }
}

/** Starts a coroutine that nobody awaits. Only a spawn or a fork has an `owner`. */
export function start(
  table: RecordTable,
  call: Call,
  how: Starter,
  owner?: CoroutineRecord,
  isFork = false,
): Handle {
  table.engine.refuseIfDamaged();
  const record = createRecord(table, call, isFork);
  record.owner = owner;
  record.isFork = isFork;
  launch(record, call, how);
  return handleOf(record);
}
