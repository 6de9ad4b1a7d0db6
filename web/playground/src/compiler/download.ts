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

async function fetchPart({ url, bytes }: Part, onBytes: (count: number) => void): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const blob = await new Response(response.body.pipeThrough(counter)).blob();
  if (blob.size !== bytes) throw new Error(`${blob.size} bytes came instead of ${bytes}`);
  return blob;
}

async function dropOtherVersions(cache: Cache, parts: Part[]): Promise<void> {
  const wanted = parts.map(({ url }) => new URL(url, location.href).href);
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

/** Gets every part, and reports progress over those that are not cached. Gives them gzipped. */
export async function download(
  parts: Record<string, Part>,
  onProgress: (loaded: number, total: number) => void,
): Promise<Map<string, Blob>> {
  const cache = await openCache();
  if (cache) await dropOtherVersions(cache, Object.values(parts));

  const blobs = new Map<string, Blob>();
  for (const [name, { url }] of Object.entries(parts)) {
    const cached = await cache?.match(url);
    if (cached) blobs.set(name, await cached.blob());
  }

  const missing = Object.entries(parts).filter(([name]) => !blobs.has(name));
  const total = missing.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let loaded = 0;
  for (const [name, part] of missing) {
    const blob = await fetchPart(part, (count) => {
      loaded += count;
      onProgress(loaded, total);
    });
    blobs.set(name, blob);
    // A full disk only means another download on the next visit.
    await cache?.put(part.url, new Response(blob)).catch(() => {});
  }
  return blobs;
}
