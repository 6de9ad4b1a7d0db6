// What a layer with a notion of time builds on: drivers, and a focus on one group.
#include "actors.h"

static void note_reached(const char *name) {
    fw_sum reached = fw_drive_reached(runner);
    note("%s@%g", name, reached.whole + reached.fraction);
}

static void notes_reached(void *unused) {
    (void)unused;
    note_reached("layer");
}

static void notes_hook(void *unused, double dt) {
    (void)unused, (void)dt;
    note("hook");
}

static FW_COROUTINE(notes_each_frame, (const char *, name)) {
    for (;; fw_yield()) note_reached(name);
}

TEST(the_runner_reaches_the_updates_end_once_what_the_host_started_has_run) {
    fw_start(notes_each_frame("due"));
    update_by(1, 1);
    take_log();
    static const fw_extension_type type = {
        .size = sizeof(fw_extension),
        .at[FW_BEFORE_HOOKS] = notes_reached,
        .at[FW_AFTER_HOOKS] = notes_reached,
        .at[FW_BEFORE_DUE] = notes_reached,
        .at[FW_AFTER_WOKEN] = notes_reached,
    };
    fw_extension_obtain(runner, &type);
    fw_runner_add_hooks(runner, &(fw_hooks){.before_update = notes_hook}, NULL);
    fw_start(notes_each_frame("started"));
    update_by(1, 0.5);
    CHECK_LOG("layer@1 hook layer@1 started@1 layer@1.5 due@1.5 layer@1.5");
}

static fw_group *outer, *inner, *other;

static void play_a_frame(void) {
    fw_drive_begin_frame(runner);
    fw_drive_finish_frame(runner);
}

static void nests_focuses(void *unused) {
    (void)unused;
    fw_focus around_outer = fw_drive_focus(outer);
    fw_focus around_inner = fw_drive_focus(inner);
    CHECK(fw_drive_is_within(inner, inner) && fw_drive_is_within(inner, outer));
    CHECK(!fw_drive_is_within(outer, inner) && !fw_drive_is_within(other, outer));
    play_a_frame();
    CHECK_LOG("inner");
    fw_drive_unfocus(runner, around_inner);
    CHECK(fw_drive_is_within(inner, outer));
    play_a_frame();
    CHECK_LOG("outer inner");
    fw_drive_unfocus(runner, around_outer);
}

TEST(a_focus_runs_only_the_groups_within_it_and_may_hold_another) {
    outer = fw_group_create(fw_group_root(runner), NULL, NULL);
    inner = fw_group_create(outer, NULL, NULL);
    other = fw_group_create(fw_group_root(runner), NULL, NULL);
    fw_group_start(inner, repeats("inner"));
    fw_group_start(outer, repeats("outer"));
    fw_group_start(other, repeats("other"));
    update(1);
    take_log();
    fw_runner_drive_now(runner, nests_focuses, NULL);
    update(1);
    CHECK_LOG("other outer inner");
}
