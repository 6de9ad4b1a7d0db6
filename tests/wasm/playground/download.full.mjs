// A downloaded project, unzipped and built as its own note says.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../tools/toolchain/paths.mjs";
import { capture } from "../../../tools/toolchain/process.mjs";
import { scratchFolder } from "../../support/outside.mjs";
import { cProgram, importSource, useSite } from "./support.mjs";

const TOUR = (await importSource("examples/tour.ts")).tourIn("c");
const visit = await useSite();

const GAME_OVER = `#include <stage.h>\n${cProgram(
  'static FW_COROUTINE(subject) { fw_wait_frames(3); stage_label(320, 180, "GAME OVER"); }',
)}`;

/** Runs a program that may never end, until all that it has written matches. */
async function untilWritten(program, pattern) {
  const child = spawn(program, { timeout: 60_000 });
  let written = "";
  await new Promise((resolve) => {
    child.on("close", resolve);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (bytes) => {
        written += bytes;
        if (pattern.test(written)) child.kill();
      });
    }
  });
  assert.match(written, pattern);
}

test("a downloaded example builds with the command shown, and every other draws too", async (t) => {
  const site = await visit(t);
  await site.choose("c", "select");
  await site.press("Download");
  const command = await site.page.locator("#downloads code").innerText();
  const file = await site.download("Project (.zip)");
  const folder = scratchFolder("downloaded");
  await capture("cmake", ["-E", "tar", "xf", await file.path()], { cwd: folder });

  const cwd = join(folder, "select-over-two-channels");
  assert.ok((await readFile(join(cwd, "README.txt"), "utf8")).includes(command));
  const [build, run] = command.split(" && ");
  await capture("sh", ["-c", build], { cwd });
  await untilWritten(join(cwd, run), / Waiting +\|.*took parcel 1 from the top/s);

  await capture("sh", ["-c", "cc -I. -Wall -Werror -c stage/*.c framewise/framewise.c"], { cwd });
  for (const { id } of TOUR) {
    await writeFile(
      join(cwd, "main.c"),
      await readFile(join(root, `web/playground/examples/c/${id}.c`)),
    );
    await capture("sh", ["-c", `cc -I. main.c *.o -lm -o ${id}`], { cwd });
  }
  await writeFile(join(cwd, "main.c"), GAME_OVER);
  await capture("sh", ["-c", "cc -I. main.c *.o -lm -o over"], { cwd });
  await untilWritten(join(cwd, "over"), /GAME OVER/);
  await Promise.all(TOUR.map(({ id }) => untilWritten(join(cwd, id), /^\| *[^ |]/m)));
});
