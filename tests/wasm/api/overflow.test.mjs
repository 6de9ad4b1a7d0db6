import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const PROGRAM = fileURLToPath(new URL("fixtures/overflow.mjs", import.meta.url));
/** Only there to end a hang. */
const timeout = 120_000;

for (const call of ["stop", "nested stop", "start", "update", "dispose"]) {
  test(`a stack overflow inside ${call} leaves the runner sound, or known to be damaged`, async () => {
    // A compiler in the background would make the sizes of the stack's frames a matter of timing.
    const args = ["--single-threaded", PROGRAM, call];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout });
    assert.ok(JSON.parse(stdout).damaged > 0, `no overflow was inside the runner: ${stdout}`);
  });
}
