// The `framewise` command. Its one job, `inspect`, serves the inspector for a recording.
import { parseArgs } from "node:util";
import { checkIsUtf8 } from "../inspector/recording/encoding.ts";
import { RecordingError } from "../inspector/recording/fields.ts";
import { EventScanner } from "../inspector/recording/scanner.ts";
import { FileProblem, readFrom } from "./file.ts";
import { serveInspector } from "./server.ts";

const USAGE = `Usage: framewise inspect FILE [--port NUMBER]

Serves the inspector on this machine, showing a recording from fw_trace_open.
It follows the file while a program writes it, and when that program is restarted.`;

const CHUNK_BYTES = 128 * 1024;

class UsageError extends Error {}

function readArguments() {
  const options = { port: { type: "string" }, help: { type: "boolean", short: "h" } } as const;
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function portOf(text = "0"): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new UsageError(`--port takes a number up to 65535, not "${text}".`);
}

/** Reads until the file has said what it is. An empty one passes: its program may be about to write. */
async function checkIsRecording(path: string): Promise<void> {
  const [scanner, decoder] = [new EventScanner(), new TextDecoder()];
  try {
    for (let offset = 0; !scanner.isChecked; offset += CHUNK_BYTES) {
      const bytes = await readFrom(path, offset, CHUNK_BYTES);
      if (offset === 0) checkIsUtf8(bytes);
      scanner.push(decoder.decode(bytes, { stream: true }));
      if (bytes.length < CHUNK_BYTES) return;
    }
  } catch (error) {
    if (!(error instanceof RecordingError)) throw error;
    throw new FileProblem(`${path}: ${error.message}`);
  }
}

async function main(): Promise<void> {
  const { values, positionals } = readArguments();
  if (values.help) return console.log(USAGE);
  const [command, path, ...others] = positionals;
  if (command !== "inspect") {
    throw new UsageError(command ? `There is no command "${command}".` : "Give a command.");
  }
  if (!path || others.length > 0) throw new UsageError("Give one file to inspect.");
  const port = portOf(values.port);
  await checkIsRecording(path);
  console.log(`Inspecting ${path} at ${await serveInspector(path, port)}\nPress Ctrl+C to stop.`);
}

main().catch((error: Error) => {
  const isUsage = error instanceof UsageError;
  // A message may quote the file, whose text must not command the terminal.
  const message = error.message.replace(/\p{Cc}/gu, "\uFFFD");
  console.error(`framewise: ${message}${isUsage ? `\n\n${USAGE}` : ""}`);
  process.exitCode = isUsage ? 2 : 1;
});
