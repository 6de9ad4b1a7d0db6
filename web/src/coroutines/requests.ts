// What a coroutine has begun by `waitForPromise`. A promise may settle long before its work is over:
// `fetch` gives a response, whose body has yet to arrive. So the request's signal stays with the
// coroutine, is aborted if that is stopped or fails, and passes to its owner if it returns.
import { isObject } from "../base/values.ts";

/** A request lasts for as long as anybody can still use its result. */
interface Request {
  readonly controller: AbortController;
  readonly result: WeakRef<object>;
}

/** What this file needs of a coroutine's record. */
interface Holder {
  readonly status: string;
  readonly owner: Holder | undefined;
  requests: Requests | undefined;
}

export class Requests {
  #list: Request[] = [];
  #pruneAt = 8;

  /** Keeps the controller of a request whose promise has given `result` to a coroutine. */
  static keep(holder: Holder, controller: AbortController, result: unknown): void {
    if (isObject(result)) Requests.#give(holder, [{ controller, result: new WeakRef(result) }]);
  }

  static #give(holder: Holder, added: Request[]): void {
    holder.requests ??= new Requests();
    const self = holder.requests;
    // Only earlier ones are dropped: the body of the latest may be all that is still being read.
    if (self.#list.length >= self.#pruneAt) {
      self.#list = self.#list.filter(({ result }) => result.deref());
      self.#pruneAt = 8 + 2 * self.#list.length;
    }
    for (const request of added) self.#list.push(request);
  }

  /** For the coroutine that holds them, which has just ended. */
  end({ status, owner }: Holder): void {
    if (status !== "done") for (const { controller } of this.#list) controller.abort();
    else if (owner?.status === "running") Requests.#give(owner, this.#list);
  }
}
