// The compiler's files are stored gzipped, to fit static hosts' size limits, and kept in the Cache
// API, since a host that sets no headers cannot be relied on to have them cached.

/** One file of the compiler. Its URL changes with its content. */
export interface Part {
  url: string;
  /** As stored. */
  bytes: number;
}

/** Two copies of the site on one origin must not drop each other's compiler. */
const CACHE_NAME = `framewise-playground ${new URL(".", location.href).pathname}`;

/** Undefined where the browser withholds storage, as it does on plain HTTP. */
async function openCache(): Promise<Cache | undefined> {
  return globalThis.caches?.open(CACHE_NAME).catch(() => undefined);
}

/** Rejects if the part is damaged, since gzip has a checksum. */
function inflate(gzipped: Blob): Promise<Blob> {
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** Gives the part both as it came and inflated. */
async function fetchPart(
  { url, bytes }: Part,
  cache: RequestCache,
  onBytes: (count: number) => void,
) {
  const response = await fetch(url, { cache });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  let count = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      count += chunk.length;
      onBytes(Math.min(count, bytes));
      controller.enqueue(chunk);
    },
  });
  const gzipped = await new Response(response.body.pipeThrough(counter)).blob();
  if (gzipped.size !== bytes) throw new Error(`${gzipped.size} bytes came instead of ${bytes}`);
  const inflated = await inflate(gzipped).catch(() => undefined);
  if (!inflated) throw new Error("its download was damaged");
  return { gzipped, inflated };
}

async function dropOtherVersions(cache: Cache, parts: Part[]): Promise<void> {
  const wanted = parts.map(({ url }) => new URL(url, location.href).href);
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

/** A damaged part counts as missing. */
async function readCached(cache: Cache | undefined, { url }: Part): Promise<Blob | undefined> {
  const cached = await cache?.match(url);
  return cached
    ?.blob()
    .then(inflate)
    .catch(() => undefined);
}

/** Gets every part, inflated, and reports progress over those that are not cached. */
export async function download(
  parts: Record<string, Part>,
  onProgress: (loaded: number, total: number) => void,
): Promise<Map<string, Blob>> {
  const cache = await openCache();
  if (cache) await dropOtherVersions(cache, Object.values(parts));

  const blobs = new Map<string, Blob>();
  for (const [name, part] of Object.entries(parts)) {
    const cached = await readCached(cache, part);
    if (cached) blobs.set(name, cached);
  }

  const missing = Object.entries(parts).filter(([name]) => !blobs.has(name));
  const total = missing.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let loaded = 0;
  for (const [name, part] of missing) {
    const onBytes = (count: number) => onProgress(loaded + count, total);
    // The browser's own cache can hold a damaged copy too, which the second try goes past.
    const { gzipped, inflated } = await fetchPart(part, "default", onBytes).catch(() =>
      fetchPart(part, "reload", onBytes),
    );
    loaded += part.bytes;
    blobs.set(name, inflated);
    // A full disk only means another download on the next visit.
    await cache?.put(part.url, new Response(gzipped)).catch(() => {});
  }
  return blobs;
}
