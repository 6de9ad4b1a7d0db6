// A search box that waits for a pause in the typing, and cancels a request that is out of date.
import {
  type Coroutine,
  type Handle,
  spawn,
  TimeoutError,
  timeout,
  waitForEvent,
  waitForPromise,
  waitForSeconds,
} from "framewise";

export interface SearchBox {
  input: EventTarget & { value: string };
  show(status: string, results?: string[]): void;
}

export type Search = (query: string, signal: AbortSignal) => Promise<string[]>;

const PAUSE_SECONDS = 0.3;
const PATIENCE_SECONDS = 5;

function* lookUp(box: SearchBox, search: Search, query: string): Coroutine {
  yield waitForSeconds(PAUSE_SECONDS);
  box.show("Searching…");
  try {
    const request = waitForPromise((signal) => search(query, signal));
    const results = yield* timeout(PATIENCE_SECONDS, request);
    box.show(`${results.length} found`, results);
  } catch (error) {
    box.show(error instanceof TimeoutError ? "No answer" : "The search failed");
  }
}

/** Serves the box until it is stopped, which also cancels the request under way. */
export function* searchAsYouType(box: SearchBox, search: Search): Coroutine<never> {
  let latest: Handle | undefined;
  for (;;) {
    yield waitForEvent(box.input, "input");
    // Whether it is still pausing or already fetching, this is all that it takes to cancel it.
    latest?.stop();
    const query = box.input.value.trim();
    if (query) latest = yield* spawn(lookUp, box, search, query);
    else box.show("");
  }
}
