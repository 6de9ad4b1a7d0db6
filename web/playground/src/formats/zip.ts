// Writes a ZIP archive. A gzip stream holds all that an entry needs: the deflated bytes, their
// checksum and their length.
const GZIP_HEADER_BYTES = 10;
const GZIP_TRAILER_BYTES = 8;
const VERSION = 20;
const UTF8_NAMES = 0x800;
const DEFLATED = 8;

/** Little-endian numbers, each given with its size in bytes. */
function pack(...fields: [value: number, size: number][]): number[] {
  return fields.flatMap(([value, size]) =>
    Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** index) % 256),
  );
}

function dosTime(date: Date): number {
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return day * 2 ** 16 + ((date.getHours() << 11) | (date.getMinutes() << 5));
}

/** `files` has the text of each file by its path. */
export async function zip(files: Record<string, string>): Promise<Blob> {
  const entries: BlobPart[] = [];
  const directory: number[] = [];
  let offset = 0;
  for (const [path, text] of Object.entries(files)) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
    const gzip = new Uint8Array(await new Response(stream).arrayBuffer());
    const data = gzip.subarray(GZIP_HEADER_BYTES, -GZIP_TRAILER_BYTES);
    const name = new TextEncoder().encode(path);
    const shared = [
      ...pack([VERSION, 2], [UTF8_NAMES, 2], [DEFLATED, 2], [dosTime(new Date()), 4]),
      ...[...gzip.subarray(-8, -4), ...pack([data.length, 4]), ...gzip.subarray(-4)],
      ...pack([name.length, 2], [0, 2]),
    ];
    const header = Uint8Array.from([...pack([0x04034b50, 4]), ...shared, ...name]);
    directory.push(...pack([0x02014b50, 4], [VERSION, 2]), ...shared);
    directory.push(...pack([0, 10], [offset, 4]), ...name);
    entries.push(header, data);
    offset += header.length + data.length;
  }
  const count = Object.keys(files).length;
  const end = pack([0x06054b50, 4], [0, 4], [count, 2], [count, 2]);
  end.push(...pack([directory.length, 4], [offset, 4], [0, 2]));
  return new Blob([...entries, Uint8Array.from([...directory, ...end])], {
    type: "application/zip",
  });
}
