// Reads a recording afresh each time, since a restarted program may have replaced it.
import { open, stat } from "node:fs/promises";

/** Why the file cannot be shown, in words for the person who named it. */
export class FileProblem extends Error {}

async function readPart(path: string, offset: number, most: number): Promise<Uint8Array> {
  // Opening a pipe would wait for its writer.
  const about = await stat(path);
  if (!about.isFile()) throw new FileProblem(`${path} is not a file.`);
  const bytes = new Uint8Array(Math.min(Math.max(about.size - offset, 0), most));
  const file = await open(path);
  try {
    return bytes.subarray(0, (await file.read(bytes, 0, bytes.length, offset)).bytesRead);
  } finally {
    await file.close();
  }
}

/** Gives up to `most` bytes, and none past the end. Throws only a `FileProblem`. */
export async function readFrom(path: string, offset: number, most: number): Promise<Uint8Array> {
  try {
    return await readPart(path, offset, most);
  } catch (error) {
    if (error instanceof FileProblem) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new FileProblem(
      code === "ENOENT"
        ? `${path} does not exist. A program makes it by calling fw_trace_open.`
        : `${path} cannot be read: ${message}`,
    );
  }
}
