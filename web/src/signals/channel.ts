// Channels. C keeps the queue and the waiters, but can hold no JavaScript value, so each item stays
// here under a number, its ticket, and the ticket is sent in its place.
import { callSite } from "../base/places.ts";
import { checkNumber, wholeNumbers } from "../base/values.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { SimpleWait, type Wait } from "../coroutines/wait.ts";
import { FAILED, OK, PENDING } from "../engine/abi.ts";
import type { Engine } from "../engine/engine.ts";
import { outOfMemory } from "../engine/instance.ts";
import type { Resource } from "./resource.ts";
import { createSignal, type SignalOptions } from "./signal.ts";

/** What `runner.createChannel` accepts. */
export interface ChannelOptions extends SignalOptions {
  /**
   * How many items it buffers. With 0, the default, a send waits until its item is received. With
   * `Infinity` a send never waits.
   */
  capacity?: number;
}

const TICKET_BYTES = 4;
/** The capacity of a channel in C that has no limit. */
const SIZE_MAX = 2 ** 32 - 1;
const MAX_TICKET = 2 ** 31 - 1;

/**
 * A queue of items of type `T`. Waiters are served in order of arrival, and an item moves only as
 * its waiter runs, so stopping one loses nothing.
 */
export class Channel<T = unknown> {
  readonly #resource: Resource;
  /** The items stay here, and the channel in C carries their tickets. */
  readonly #items = new Map<number, T>();
  /** The tickets that task forms have taken. They stay in `#items`, since C may put them back. */
  readonly #delivered = new Set<number>();
  #lastTicket = 0;
  #isClosed = false;

  /** @internal */
  constructor(engine: Engine, options: ChannelOptions) {
    const capacity =
      options.capacity === Infinity
        ? SIZE_MAX
        : checkNumber("createChannel's capacity", options.capacity ?? 0, wholeNumbers(0));
    this.#resource = createSignal(engine, "channel", options, (wasm) =>
      wasm.fw_channel_create(TICKET_BYTES, capacity),
    );
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Channel";
  }

  /** How many items are buffered. */
  get count(): number {
    return this.#resource.use((wasm, channel) => wasm.fw_channel_count(channel)) ?? 0;
  }

  /** Whether it has been closed. It may still hold items. */
  get isClosed(): boolean {
    return this.#isClosed || !this.#resource.exists;
  }

  /** Sends an item, waiting only if it must. Throws a `ClosedError` if the channel is closed. */
  send(item: T): Wait {
    return new SimpleWait("channel.send", callSite(), (record) => {
      let ticket = 0;
      return this.#resource.wait(
        record,
        (wasm, channel) => {
          ticket = this.#store(item);
          return wasm.fwjs_channel_send(channel, ticket);
        },
        undefined,
        () => this.#delivered.has(ticket) || this.#items.delete(ticket),
      );
    });
  }

  /** Receives an item, waiting only if it must. Throws a `ClosedError` once closed and empty. */
  receive(): Wait<T> {
    return new SimpleWait("channel.receive", callSite(), (record) =>
      this.#resource.wait(
        record,
        (wasm, channel) => wasm.fwjs_channel_receive(channel),
        () => this.#takeFor(record, record.engine.wasm.fwjs_number()),
      ),
    );
  }

  /**
   * Sends an item if that needs no waiting, and returns whether it did. It works outside a
   * coroutine too. Throws a `ClosedError` if the channel is closed.
   */
  trySend(item: T): boolean {
    const ticket = this.#store(item);
    const status = this.#resource.use((wasm, channel) =>
      wasm.fwjs_channel_try_send(channel, ticket),
    );
    if (status === OK) return true;
    this.#items.delete(ticket);
    if (status === PENDING) return false;
    throw status === FAILED ? outOfMemory() : this.#resource.closedError();
  }

  /** Receives an item if there is one to be had now. It works outside a coroutine too. */
  tryReceive(): { value: T } | undefined {
    const ticket = this.#resource.use((wasm, channel) => wasm.fwjs_channel_try_receive(channel));
    return ticket ? { value: this.#take(ticket) } : undefined;
  }

  /** Refuses further sends, waiting ones too. Receivers get what is buffered first. */
  close(): void {
    this.#isClosed = true;
    this.#resource.use((wasm, channel) => wasm.fw_channel_close(channel));
  }

  #store(item: T): number {
    do this.#lastTicket = (this.#lastTicket % MAX_TICKET) + 1;
    while (this.#items.has(this.#lastTicket));
    this.#items.set(this.#lastTicket, item);
    return this.#lastTicket;
  }

  #takeFor(receiver: CoroutineRecord, ticket: number): T {
    if (!receiver.isForm) return this.#take(ticket);
    this.#delivered.add(ticket);
    receiver.onceReceived(() => this.#take(ticket));
    return this.#items.get(ticket) as T;
  }

  #take(ticket: number): T {
    const item = this.#items.get(ticket) as T;
    this.#items.delete(ticket);
    this.#delivered.delete(ticket);
    return item;
  }
}
