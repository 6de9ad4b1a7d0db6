// What layers build on: extensions, watches and waits of their own.
#include "actors.h"

#include <math.h>
#include <stdio.h>

typedef struct labelled {
    fw_extension extension;
    const char *label;
} labelled;

static void note_label(void *extension) {
    note("%s", ((labelled *)extension)->label);
}

TEST(extensions_are_found_by_type_and_destroyed_last_newest_first) {
    static const fw_extension_type older = {sizeof(labelled), .at[FW_AT_DESTRUCTION] = note_label};
    static const fw_extension_type newer = {sizeof(labelled), .at[FW_AT_DESTRUCTION] = note_label};
    labelled *first = fw_extension_obtain(runner, &older);
    CHECK(first->extension.runner == runner && !first->label && !fw_extension_find(runner, &newer));
    first->label = "older";
    ((labelled *)fw_extension_obtain(runner, &newer))->label = "newer";
    CHECK(fw_extension_obtain(runner, &older) == first &&
          fw_extension_find(runner, &older) == first);
    fw_start(fw_eager(idles("coroutine")));
    destroy_runner();
    CHECK_LOG("~coroutine newer older");
}

TEST(a_layer_gets_the_runners_allocator_or_the_default_one) {
    CHECK(fw_runner_allocator(runner).allocate == counting_allocator().allocate);
    fw_allocator standard = fw_runner_allocator(NULL);
    void *block = standard.allocate(standard.user, 10);
    CHECK(block != NULL);
    standard.deallocate(standard.user, block, 10);
}

TEST(each_kind_of_warning_is_given_once) {
    for (int i = 0; i < 2; i++) {
        fw_warn_once(runner, FW_WARNING_NO_PERIOD, "one");
        fw_warn_once(runner, FW_WARNING_NEGATIVE_SCALE, "another");
    }
    CHECK_WARNING(FW_WARNING_NO_PERIOD, "one");
    CHECK_WARNING(FW_WARNING_NEGATIVE_SCALE, "another");
}

TEST(a_layer_checks_a_dt_as_an_update_does) {
    double fine = 0.5, negative = -1, endless = INFINITY;
    CHECK(fw_runner_accept_dt(runner, &fine, "step") && fine == 0.5);
    CHECK(fw_runner_accept_dt(runner, &negative, "step") && negative == 0);
    CHECK_WARNING(FW_WARNING_NEGATIVE_DT, "counts as 0");
    CHECK(!fw_runner_accept_dt(runner, &endless, "step"));
    CHECK_MISUSE("step", "finite");
}

static FW_COROUTINE(owns_a_tree, (int, depth)) {
    for (int i = 0; i < 2 && depth > 0; i++) fw_spawn(owns_a_tree(depth - 1));
    fw_start(idles("free"));
    yield_for_ever();
}

TEST(a_walk_comes_once_to_a_frame_and_to_all_that_it_owns) {
    fw_handle handle = fw_start(owns_a_tree(2));
    fw_start(owns_a_tree(1));
    update(1);
    const fw_frame *top = fw_frame_of(handle);
    int count = 0;
    for (const fw_frame *frame = top; frame; frame = fw_coroutine_next_owned(frame, top)) count++;
    CHECK_INT(count, 7);
}

static void note_ended(void *user, fw_status status) {
    note("%s:%s", (const char *)user, fw_status_name(status));
}

TEST(a_watch_hears_of_the_end_and_keeps_the_outcome) {
    fw_watch *watch;
    fw_handle handle = fw_start(gives(7, 0));
    CHECK_STATUS(fw_watch_begin(handle, note_ended, "w", &watch), FW_OK);
    CHECK_STATUS(fw_watch_status(watch), FW_PENDING);
    update(2);
    CHECK_LOG("w:FW_OK");
    CHECK_INT(*(const int *)fw_inspect_result(runner, handle, NULL), 7);
    fw_watch_end(watch);
    CHECK_STATUS(fw_watch_begin(handle, note_ended, "w", &watch), FW_STALE);
}

TEST(a_watch_on_a_kept_outcome_is_not_called_and_takes_nothing_by_itself) {
    fw_watch *watch;
    fw_handle kept = fw_fork(fw_eager(gives(7, 0)));
    CHECK_STATUS(fw_watch_begin(kept, note_ended, "w", &watch), FW_OK);
    CHECK_STATUS(fw_watch_status(watch), FW_OK);
    fw_watch_end(watch);
    CHECK_LOG("");
    CHECK_STATE(kept, "kept");
}

TEST(a_watched_failure_is_reported_when_the_watch_ends_uncollected) {
    fw_watch *watch;
    fw_watch_begin(fw_start(fails(3, 0)), note_ended, "w", &watch);
    update(1);
    CHECK_INT(pending_reports(), 0);
    fw_watch_end(watch);
    CHECK_REPORT(3, "fails");
}

static void ends_both(void *watches, fw_status status) {
    (void)status;
    for (int i = 0; i < 2; i++) fw_watch_end(((fw_watch **)watches)[i]);
    note("ended");
}

TEST(a_watchs_callback_may_end_it_and_the_next) {
    fw_watch *watches[2];
    fw_handle handle = fw_start(gives(7, 0));
    for (int i = 0; i < 2; i++) fw_watch_begin(handle, ends_both, watches, &watches[i]);
    update(1);
    CHECK_LOG("ended");
    CHECK_STATE(handle, "free");
}

static void note_watcher(void *unused, fw_handle watcher) {
    (void)unused;
    note("%s", slot_of(watcher).name);
}

static FW_COROUTINE(yields_to, (fw_handle, other)) {
    fw_yield_handle(other);
}

TEST(the_watchers_of_a_frame_are_the_coroutines_that_wait_for_it) {
    fw_task child = gives(7, 9);
    fw_handle awaiter = fw_start(awaits(&child));
    update(1);
    fw_handle watched = slot_of(awaiter).awaiting;
    fw_watch *hosts;
    fw_watch_begin(watched, note_ended, "w", &hosts);
    fw_start(joins("j", watched));
    fw_start(yields_to(watched));
    update(1);
    fw_coroutine_each_watcher(fw_frame_of(watched), note_watcher, NULL);
    fw_coroutine_each_watcher(fw_frame_of(awaiter), note_watcher, NULL);
    CHECK_LOG("awaits joins yields_to");
    fw_watch_end(hosts);
}

/// A wait that ends with FW_CLOSED once `finish` has been called `tries` times.
typedef struct door {
    int tries;
} door;

static void door_describe(const void *state, char *text, size_t size) {
    snprintf(text, size, "%d more", ((const door *)state)->tries);
}

static fw_status door_finish(void *state) {
    note("finish");
    return --((door *)state)->tries > 0 ? FW_PENDING : FW_CLOSED;
}

static void door_held(void *state) {
    (void)state;
    note("held");
}

static void door_resumed(void *state) {
    (void)state;
    note("resumed");
}

static void door_dispose(void *state) {
    (void)state;
    note("dispose");
}

static const fw_wait_type woken_door = {.describe = door_describe,
                                        .finish = door_finish,
                                        .held = door_held,
                                        .resumed = door_resumed,
                                        .dispose = door_dispose};
static const fw_wait_type polled_door = {
    .describe = door_describe, .finish = door_finish, .dispose = door_dispose, .polled = true};

static fw_step begin_door(const fw_wait_type *type, door **made) {
    door *state = *made = fw_wait_begin(type, sizeof *state);
    CHECK_INT(state->tries, 0);
    state->tries = 2;
    return FW_STEP_WAITING;
}

static FW_COROUTINE(knocks, (const fw_wait_type *, type), (door **, state)) {
    note_end("knocks");
    if (fw_may_wait("knock")) note("%s", fw_status_name(fw_suspend(begin_door(type, state))));
}

TEST(a_custom_wait_finishes_after_a_wake_and_may_sleep_on) {
    door *state;
    fw_handle handle = fw_start(knocks(&woken_door, &state));
    update(2);
    CHECK_TEXT(wait_of(handle), "2 more");
    fw_wait_wake(state);
    fw_wait_wake(state);
    update(2);
    CHECK_LOG("finish");
    fw_wait_wake(state);
    update(1);
    CHECK_LOG("finish dispose FW_CLOSED ~knocks");
}

TEST(a_custom_wait_hears_that_it_is_held_and_is_disposed_of_on_a_stop) {
    door *state;
    fw_handle handle = fw_start(fw_eager(knocks(&woken_door, &state)));
    fw_pause(handle);
    fw_wait_wake(state);
    update(2);
    CHECK_LOG("held");
    fw_resume(handle);
    update(1);
    fw_stop(handle);
    CHECK_LOG("resumed finish dispose ~knocks");
}

TEST(a_polled_wait_finishes_in_the_order_of_a_yield) {
    door *state;
    fw_start(knocks(&polled_door, &state));
    fw_start(repeats("a"));
    update(3);
    CHECK_LOG("a finish a finish dispose FW_CLOSED ~knocks a");
}

static fw_step knocks_in_steps(void *state) {
    door **made = state;
    if (!*made) return fw_may_step("knock") ? begin_door(&polled_door, made) : FW_STEP_REFUSED;
    note("%s", fw_status_name(fw_step_status()));
    return FW_STEP_DONE;
}

TEST(a_step_uses_the_same_custom_wait) {
    door *state = NULL;
    fw_start(fw_task_step(knocks_in_steps, &state, sizeof(void *)));
    update(3);
    CHECK_LOG("finish finish dispose FW_CLOSED");
}

static FW_COROUTINE(finds_the_door_open) {
    door *state;
    if (!fw_may_wait("knock")) return;
    begin_door(&woken_door, &state);
    note("%s", fw_status_name(fw_suspend(fw_step_ready(FW_TIMEOUT))));
}

TEST(a_wait_that_is_over_at_once_does_not_suspend) {
    fw_start(fw_eager(finds_the_door_open()));
    CHECK_LOG("dispose FW_TIMEOUT");
}

static void door_freeze(void *state, bool is_frozen) {
    (void)state;
    note(is_frozen ? "frozen" : "thawed");
}

static const fw_wait_type timed_door = {.describe = door_describe, .freeze = door_freeze};

static FW_COROUTINE(pauses_itself_and_knocks) {
    door *state;
    fw_pause(fw_self());
    if (fw_may_wait("knock")) fw_suspend(begin_door(&timed_door, &state));
}

TEST(a_wait_is_frozen_by_its_own_pause_or_an_owners_but_not_by_its_groups) {
    door *state;
    fw_task child = knocks(&timed_door, &state);
    fw_handle owner = fw_start(awaits(&child));
    update(1);
    fw_pause(owner);
    CHECK_LOG("frozen");
    fw_resume(owner);
    CHECK_LOG("thawed");
    fw_group_set_paused(fw_group_root(runner), true);
    fw_group_set_paused(fw_group_root(runner), false);
    CHECK_LOG("");
    fw_start(pauses_itself_and_knocks());
    update(1);
    CHECK_LOG("frozen");
}

static void note_caller(void *state) {
    note("%s:%d", slot_of(fw_self()).name, ((door *)state)->tries);
}

static void stop_caller(void *state) {
    fw_stop(fw_self());
    note("left:%d", ((door *)state)->tries);
}

TEST(a_call_for_a_wait_runs_as_its_coroutine_and_keeps_the_state_through_a_stop) {
    door *state;
    fw_handle handle = fw_start(fw_eager(knocks(&woken_door, &state)));
    CHECK(fw_wait_call(state, note_caller));
    CHECK_LOG("knocks:2");
    CHECK(!fw_wait_call(state, stop_caller));
    CHECK_CONTAINS(take_log(), "left:2");
    CHECK_STATE(handle, "free");
}
