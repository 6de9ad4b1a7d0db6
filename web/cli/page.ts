// The script of the page that `framewise inspect` serves: one inspector, kept up with the file.
import "../inspector/index.ts";
import { Follower } from "../inspector/recording/follower.ts";
import { type Session, sessions, type Writer } from "../inspector/session.ts";

const POLL_MILLISECONDS = 50;
const IDLE_POLL_MILLISECONDS = 250;
/** A file that has not grown for this long is no longer being written. */
const SILENCE_MILLISECONDS = 1500;
/** A reply this large means that the page is still catching up. */
const BEHIND_BYTES = 2 ** 20;

const inspector = document.querySelector("framewise-inspector") as HTMLElement;
const session = sessions.get(inspector) as Session;
const name = inspector.dataset.file ?? "";
document.documentElement.style.colorScheme = "light dark";
document.body.style.margin = "0";
inspector.style.height = "100dvh";

let isBehind = false;
const follower = new Follower(async (offset) => {
  isBehind = false;
  const response = await fetch(`recording?from=${offset}`).catch(() => {
    throw new Error("The file is no longer followed: framewise inspect has stopped.");
  });
  if (!response.ok) throw new Error(await response.text());
  const bytes = new Uint8Array(await response.arrayBuffer());
  isBehind = bytes.length > BEHIND_BYTES;
  return bytes;
});

/** When the file was last seen to grow, and when all of it had first been read. */
let grewAt = Number.NEGATIVE_INFINITY;
let caughtUpAt = Number.POSITIVE_INFINITY;
let shown: { writer?: Writer; problem?: string } = {};

function judgeWriter(): Writer {
  const now = performance.now();
  if (now - grewAt < SILENCE_MILLISECONDS) return "writing";
  if (isBehind) return "ahead";
  return now - caughtUpAt < SILENCE_MILLISECONDS ? "unknown" : "silent";
}

async function refresh(): Promise<void> {
  const outcome = await follower.poll().catch((error: Error) => error.message);
  const { history } = follower;
  const problem = typeof outcome === "string" ? outcome : follower.problem;
  // What the file held when the page opened says nothing of its program.
  if (outcome === true && Number.isFinite(caughtUpAt)) grewAt = performance.now();
  if (!isBehind) caughtUpAt = Math.min(caughtUpAt, performance.now());
  const writer = problem ? "unknown" : judgeWriter();
  if (outcome === true || writer !== shown.writer) session.follow({ name, history, writer });
  // Only a change is reported, so that a problem can be dismissed.
  if (problem !== shown.problem) session.report(problem);
  shown = { writer, problem };
}

for (;;) {
  await refresh();
  const delay = judgeWriter() === "silent" ? IDLE_POLL_MILLISECONDS : POLL_MILLISECONDS;
  if (!isBehind) await new Promise((resolve) => setTimeout(resolve, delay));
}
