/**
 * Calls `work` for each item, in order and at most `limit` at a time. Returns what each call gave.
 * @template Item, Result
 * @param {Item[]} items
 * @param {number} limit
 * @param {(item: Item) => Promise<Result>} work
 */
export async function mapAtOnce(items, limit, work) {
  /** @type {Result[]} */
  const results = [];
  // The workers share one iterator, so each item goes to whichever is free.
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: limit }, worker));
  return results;
}
