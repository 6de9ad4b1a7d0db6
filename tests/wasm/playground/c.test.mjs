import assert from "node:assert/strict";
import { test } from "node:test";
import { gzippedSize } from "./site.mjs";
import { cProgram, useSite } from "./support.mjs";

const visit = await useSite();
const site = await visit();
await site.choose("c");

test("a shipped example opens on under 500 KB, with no compiler", async () => {
  await site.untilMoving();
  site.requests.length = 0;
  await site.page.reload();
  await site.untilMoving();
  assert.equal(await site.page.getByLabel("Language").inputValue(), "c");
  assert.ok((await gzippedSize(site.requests)) < 500_000);
});

test("a program that no build has seen is compiled in the page, and runs", async () => {
  // One part is held back, so that the download cannot end before its progress has been seen.
  const context = site.page.context();
  const held = new Promise((resolve) => context.route("**/binaryen.js*", resolve, { times: 1 }));
  await site.run(
    cProgram(`#include <math.h>
#include <string.h>
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static FW_COROUTINE_OF(double, root, (int, n)) { fw_wait_seconds(0.05); return sqrt(n); }
static FW_COROUTINE(subject) {
    int numbers[] = {49, 1369, 4};
    qsort(numbers, 3, sizeof *numbers, descending);
    char *text = strdup("naïve <b>");
    for (int i = 0; i < 3; i++) printf("%s %.1f\\n", text, FW_AWAIT(double, root(numbers[i])));
    free(text);
    printf("no newline");
}`),
  );
  await site.page.getByRole("progressbar").waitFor();
  await (await held).continue();
  await site.untilLogged("exited");
  const printed = "naïve <b> 37.0\nnaïve <b> 7.0\nnaïve <b> 2.0\nno newline";
  assert.equal(await site.outcome(), `${printed}\nThe program exited with status 0.`);
});

test("a compile error is underlined where it stands", async () => {
  await site.run(cProgram('static FW_COROUTINE(subject) { puts("é漢"); fw_wait_seconds(delay); }'));
  assert.equal(await site.outcome(), "line 5: error: use of undeclared identifier 'delay'");
  assert.equal(await site.page.locator(".cm-lintRange-error").innerText(), "delay");
});

test("a task that is neither started nor awaited is underlined, with the cure", async () => {
  await site.run(
    cProgram(`static FW_COROUTINE(hero) {}
static FW_COROUTINE(subject) {
    hero();
    fw_delay(1);
}`),
  );
  await site.untilLogged("exited");
  assert.match(
    await site.outcome(),
    /^line 7: warning: .*A task does nothing until.*fw_await.*\nline 8: warning: .*A task does/,
  );
  const underlined = await site.page.locator(".cm-lintRange-warning").allInnerTexts();
  assert.deepEqual(underlined, ["hero", "fw_delay"]);
});

test("the gutter counts waiters with and without stacks, and shows the selected one's line", async () => {
  await site.run(
    cProgram(`static fw_step spin(void *state) { return FW_STEP_YIELD; }
static FW_COROUTINE(sleeper) { fw_wait_seconds(1e9); }
static FW_COROUTINE(subject) {
    for (int i = 0; i < 4; i++) fw_start(fw_task_step(spin, NULL, 0));
    FW_ALL(sleeper(), sleeper());
}`),
  );
  await site.untilWaiting({ 5: "4", 6: "2", 9: "1" });
  await site.inspector.getByText("subject").first().click();
  assert.match(await site.page.locator(".cm-selected-wait").innerText(), /FW_ALL/);
});

test("the inspector marks a skip, and counts the runs in it", async () => {
  await site.run(
    cProgram(`static FW_COROUTINE(speech) { for (;;) fw_wait_seconds(0.5); }
static FW_COROUTINE(subject) {
    fw_scope intro = fw_scope_create(FW_ROOT_SCOPE);
    fw_scope_set_name(intro, "intro");
    fw_scope_start(intro, speech());
    fw_scope_fast_forward(intro, 2);
    fw_yield();
    fw_scope_destroy(intro);
}`),
  );
  await site.inspector.getByText("intro skipped 2.00 s in frame 1").waitFor();
  await site.inspector.getByRole("slider", { name: "Frame" }).fill("1");
  // Its first turn, and then one for each half second.
  await site.inspector.getByText("staged, 5×").waitFor();
});

test("completion offers the headers' names, with their comments", async () => {
  await site.complete("fw_wait_fra");
  const info = site.page.locator(".cm-completionInfo", {
    hasText: "fw_wait_frames(int64_t count)",
  });
  assert.match(await info.innerText(), /Waits exactly count updates/);
  await site.complete("fw_with_sta");
  const modifier = site.page.locator(".cm-completionInfo", { hasText: "fw_with_stack(" });
  assert.match(await modifier.innerText(), /^fw_task fw_with_stack\(.*Gives the task a stack/s);
  await site.complete("fw_curv");
  await site.page.locator(".cm-completionInfo", { hasText: "A curve of your own" }).waitFor();
  assert.deepEqual(site.errors, []);
});
