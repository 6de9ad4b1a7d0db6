// `listen`: a subscription that feeds a channel for as long as one coroutine lives, so that no event
// is lost between two of its turns.

import type {
  EventName,
  EventOf,
  EventSource,
  SourceWith,
  StatedSource,
} from "../base/event-types.ts";
import { callSite } from "../base/places.ts";
import { checkEventSource, onEvent } from "../base/subscriptions.ts";
import { checkFunction, checkOptionNames, checkString } from "../base/values.ts";
import { handleOf } from "../coroutines/handle.ts";
import type { CoroutineRecord } from "../coroutines/records.ts";
import { SimpleWait, StartingWait, type Wait } from "../coroutines/wait.ts";
import { Channel } from "./channel.ts";

/** What `listen` accepts. */
export interface ListenOptions<T> {
  /**
   * Says which events to keep. It is called during the dispatch, in time for `preventDefault`. What
   * it throws goes to `onError`.
   */
  filter?: (event: T) => unknown;
}

function openChannel(
  owner: CoroutineRecord,
  source: EventSource,
  type: string,
  { filter }: ListenOptions<unknown>,
): Channel {
  const channel = new Channel(owner.engine, { capacity: Infinity, name: type });
  const handle = handleOf(owner);
  const offer = (event: unknown) => {
    if (channel.isClosed || handle.isPaused || (filter && !filter(event))) return;
    // The filter may have ended the owner.
    if (!channel.isClosed) channel.trySend(event);
  };
  const unsubscribe = onEvent(source, type, (event) =>
    owner.table.protect(owner, () => offer(event)),
  );
  const end = () => {
    channel.close();
    owner.table.protect(owner, unsubscribe);
  };
  if (owner.status === "running") owner.whenEnded(end);
  else end();
  return channel;
}

/**
 * Gives, at once, a channel of every event of that type from an `EventTarget` or an emitter. It is
 * closed when the caller ends. Events that come while the caller is paused are dropped.
 *
 *     const keys = yield* listen(window, "keydown", { filter: (event) => !event.repeat });
 *     for (;;) press((yield* keys.receive()).key);
 */
export function listen<Source extends EventSource, Type extends EventName<Source>>(
  source: SourceWith<Source>,
  type: Type,
  options?: ListenOptions<EventOf<Source, Type>>,
): Wait<Channel<EventOf<Source, Type>>>;
/** For a source that does not declare its events: `listen<Hit>(source, "hit")`. */
export function listen<T = never>(
  source: StatedSource<NoInfer<T>>,
  type: string,
  options?: ListenOptions<NoInfer<T>>,
): Wait<Channel<NoInfer<T>>>;
export function listen(
  source: unknown,
  type: string,
  options: ListenOptions<unknown> = {},
): Wait<Channel> {
  checkEventSource("listen", source);
  checkString("listen's type", type);
  checkOptionNames("listen", options, ["filter"]);
  if (options.filter !== undefined) checkFunction("listen's filter", options.filter);
  return new StartingWait("listen", callSite(), (owner) => {
    const channel = openChannel(owner, source, type, options);
    return new SimpleWait("listen", undefined, (record) => record.proceed(() => channel));
  });
}
