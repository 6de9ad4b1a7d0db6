// All of these run in one page, so each also shows that the run after a mishap works.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { capture } from "../../../tools/toolchain/process.mjs";
import { installLibrary } from "../../support/outside.mjs";
import { cProgram, useSite } from "./support.mjs";

const visit = await useSite();
const site = await visit();
await site.choose("c");

const subject = (body, helpers = "") =>
  cProgram(`${helpers} static FW_COROUTINE(subject) { fw_yield(); ${body} }`);

const MISHAPS = {
  "an undefined function": [
    subject("missing();", "void missing(void);"),
    /^line 5: error: undefined symbol 'missing'/,
  ],
  "an undefined variable": [
    subject('printf("%d", absent);', "extern int absent;"),
    /^line 5: error: undefined symbol 'absent'/,
  ],
  "a missing header": ["#include <SDL.h>\n", /^line 1: error: 'SDL.h' file not found/],
  "a missing main": ["int answer = 42;", /no function 'main'/],
  "a stack overflow": [
    subject(
      'printf("%d", dive(0));',
      "int dive(int n) { volatile char room[999] = {1}; return n < 0 ? 0 : dive(n + 1) + room[n % 9]; }",
    ),
    /^Stack overflow in coroutine "subject", whose stack is \d+ bytes; raise it with fw_with_stack/,
  ],
  "a stack overflow in main": [
    "int puts(const char *);\nint main(void) { char big[1 << 22]; big[0] = 0; puts(big); big[1] = 0; }",
    /^Stack overflow/,
  ],
  "calls nested beyond the browser's own stack": [
    subject("dive();", "volatile int depth; void dive(void) { if (++depth) dive(); depth--; }"),
    /^Stack overflow in coroutine "subject": calls are nested too deeply/,
  ],
  "a full Asyncify buffer": [
    subject(
      "dive(3000);",
      "volatile double sum; void dive(int n) { double a = sum, b = sum; if (n) dive(n - 1); else fw_yield(); sum = a * b; }",
    ),
    /^Stack overflow in coroutine "subject".*Asyncify buffer in it is full/,
  ],
  "a failed assert": [
    subject('printf("so far"); assert(1 + 1 == 3);'),
    /^so far\nline 5: assert\(1 \+ 1 == 3\) failed in coroutine "subject"\.$/,
  ],
  misuse: [
    subject("fw_runner_update(fw_runner_active(), 1);"),
    /^Misuse in coroutine "subject": fw_runner_update: /,
  ],
  "misuse outside a coroutine": [
    "#include <framewise/core.h>\nint main(void) { fw_yield(); }",
    /^Misuse: fw_yield: /,
  ],
  "a null pointer": [
    subject("*target = 1;", "int *volatile target;"),
    /^A null pointer was dereferenced in coroutine "subject"/,
  ],
  "a division by zero": [
    subject('printf("%d", 7 / zero);', "volatile int zero;"),
    /^The program crashed in coroutine "subject": divide by zero/,
  ],
  abort: [subject("abort();"), /^abort\(\) was called in coroutine "subject"/],
  "an exit from a coroutine": [
    subject("atexit(bye); exit(3);", 'void bye(void) { puts("bye"); }'),
    /^bye\nThe program exited with status 3\.$/,
  ],
};

for (const [name, [source, message]] of Object.entries(MISHAPS)) {
  test(`there is a plain message for ${name}`, async () => {
    await site.run(source);
    await site.untilStatus("Failed");
    await site.untilLogged(/error|\.$/);
    assert.match(await site.outcome(), message);
  });
}

const SOUND = {
  "a failure that nobody receives": [subject('fw_fail(7, "no ammo");'), /subject.*no ammo/s],
  "a warning": [subject("int unused;"), /^line 5: warning: unused variable 'unused'/],
  "a main that takes arguments and updates by hand": [
    `#include <framewise/core.h>
#include <stdio.h>
static FW_COROUTINE(count) { for (int i = 0; i < 3; i++) { printf("%d ", i); fw_yield(); } }
int main(int argc, char **argv) {
    fw_runner *runner = fw_runner_create(NULL);
    for (fw_handle h = fw_start(count()); fw_is_running(h);) fw_runner_update(runner, 1);
    printf("%d %s\\n", argc, argv[0]);
}`,
    /^0 1 2 1 main\n/,
  ],
  "names that libc has too": [
    'int printf(const char *, ...);\nint clock = 5;\nint *volatile p = &clock;\nint main(void) { printf("%d\\n", *p); }',
    /^5$/m,
  ],
  "code that the line marks would break": [
    subject('switch (rand() % 1) { case FW_STEP_YIELD: puts("fine"); }', "void fw_yield(void);"),
    /^fine\n/,
  ],
  "files, empty input and long doubles": [
    subject(`FILE *file = tmpfile(); int n = 0; volatile long double x = 1.5L;
fprintf(file, "12"); rewind(file); fscanf(file, "%d", &n);
printf("%d %d %g\\n", n, getchar(), (double)(x * n));`),
    /^12 -1 18\n/,
  ],
  "a flood of output": [
    subject('for (int i = 1; i <= 200000; i++) printf("%d\\n", i);'),
    /^199,001 earlier lines dropped\n199002\n.*\n200000\n/s,
  ],
};

for (const [name, [source, printed]] of Object.entries(SOUND)) {
  test(`a program runs to its end with ${name}`, async () => {
    await site.run(source);
    await site.untilLogged("exited with status 0");
    assert.match(await site.outcome(), printed);
  });
}

test("a downloaded program builds natively as it is, and prints the same", async () => {
  const child =
    "static FW_COROUTINE_OF(int, square, (int, n)) { fw_wait_seconds(0.02); return n * n; }";
  await site.run(
    subject('for (int i = 1; i < 4; i++) printf("%d\\n", FW_AWAIT(int, square(i)));', child),
  );
  await site.untilLogged("exited");

  const cwd = await installLibrary("static");
  await writeFile(join(cwd, "main.c"), await site.source());
  const libraries = ["-Llib", "-lframewise_standard", "-lframewise_core", "-lm", "-pthread"];
  await capture("cc", ["main.c", "-Iinclude", "-o", "main", ...libraries], { cwd });
  const printed = await capture(join(cwd, "main"), []);
  assert.equal(printed, "1\n4\n9\n");
  assert.equal(await site.outcome(), `${printed}The program exited with status 0.`);
});

test("an endless loop is named, and ends on Stop", async () => {
  await site.run(subject('puts("in"); for (;;) {}'));
  await site.untilLogged(/^in.*endless loop in coroutine "subject"/);
  await site.press("Stop");
  await site.untilStatus("Stopped");
});

test("the stage shows a shape while its coroutine lives, and passes on input", async () => {
  await site.run(
    `#include <stage.h>\n${subject(`stage_box(0, 0, STAGE_WIDTH, STAGE_HEIGHT, 0x00ff00);
while (!stage_pointer_down()) fw_yield();
printf("at %.0f %.0f\\n", stage_pointer_x() / 10, stage_pointer_y() / 10);
while (!stage_key_down("Space")) fw_yield();
fw_start(fw_delay(1e9));`)}`,
  );
  await site.untilStageIs([0, 255, 0, 255]);
  await site.page.locator("#stage").click();
  await site.untilLogged("at 32 18");
  await site.page.keyboard.press("Space");
  await site.untilStageIs([0, 0, 0, 0]);
  assert.deepEqual(site.errors, []);
});
