// What layers build on: extensions, watches and waits of their own.
#include "actors.h"

#include <stdio.h>

TEST(extensions_are_found_by_key_and_destroyed_last_newest_first) {
    static const char keys[3];
    CHECK(fw_runner_add_extension(runner, &keys[0], "older", note_cleanup));
    CHECK(fw_runner_add_extension(runner, &keys[1], "newer", note_cleanup));
    CHECK(!fw_runner_add_extension(runner, &keys[0], "again", note_cleanup));
    CHECK(fw_runner_extension(runner, &keys[2]) == NULL);
    CHECK(fw_runner_add_extension(runner, &keys[2], "plain", NULL));
    CHECK_TEXT(fw_runner_extension(runner, &keys[0]), "older");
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

static void note_ended(void *user, fw_status status) {
    note("%s:%s", (const char *)user, fw_status_name(status));
}

TEST(a_watch_hears_of_the_end_and_keeps_the_outcome) {
    fw_watch *watch;
    fw_handle handle = fw_start(gives(7, 0));
    CHECK_STATUS(fw_watch_begin(handle, note_ended, "w", &watch), FW_OK);
    CHECK_STATUS(fw_watch_status(watch), FW_PENDING);
    CHECK_STATUS(fw_watch_collect(watch, FW_DISCARD, NULL), FW_PENDING);
    update(2);
    CHECK_LOG("w:FW_OK");
    int value = 0;
    CHECK_STATUS(fw_watch_collect(watch, FW_OUT(value), NULL), FW_OK);
    CHECK_INT(value, 7);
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

static void door_dispose(void *state) {
    (void)state;
    note("dispose");
}

static const fw_wait_type woken_door = {door_describe, door_finish, door_held, door_dispose, false};
static const fw_wait_type polled_door = {door_describe, door_finish, NULL, door_dispose, true};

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
    CHECK_LOG("finish dispose ~knocks");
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
