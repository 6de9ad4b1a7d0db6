// All of these run in one page, so each also shows that the run after a mishap works.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cProgram, useSite } from "./support.mjs";

const visit = await useSite();
const site = await visit();
await site.choose("c");

const subject = (body, helpers = "") =>
  cProgram(`${helpers} static FW_COROUTINE(subject) { fw_yield(); ${body} }`);

/** `body` begins on line 3. */
const inMain = (body) => `#include <stdlib.h>\n#include <string.h>\nint main(void) { ${body} }`;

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
    /^line 5: Stack overflow in coroutine "subject", whose stack is \d+ bytes; raise it with fw_with_stack/,
  ],
  "a stack overflow in main": [
    "int puts(const char *);\nint main(void) { char big[1 << 24]; big[0] = 0; puts(big); big[1] = 0; }",
    /^line 2: Stack overflow in main, [^-]*$/,
  ],
  "a large local that overflows a stack, after another coroutine has run": [
    subject(
      "fw_start(other()); fw_start(greedy());",
      `static FW_COROUTINE(other) { for (;;) fw_yield(); }
struct level { int tiles[200][200]; };
static int load(void) {
    volatile struct level level; level.tiles[9][9] = 1; return level.tiles[9][9]; }
static FW_COROUTINE(greedy) { load(); }`,
    ),
    /^line 8: Stack overflow in coroutine "greedy"/,
  ],
  "a crash after text with no newline": [
    subject('printf("so far"); *(int *volatile)0xf0000000 = 1;'),
    /^so far\nline 5: The program crashed/,
  ],
  "a null string for printf, after other arguments": [
    subject('char *name = NULL; printf("%% %*d %lld %.1f %p %s\\n", 3, 1, 2LL, 3.0, name, name);'),
    /^line 5: printf was given a null pointer in coroutine "subject"/,
  ],
  "a null string for a sprintf that the optimiser makes a copy of": [
    subject('char *volatile name = NULL, to[99]; sprintf(to, "%s", name); puts(to);'),
    /^line 5: sprintf was given a null pointer/,
  ],
  "a null file": [
    subject('fseek(fopen("absent", "r"), 0, SEEK_END);'),
    /^line 5: fseek was given a null pointer/,
  ],
  "an index outside a struct's last array": [
    inMain(
      "struct bag { int count, items[4]; } bags[2], *bag = bags; volatile int i = 4;\nbag->items[i] = 1;",
    ),
    /^line 4: Index 4 is outside an array of type 'int\[4\]'/,
  ],
  "a string that overruns an array inside a struct": [
    inMain(
      'static struct { char name[4]; int hp; } all[3]; const char *volatile from = "Boris"; volatile int i = 1;\nstrcpy(all[i].name, from);',
    ),
    /^line 4: strcpy overran its buffer in main: it needs 6 bytes, and there are 4/,
  ],
  "a scan that overruns an array inside a struct": [
    subject(
      'static struct { char name[4]; int hp; } a; sscanf("7 Boris", "%d %s", &a.hp, a.name);',
    ),
    /^line 5: sscanf overran its buffer in coroutine "subject": it needs 6 bytes, and there are 4/,
  ],
  "calls nested beyond the browser's own stack": [
    subject("dive();", "volatile int depth; void dive(void) { if (++depth) dive(); depth--; }"),
    /^line 5: Stack overflow in coroutine "subject": calls are nested deeper than the browser allows/,
  ],
  "a full Asyncify buffer": [
    subject(
      "dive(3000);",
      "volatile double sum; void dive(int n) { double a = sum, b = sum; if (n) dive(n - 1); else fw_yield(); sum = a * b; }",
    ),
    /^line 5: Stack overflow in coroutine "subject".*Asyncify buffer in it is full/,
  ],
  "a failed assert": [
    subject('printf("so far"); assert(1 + 1 == 3);'),
    /^so far\nline 5: assert\(1 \+ 1 == 3\) failed in coroutine "subject"\.$/,
  ],
  misuse: [
    subject("fw_runner_update(fw_runner_active(), 1);"),
    /^line 5: Misuse in coroutine "subject": fw_runner_update: /,
  ],
  "misuse outside a coroutine": [
    "#include <framewise/core.h>\nint main(void) { fw_yield(); }",
    /^line 2: Misuse in main: fw_yield: /,
  ],
  "a result that is awaited as another type": [
    subject("FW_AWAIT(int, half());", "static FW_COROUTINE_OF(float, half) { return 0.5F; }"),
    /Misuse in coroutine "subject": FW_AWAIT/,
  ],
  "a fixed phase that main runs unannounced": [
    "#include <framewise/framewise.h>\nint main(void) { fw_run_phase_for(fw_runner_create(NULL), FW_PHASE_FIXED, 0.02); }",
    /^line 2: Misuse in main: fw_run_phase_for: .*FW_FIXED_BY_HOST/,
  ],
  "a null pointer": [
    subject("*target = 1;", "int *volatile target;"),
    /^line 5: A null pointer was dereferenced in coroutine "subject"/,
  ],
  "a division by zero": [
    subject('printf("%d", 7 / zero);', "volatile int zero;"),
    /^line 5: Division by zero in coroutine "subject"/,
  ],
  abort: [subject("abort();"), /^line 5: abort\(\) was called in coroutine "subject"/],
  "an index into a null pointer": [
    inMain("int *p = NULL;\np[3] = 7;"),
    /^line 4: A null pointer was indexed in main/,
  ],
  "an index outside an array": [
    subject("int a[4] = {0}; for (long long i = 3; i >= -1; i--) a[i]++;"),
    /^line 5: Index -1 is outside an array of type 'int\[4\]' in coroutine "subject"/,
  ],
  "a copy to a null pointer": [
    inMain('char *p = NULL;\nstrcpy(p, "x");'),
    /^line 4: strcpy was given a null pointer in main/,
  ],
  "a write from a null pointer": [
    subject("char *p = NULL; fwrite(p, 1, 3, stdout);"),
    /^line 5: fwrite was given a null pointer in coroutine "subject"/,
  ],
  "a string that overruns its buffer": [
    inMain('char name[4]; const char *volatile from = "Boris";\nstrcpy(name, from);'),
    /^line 4: strcpy overran its buffer in main: it needs 6 bytes, and there are 4/,
  ],
  "a scanned word that overruns its buffer": [
    subject('static char name[4]; int n; sscanf("7 Boris", "%d %s", &n, name);'),
    /^line 5: sscanf overran its buffer in coroutine "subject": it needs 6 bytes, and there are 4/,
  ],
  "a scanned set that overruns its buffer, after conversions that assign nothing": [
    subject(
      'static char a[9], b[4]; int n; sscanf("1% ab]Boris", "%*d%% %n%[^]%]]%[A-z]", &n, a, b);',
    ),
    /^line 5: sscanf overran its buffer in coroutine "subject": it needs 6 bytes, and there are 4/,
  ],
  "a scan into a null pointer": [
    subject('int *p = NULL; sscanf("7", "%d", p);'),
    /^line 5: sscanf was given a null pointer in coroutine "subject"/,
  ],
  "a memset that overruns the heap's block": [
    inMain("int *p = malloc(8); volatile int n = 9;\nmemset(p, 0, n);"),
    /^line 4: memset overran its buffer in main: it needs 9 bytes, and there are 8/,
  ],
  "a null function pointer": [
    subject("void (*f)(void) = NULL; f();"),
    /^line 5: A null function pointer was called in coroutine "subject"/,
  ],
  "a wild pointer": [
    inMain("int *volatile p = (int *)0xf0000000;\n*p = 1;"),
    /^line 4: The program crashed in main: a pointer leads outside all memory/,
  ],
  "a fault on the line of a call that has returned": [
    "int zero(void) {\nreturn 0;\n}\nint main(void) { return 7 / zero(); }",
    /^line 4: Division by zero in main/,
  ],
  "an undefined name that a comment has too": [
    '// jump\nvoid jump(void);\nconst char *s = "jump";\nint main(void) { jump(); }',
    /^line 4: error: undefined symbol 'jump'/,
  ],
  "a main that returns nothing": [
    "\nvoid main(void) {}",
    /^line 2: error: write 'int main\(void\)'/,
  ],
  "a main with three parameters": [
    "\nint main(int c, char **v, char **e) {}",
    /^line 2: error: write 'int main/,
  ],
  "a parameter without its brackets": [
    subject("", "FW_COROUTINE(a, int n) {}"),
    /^line 5: error: [^\n]*\(int, n\)[^\n]*$/,
  ],
  "a recursive flood fill": [
    subject(
      "fill(0, 0);",
      'char g[80][80]; void fill(int x, int y) { if (x < 0 || y < 0 || x > 79 || y > 79 || g[x][y]) return; char note[16]; snprintf(note, 16, "%d", x); g[x][y] = note[0]; fill(x + 1, y); fill(x - 1, y); fill(x, y + 1); fill(x, y - 1); }',
    ),
    /^line 5: Stack overflow in coroutine "subject"/,
  ],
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
  "a failure that nobody receives": [
    subject('fw_fail(7, "no ammo");'),
    /^line 5: Unhandled error 7 in coroutine "subject": no ammo/,
  ],
  "a start that fails inside a coroutine": [
    subject("\nfw_start(fw_with_stack(idle(), 2140000000));", "static FW_COROUTINE(idle) {}"),
    /^line 6: A start failed in coroutine "subject": /,
  ],
  "strings that fit, in structs whose last array is as long as it likes": [
    inMain(`struct old { int n; char text[1]; } *a = malloc(20); struct new { int n; char text[]; } *b = malloc(20);
struct { char name[3], more[9]; } c; int i = 0; char rows[2][9];
strcpy(rows[i++], strcpy(c.more, strcpy(c.name, "ab") + 2)); strcat(strcpy(a->text, "longer"), "!"); strcpy(b->text, a->text);
return i + b->text[6] + a->text[i + 5] - 67;`),
    /^The program exited/,
  ],
  "large arrays": [
    inMain(
      "static int g[10000000], h[1000000] = {1}; g[rand() % 9] = 1; return g[rand() % 9 + 9] + h[rand() % 9 + 1];",
    ),
    /^The program exited/,
  ],
  "null pointers that C allows": [
    inMain(
      'char *volatile p = NULL; memcpy(p, p, 0); char s[] = "a b"; strtok(s, " "); free(p); return *strtok(NULL, " ") - 98;',
    ),
    /^The program exited/,
  ],
  "scans that fit, or that leave a full buffer alone": [
    subject(`char fits[4], two[2], full[2] = {'x', 'y'}; int n = -1;
printf("%d %s\\n", sscanf("-1 abc de", "%d %s %2c %s", &n, fits, two, full), fits);`),
    /^3 abc\n/,
  ],
  "the arithmetic that WebAssembly lacks": [
    `#include <complex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
int main(void) {
    volatile double complex z = 1 + 2 * I; volatile long double x = 3.5L; volatile double d = 0;
    atomic_int n = 1; atomic_fetch_add(&n, 2);
    printf("%d %g %g %u %llu %d\\n", fpclassify(d) == FP_ZERO, creal(z * z), cabs(z / z), (unsigned)x, (unsigned long long)x, n);
}`,
    /^1 -3 1 3 3 3\n/,
  ],
  "a negative dt, whose warning has no line": [
    "#include <framewise/core.h>\nint main(void) { fw_runner_update(fw_runner_create(NULL), -1); }",
    /^a negative dt counts as 0\n/,
  ],
  "a curve of its own, and a pause for a while": [
    subject(
      `float x = 1;
fw_scope_pause_for(FW_ROOT_SCOPE, 0.05);
fw_tween_float_with(&x, 9, 0.05, (fw_tween_options){.curve = half});
printf("%g %g\\n", x, fw_fixed_seconds());`,
      "double half(double progress) { return progress / 2; }",
    ),
    /^5 0\.02\n/,
  ],
  "a warning": [subject("int unused;"), /^line 5: warning: unused variable 'unused'/],
  "a spawn on a coroutine's last line": [
    subject("fw_spawn(child());", "static FW_COROUTINE(child) {}"),
    /^coroutine "child" never ran: "subject" returned/,
  ],
  "an awaited child that something else stops": [
    subject("fw_await(child());", "static FW_COROUTINE(child) { fw_stop(fw_self()); fw_yield(); }"),
    /^line 5: Unhandled error -1005 in coroutine "subject"/,
  ],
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
    // In one frame it could take long enough for the watchdog to add a line.
    subject(
      'for (int i = 1; i <= 200000; i++) { printf("%d\\n", i); if (i % 10000 == 0) fw_yield(); }',
    ),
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

test("an endless loop is named, and not the loop that it calls, and ends on Stop", async () => {
  const moveAll =
    "volatile int dots[99]; void move_all(void) { for (int i = 0; i < 99; i++) dots[i]++; }\n";
  await site.run(subject('printf("in"); while (1) move_all();', moveAll));
  await site.untilLogged(/^inline 6: .*endless loop in coroutine "subject"/);
  await site.press("Stop");
  await site.untilStatus("Stopped");
});

test("a loop of updates that cannot end names the wait, and no bystander", async () => {
  await site.run(`#include <framewise/framewise.h>
static FW_COROUTINE(bystander) { for (;;) { for (volatile int i = 0; i < 999; i++); fw_yield(); } }
static FW_COROUTINE(guard) { fw_event_wait(fw_event_create()); }
int main(void) {
    fw_runner *runner = fw_runner_create(NULL);
    fw_start(bystander()), fw_start(guard());
    while (fw_runner_count(runner) > 0) fw_runner_update(runner, 1.0 / 60);
}`);
  await site.untilFault(
    /^line 7: A loop in main has updated.*line 3: Coroutine "guard" still waits: \w/,
  );
  await site.inspector.getByText("guard").first().waitFor();
});

for (const create of ["fw_runner_create", "fw_runner_create_rewindable"]) {
  test(`after ${create}, the last frame is drawn, with its shapes and no earlier ones`, async () => {
    await site.run(`#include <framewise/framewise.h>
#include <stage.h>
static FW_COROUTINE(cover) { stage_box(0, 0, 640, 360, 0xff0000); }
static FW_COROUTINE(game) {
    stage_shape *screen = stage_box(0, 0, 640, 360, 0x00ff00);
    fw_await(cover());
    fw_wait_frames(2);
    screen->color = 0x0000ff;
}
int main(void) {
    fw_runner *runner = ${create}(NULL);
    for (fw_runner_start(runner, game()); fw_runner_count(runner) > 0;) fw_runner_update(runner, 1);
    fw_runner_destroy(runner);
}`);
    await site.untilLogged("exited with status 0");
    await site.untilStageIs([0, 0, 255, 255]);
  });
}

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
